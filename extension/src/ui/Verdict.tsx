import type { JSX } from "preact";
import type { Check, SentenceVerdict } from "../shared/api";
import { verdictName } from "../shared/verdicts";

const MOST_TILT = 34; // degrees

interface Props {
  verdict: Pick<Check, "label" | "score" | "borderline">;
  note: string;
}

/** A plumb line that hangs straight for a neutral text, and swings out as the text leans. */
export function VerdictLine({ verdict, note }: Props): JSX.Element {
  const tilt = MOST_TILT * Math.max(0, (verdict.score - 0.3) / 0.7);
  return (
    <div class={`verdict row ${verdict.borderline ? "borderline" : verdict.label}`}>
      <svg viewBox="0 0 44 44" aria-hidden="true">
        <circle cx="22" cy="22" r="22" opacity="0.13" />
        <path d="M22 6v32" stroke="currentColor" stroke-dasharray="1 3" opacity="0.6" />
        <path d="M21.3 6h1.4v16l4.3 4-5 11-5-11 4.3-4z" transform={`rotate(${-tilt} 22 6)`} />
      </svg>
      <div>
        <strong>{verdictName(verdict)}</strong>
        <p class="quiet">{[`Score ${verdict.score.toFixed(2)}`, note].filter(Boolean).join(" · ")}</p>
      </div>
    </div>
  );
}

export function MarkedText({ sentence }: { sentence: SentenceVerdict }): JSX.Element {
  const characters = Array.from(sentence.text);
  const parts: (string | JSX.Element)[] = [];
  let done = 0;
  for (const { start, end, text } of sentence.words) {
    parts.push(characters.slice(done, start - sentence.start).join(""), <mark>{text}</mark>);
    done = end - sentence.start;
  }
  return <>{[...parts, characters.slice(done).join("")]}</>;
}
