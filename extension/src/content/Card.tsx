import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Check, Explanation, Request, SentenceVerdict } from "../shared/api";
import { call } from "../shared/calls";
import { type Problem, problemOf } from "../shared/protocol";
import { kindName } from "../shared/verdicts";
import { Aspects } from "../ui/Aspects";
import { LlmNote, ProblemNote } from "../ui/Notes";
import { OpinionNote } from "../ui/Opinion";
import { useStream } from "../ui/useStream";
import { MarkedText, VerdictLine } from "../ui/Verdict";

export interface Subject {
  id: string;
  ranges: Range[];
  /** A card that the pointer only rests on shows the verdict, and does not wake the LLM. */
  pinned: boolean;
  request?: Request;
  /** Its verdict, where the page's analysis has one already. */
  sentence?: SentenceVerdict;
  position?: string;
  problem?: Problem;
}

interface Props {
  subject: Subject;
  close(): void;
  pin(): void;
  step(by: 1 | -1): void;
}

export function Card({ subject, close, pin, step }: Props): JSX.Element {
  const stream = useStream("explain", subject.pinned ? subject.request : undefined);
  const { check, explanation } = stream;
  const judged = check?.unit === "sentence" ? check.sentences[0] : undefined;
  const sentence = (check?.opinion && judged) || (subject.sentence ?? judged);
  const verdict = sentence ?? check;
  const problem = subject.problem ?? stream.problem;
  return (
    <>
      <div class="row">
        <div role="status" class="grow">
          {verdict ? <VerdictLine verdict={verdict} note={note(sentence, check)} /> : <b>Plumbline</b>}
        </div>
        <button type="button" class="icon" aria-label="Close" onClick={close}>
          ×
        </button>
      </div>
      {sentence && (
        <blockquote>
          <MarkedText sentence={sentence} />
        </blockquote>
      )}
      {!subject.pinned && (
        <button type="button" onClick={pin}>
          Explain
        </button>
      )}
      {explanation && <Aspects explanation={explanation} done={stream.done} failed={!!problem} />}
      <OpinionNote check={check} />
      {problem ? (
        <ProblemNote problem={problem} retry={subject.request && stream.retry} />
      ) : (
        <LlmNote llm={stream.llm} />
      )}
      {explanation && check && <Context check={check} explanation={explanation} />}
      {subject.pinned && sentence && <SentenceActions sentence={sentence} />}
      {subject.pinned && subject.position && (
        <div class="row stepper">
          <button type="button" class="icon" aria-label="Previous flagged sentence" onClick={() => step(-1)}>
            ‹
          </button>
          <span class="quiet grow centred">{subject.position}</span>
          <button type="button" class="icon" aria-label="Next flagged sentence" onClick={() => step(1)}>
            ›
          </button>
        </div>
      )}
    </>
  );
}

function note(sentence: SentenceVerdict | undefined, check: Check | undefined): string {
  if (sentence || !check) return sentence ? kindName(sentence) : "";
  return `${check.sentences.filter(({ label }) => label === "biased").length} of ${check.sentences.length} sentences flagged`;
}

function Context({ check, explanation }: { check: Check; explanation: Explanation }): JSX.Element | null {
  if (check.unit !== "sentence") return null;
  const start = check.sentences[0]?.start ?? 0;
  const neighbours = explanation.read.filter((sentence) => sentence.start !== start);
  if (!neighbours.length) return <p class="quiet">Explained on its own: no neighbouring sentence was close to it.</p>;
  return (
    <details>
      <summary>
        Explained with {neighbours.length === 1 ? "1 neighbouring sentence" : "2 neighbouring sentences"}
      </summary>
      {neighbours.map((sentence) => (
        <p class="quiet" key={sentence.start}>
          <b>{sentence.start < start ? "Before" : "After"}:</b> {sentence.text}
        </p>
      ))}
    </details>
  );
}

function SentenceActions({ sentence }: { sentence: SentenceVerdict }): JSX.Element {
  const [request, setRequest] = useState<Request>();
  const [corrected, setCorrected] = useState<true | Problem>();
  const { rewrite, problem, retry } = useStream("rewrite", request);
  const label = sentence.label === "biased" ? "neutral" : "biased";

  function correct(event: MouseEvent): void {
    // The page can reach into the card, and must not write to the reader's corrections.
    if (!event.isTrusted) return;
    call("correct", { text: sentence.text, label }).then(
      () => setCorrected(true),
      (error) => setCorrected(problemOf(error)),
    );
  }

  return (
    <>
      <div role="status" class="stack">
        {request && !rewrite && !problem && <p class="quiet">Rewriting…</p>}
        {rewrite?.text === null && <p class="note">No rewrite was found that leans less and keeps the meaning.</p>}
        {rewrite?.text && (
          <div class="note rewrite">
            <p>
              {rewrite.changes.map(({ kind, text }) =>
                kind === "removed" ? <del>{text}</del> : kind === "added" ? <ins>{text}</ins> : text,
              )}
            </p>
            <p class="quiet">
              Generated. Score {rewrite.score_before.toFixed(2)} → {rewrite.score_after?.toFixed(2)}
            </p>
          </div>
        )}
        {corrected === true && <p class="quiet">Saved on this machine as {label}. Export it from the options.</p>}
      </div>
      {problem && <ProblemNote problem={problem} retry={retry} />}
      {typeof corrected === "object" && <ProblemNote problem={corrected} />}
      <div class="row">
        {sentence.kind === "wording" && (
          <button type="button" onClick={() => request ?? setRequest({ text: sentence.text })}>
            Say it neutrally
          </button>
        )}
        <button type="button" onClick={correct}>
          This is wrong
        </button>
      </div>
    </>
  );
}
