import type { JSX } from "preact";
import type { Excerpt, Explanation } from "../shared/api";
import { capitalised } from "../shared/verdicts";

interface Props {
  explanation: Explanation;
  done: boolean;
  /** The lines that were being written will never be finished. */
  failed: boolean;
  reveal?(evidence: Excerpt): void;
}

export function Aspects({ explanation, done, failed, reveal }: Props): JSX.Element | null {
  if (failed) return null;
  return (
    <div class="explanation stack" aria-live="polite" aria-busy={!done}>
      <dl>
        {explanation.aspects.map(({ aspect, text, evidence, written_by }) => (
          <div key={aspect}>
            <dt>{capitalised(aspect)}</dt>
            <dd class={text.startsWith("Nothing to show") ? "empty" : written_by}>
              {text}
              {reveal && done && evidence.length > 0 && (
                <span class="evidence">
                  {evidence.map((excerpt) => (
                    <button type="button" key={excerpt.start} title="Show in the page" onClick={() => reveal(excerpt)}>
                      “{excerpt.text}”
                    </button>
                  ))}
                </span>
              )}
            </dd>
          </div>
        ))}
      </dl>
      <p class="overall llm">{explanation.overall}</p>
    </div>
  );
}
