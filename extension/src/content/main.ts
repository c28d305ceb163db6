import { type PageState, SIDES_PORT, type SideMark, type ToPage } from "../shared/protocol";
import { Page } from "./page";

// Two requests in quick succession can each inject this script.
const scope = globalThis as { plumblineAlive?: () => boolean };
if (!scope.plumblineAlive?.()) {
  const { runtime } = chrome;
  scope.plumblineAlive = () => !!runtime.id;
  const page = new Page();
  runtime.onMessage.addListener((message: ToPage, _, answer: (state: PageState) => void) => {
    if (message.type === "analyze") page.analyze(message.threshold);
    else if (message.type === "selection") page.checkSelection(message.text);
    else if (message.type === "next" || message.type === "previous") page.step(message.type === "next" ? 1 : -1);
    else if (message.type === "toggle") page.toggle();
    else if (message.type === "threshold") page.setThreshold(message.threshold);
    else if (message.type === "reveal") page.reveal(message);
    else if (message.type === "point") page.point(message);
    else if (message.type !== "report") return;
    answer(page.state);
  });
  runtime.onConnect.addListener((port) => {
    if (port.name !== SIDES_PORT) return;
    port.onMessage.addListener((marks: SideMark[]) => page.showSides(marks));
    port.onDisconnect.addListener(() => page.showSides(null));
  });
}
