import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Check, Excerpt, SentenceVerdict } from "../shared/api";
import { flagged, kindName, strength } from "../shared/verdicts";
import { MarkedText } from "../ui/Verdict";

interface Props {
  check: Check;
  threshold: number;
  reveal(excerpt: Excerpt): void;
}

const MOST_BARS = 120;

/** The article from start to end, with a bar as high as each sentence's score. */
export function Strip({ check: { sentences }, threshold, reveal }: Props): JSX.Element {
  const size = Math.ceil(sentences.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(sentences.length / size) }, (_, bar) =>
    sentences.slice(bar * size, (bar + 1) * size).reduce((a, b) => (b.score > a.score ? b : a)),
  );
  const thirds = [0, 1, 2].map(
    (third) =>
      sentences.filter((s, i) => s.score >= threshold && Math.floor((3 * i) / sentences.length) === third).length,
  );
  const label = `Flagged: ${thirds[0]} in the first third, ${thirds[1]} in the middle and ${thirds[2]} in the last.`;
  const pick = ({ offsetX, currentTarget }: JSX.TargetedMouseEvent<HTMLElement>) => {
    const bar = bars[Math.floor((offsetX / currentTarget.clientWidth) * bars.length)];
    if (bar) reveal(bar);
  };
  return (
    <div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list of sentences does the same by keyboard. */}
      <div class="strip" role="img" aria-label={label} onClick={pick}>
        {bars.map(({ start, score }) => (
          <i key={start} class={score >= threshold ? strength(score) : ""} style={{ height: `${6 + score * 94}%` }} />
        ))}
        <hr style={{ bottom: `${6 + threshold * 94}%` }} />
      </div>
      <div class="row quiet" aria-hidden="true">
        <span class="grow">Start</span>End
      </div>
    </div>
  );
}

export function SentenceList({ check, threshold, reveal }: Props): JSX.Element {
  const [order, setOrder] = useState("score");
  const sentences = flagged(check, threshold);
  if (order === "score") sentences.sort((a, b) => b.score - a.score);
  const drove = (sentence: SentenceVerdict) =>
    check.label === "biased" && check.drivers.some((index) => check.sentences[index] === sentence);
  return (
    <section>
      <div class="row">
        <h2 class="grow">Flagged sentences</h2>
        <select aria-label="Order" value={order} onChange={(event) => setOrder(event.currentTarget.value)}>
          <option value="score">Strongest first</option>
          <option value="position">In page order</option>
        </select>
      </div>
      {!sentences.length && <p class="quiet">None at this sensitivity.</p>}
      <ol class="sentences">
        {sentences.map((sentence) => (
          <li key={sentence.start}>
            <button type="button" class={strength(sentence.score)} onClick={() => reveal(sentence)}>
              <span class="quiet">
                <b>{sentence.score.toFixed(2)}</b>{" "}
                {[kindName(sentence), drove(sentence) && "Drove the verdict"].filter(Boolean).join(" · ")}
              </span>
              <span class="text">
                <MarkedText sentence={sentence} />
              </span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
