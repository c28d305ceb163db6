// The verdict that rests on the LLM, beside the text's.
import type { JSX } from "preact";
import type { Check, Neighbour } from "../shared/api";
import { capitalised, opinionText } from "../shared/verdicts";

export function OpinionNote({ check }: { check: Check | undefined }): JSX.Element | null {
  if (!check?.opinion) return null;
  const { agrees, neighbours } = check.opinion;
  return (
    <div class="opinion stack">
      <p class={agrees ? "quiet" : "note problem"}>{opinionText(check)}</p>
      {neighbours.length > 0 && <Vote neighbours={neighbours} />}
    </div>
  );
}

function Vote({ neighbours }: { neighbours: Neighbour[] }): JSX.Element {
  const biased = neighbours.filter(({ label }) => label === "biased").length;
  return (
    <div class="vote stack">
      <b>
        Vote of the nearest indicators: {biased} biased, {neighbours.length - biased} neutral
      </b>
      <ol class={neighbours.some(({ text }) => text) ? "stack" : "row"}>
        {neighbours.map(({ label, similarity, text }, place) => (
          <li key={place} class={label} title={`Similarity ${similarity.toFixed(2)}`}>
            <b>{capitalised(label)}</b> {text && text.length > 160 ? `${text.slice(0, 160)}…` : text}
          </li>
        ))}
      </ol>
    </div>
  );
}
