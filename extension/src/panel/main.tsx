import { type JSX, render } from "preact";
import { call } from "../shared/calls";
import { LlmNote, Models, ProblemNote } from "../ui/Notes";
import { useServer } from "../ui/useServer";
import { Analysis } from "./Analysis";
import { type Tab, useTab } from "./useTab";

function Panel(): JSX.Element {
  const tab = useTab();
  const { status } = useServer();
  return (
    <>
      <main>
        <h1 class="unseen">Plumbline</h1>
        {tab?.state.phase === "judged" ? (
          <Analysis key={tab.id} tabId={tab.id} page={tab.state} />
        ) : (
          <section>
            {tab && <Unjudged {...tab} />}
            <LlmNote llm={status?.llm} />
          </section>
        )}
      </main>
      <footer class="stack">
        {status && <Models status={status} />}
        <button type="button" onClick={() => chrome.runtime.openOptionsPage()}>
          Options
        </button>
      </footer>
    </>
  );
}

function Unjudged({ id, state }: Tab): JSX.Element {
  const analyze = () => call("analyze", id);
  if (state.phase === "failed") return <ProblemNote problem={state.problem} retry={analyze} />;
  if (state.phase === "working") return <p role="status">Reading the article…</p>;
  return (
    <>
      <p>See where this page leans, and why. To check one sentence, select it and right-click.</p>
      <button type="button" class="primary" onClick={analyze}>
        Analyze this page
      </button>
    </>
  );
}

render(<Panel />, document.body);
