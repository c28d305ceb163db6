// The one element that is added to the page: a shadow host for the card.
import { render } from "preact";
import styles from "../ui/ui.css";
import { HOST } from "./blocks";
import { Card, type Subject } from "./Card";
import { boxes, Paint } from "./highlights";

const GAP = 10;

export class Overlay {
  private readonly host = document.createElement(HOST);
  private readonly box = document.createElement("div");
  private readonly paint = new Paint();
  private returnFocus: HTMLElement | null = null;
  subject: Subject | null = null;

  constructor(private readonly step: (by: 1 | -1) => void) {
    const root = this.host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    root.append(this.box);
    // As a popover it lies in the top layer, above whatever the page stacks.
    Object.assign(this.box, { className: "plumbline card", popover: "manual", tabIndex: -1, lang: "en" });
    Object.assign(this.box, { role: "dialog", ariaLabel: "Plumbline" });
    // Keys pressed in the card are not the page's shortcuts.
    this.box.addEventListener("keydown", (event) => event.stopPropagation());
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), true);
    addEventListener("scroll", this.place, { capture: true, passive: true });
    addEventListener("resize", this.place);
    new ResizeObserver(this.place).observe(this.box);
  }

  show(subject: Subject): void {
    if (!this.host.isConnected) document.documentElement.append(this.host);
    this.subject = subject;
    this.paint.clear();
    this.paint.add("active", subject.ranges);
    const pin = () => this.show({ ...subject, pinned: true });
    const actions = { close: () => this.close(), pin, step: this.step };
    render(<Card key={subject.id} subject={subject} {...actions} />, this.box);
    this.box.togglePopover(true);
    this.place();
    if (!subject.pinned) return;
    if (document.activeElement !== this.host) this.returnFocus = document.activeElement as HTMLElement | null;
    this.box.focus({ preventScroll: true });
  }

  /** Unmounting the card cancels its generation. */
  close(): void {
    if (!this.subject) return;
    if (document.activeElement === this.host) this.returnFocus?.focus({ preventScroll: true });
    this.subject = null;
    this.paint.clear();
    render(null, this.box);
    if (this.host.isConnected) this.box.togglePopover(false);
  }

  /** Beside the text if the margin has room, else below or above it. A tall card may cover the text, which it repeats. */
  private readonly place = (): void => {
    if (!this.subject) return;
    const lines = boxes(this.subject.ranges);
    const { style, offsetWidth: width } = this.box;
    const room = Math.min(innerWidth, document.documentElement.clientWidth);
    const corner = new DOMRect(room - width - GAP, 0, 0, 0);
    const [top, bottom] = [(lines[0] ?? corner).top, (lines.at(-1) ?? corner).bottom];
    const left = lines.reduce((least, line) => Math.min(least, line.left), corner.left);
    const paragraph = this.subject.ranges[0]?.startContainer.parentElement?.closest("p, div, li, td, h1, h2");
    const right = lines.reduce(
      (most, line) => Math.max(most, line.right),
      paragraph?.getBoundingClientRect().right ?? room,
    );
    const beside = right + width + 2 * GAP <= room;
    const [above, below] = [top - 2 * GAP, innerHeight - bottom - 2 * GAP];
    const under = below >= Math.min(above, 420);
    const height = this.box.offsetHeight;
    const wanted = beside ? top - GAP : under ? bottom + GAP : top - GAP - height;
    style.left = `${Math.max(GAP, beside ? right + GAP : left)}px`;
    style.top = `${Math.max(GAP, Math.min(wanted, innerHeight - height - GAP))}px`;
  };
}
