import { type JSX, render } from "preact";
import type { Page } from "../shared/api";
import { call } from "../shared/calls";
import type { PageState } from "../shared/protocol";
import { LlmNote, Models, ProblemNote } from "../ui/Notes";
import { useServer } from "../ui/useServer";
import { Analysis } from "./Analysis";
import { type Tab, useTab } from "./useTab";
import { Views } from "./Views";

const LONGEST_LINE = 4000;

function Panel(): JSX.Element {
  const tab = useTab();
  const { status } = useServer();
  const page = tab && articleOf(tab.state);
  const bias =
    tab?.state.phase === "judged" ? (
      <Analysis key={tab.id} tabId={tab.id} page={tab.state} />
    ) : (
      <section>
        {tab && <Unjudged {...tab} />}
        <LlmNote llm={status?.llm} />
      </section>
    );
  return (
    <>
      <main>
        <h1 class="unseen">Plumbline</h1>
        {tab && page ? (
          <Views key={tab.id} tabId={tab.id} page={page}>
            {bias}
          </Views>
        ) : (
          bias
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

function articleOf(state: PageState): Page | undefined {
  const found = state.phase === "judged" || (state.phase === "failed" && state.problem.code === "unjudgeable");
  if (!found || !state.request) return;
  const { text, title } = state.request;
  return { text, title: title?.slice(0, LONGEST_LINE), url: state.url?.split("#")[0]?.slice(0, LONGEST_LINE) };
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
