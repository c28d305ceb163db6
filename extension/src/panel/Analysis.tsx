import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Excerpt, Explanation } from "../shared/api";
import { saveFile } from "../shared/files";
import { prefer } from "../shared/preferences";
import type { JudgedPage } from "../shared/protocol";
import { flagged, percent, verdictName } from "../shared/verdicts";
import { Aspects } from "../ui/Aspects";
import { LlmNote, ProblemNote } from "../ui/Notes";
import { OpinionNote } from "../ui/Opinion";
import { useStream } from "../ui/useStream";
import { MarkedText, VerdictLine } from "../ui/Verdict";
import { asJson, asMarkdown } from "./report";
import { SentenceList, Strip } from "./Sentences";
import { tell } from "./useTab";

export function Analysis({ tabId, page }: { tabId: number; page: JudgedPage }): JSX.Element {
  const { explanation, done, problem, llm, retry, check = page.check } = useStream("explain", page.request);
  const { threshold } = page;
  const reveal = ({ start, end }: Excerpt) => tell(tabId, { type: "reveal", start, end });
  const [count, total] = [flagged(check, threshold).length, check.sentences.length];
  return (
    <>
      <section>
        <div role="status">
          <VerdictLine verdict={check} note={`${percent(count / total)} flagged (${count} of ${total})`} />
        </div>
        <OpinionNote check={check} />
        {check.headline && (
          <blockquote>
            <MarkedText sentence={check.headline} />{" "}
            <span class="quiet">Headline: {verdictName(check.headline).toLowerCase()}</span>
          </blockquote>
        )}
        <Strip check={check} threshold={threshold} reveal={reveal} />
        <Controls tabId={tabId} page={page} />
      </section>
      <section>
        <h2>Why</h2>
        {explanation && <Aspects explanation={explanation} done={done} failed={!!problem} reveal={reveal} />}
        {problem ? <ProblemNote problem={problem} retry={retry} /> : <LlmNote llm={llm} />}
        {!explanation && !problem && !llm?.message && <p class="quiet">Choosing the sentences to explain…</p>}
        {explanation && (
          <details>
            <summary>
              Explained from {explanation.read.length} of {total} sentences
            </summary>
            {explanation.read.map((sentence) => (
              <button type="button" class="kept" key={sentence.start} onClick={() => reveal(sentence)}>
                {sentence.text}
              </button>
            ))}
          </details>
        )}
      </section>
      <SentenceList check={check} threshold={threshold} reveal={reveal} />
      <Report page={{ ...page, check }} explanation={(done && explanation) || null} />
    </>
  );
}

function Controls({ tabId, page }: { tabId: number; page: JudgedPage }): JSX.Element {
  const [sensitivity, setSensitivity] = useState(Math.round(100 - page.threshold * 100));
  function slide(value: number): void {
    const threshold = (100 - value) / 100;
    setSensitivity(value);
    tell(tabId, { type: "threshold", threshold });
    prefer({ threshold });
  }
  return (
    <>
      <label class="row">
        Sensitivity
        <input
          type="range"
          class="grow"
          min={10}
          max={80}
          step={5}
          value={sensitivity}
          aria-valuetext={`Flag scores from ${page.threshold.toFixed(2)}`}
          onInput={(event) => slide(event.currentTarget.valueAsNumber)}
        />
      </label>
      <label class="row">
        <input type="checkbox" checked={!page.hidden} onChange={() => tell(tabId, { type: "toggle" })} />
        Show highlights in this tab
      </label>
    </>
  );
}

function Report({ page, explanation }: { page: JudgedPage; explanation: Explanation | null }): JSX.Element {
  const [said, say] = useState("");
  const copy = () =>
    navigator.clipboard.writeText(asMarkdown(page, explanation)).then(
      () => say("Copied as Markdown."),
      () => say("The browser refused to copy. Save the report instead."),
    );
  return (
    <section>
      <h2>Report</h2>
      <div class="row wrapping">
        <button type="button" onClick={copy}>
          Copy
        </button>
        <button type="button" onClick={() => saveFile("plumbline-report.md", asMarkdown(page, explanation))}>
          Save Markdown
        </button>
        <button type="button" onClick={() => saveFile("plumbline-report.json", asJson(page, explanation))}>
          Save JSON
        </button>
      </div>
      <p role="status" class="quiet">
        {said}
      </p>
    </section>
  );
}
