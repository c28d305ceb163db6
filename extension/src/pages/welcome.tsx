import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../shared/calls";
import { openPanel } from "../shared/panel";
import { LlmNote, ProblemNote } from "../ui/Notes";
import { useServer } from "../ui/useServer";

function Steps(): JSX.Element {
  const { status, problem } = useServer();
  const [tab, setTab] = useState<chrome.tabs.Tab>();
  useEffect(() => {
    chrome.tabs.getCurrent().then(setTab);
  }, []);
  const unpaired = problem?.code === "not_paired";

  function analyze(): void {
    if (tab?.id === undefined) return;
    openPanel(tab);
    call("analyze", tab.id);
  }

  return (
    <>
      <img src="icon.svg" alt="" width={56} height={56} />
      <h1>See where a text leans, and why</h1>
      <p>Plumbline does its work on this machine, and keeps no record of what you read.</p>
      <ol class="steps">
        <Step title="Start the server" done={!!status || unpaired}>
          {problem && !unpaired && <ProblemNote problem={problem} />}
        </Step>
        <Step title="Pair this browser" done={!!status}>
          {unpaired && <ProblemNote problem={problem} />}
        </Step>
        <Step title="Try it" done={false}>
          {status && (
            <>
              <p>
                On any page, press Plumbline’s toolbar button, or select a sentence and right-click. Then click a
                highlight to see why it was flagged.
              </p>
              <button type="button" class="primary" onClick={analyze}>
                Analyze the sample
              </button>
              <LlmNote llm={status.llm} />
            </>
          )}
        </Step>
      </ol>
    </>
  );
}

function Step({
  title,
  done,
  children,
}: {
  title: string;
  done: boolean;
  children?: JSX.Element | false;
}): JSX.Element {
  return (
    <li>
      <div class="stack">
        <p>
          <b>{title}</b> {done && <span class="done">✓ Done</span>}
        </p>
        {children}
      </div>
    </li>
  );
}

render(<Steps />, document.getElementById("steps") as HTMLElement);
