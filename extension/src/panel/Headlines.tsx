import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Headline, Page } from "../shared/api";
import { ProblemNote } from "../ui/Notes";
import { useCall } from "../ui/useCall";
import { Ask } from "./Ask";
import { pointTo } from "./useTab";

export function HeadlinesView({ tabId, page: { text, title } }: { tabId: number; page: Page }): JSX.Element {
  const [about, setAbout] = useState("");
  const offered = useCall("subjects", { text, title });
  const { value, problem, retry } = useCall("headlines", about ? { text, title, about } : undefined);
  const failure = problem ?? offered.problem;
  return (
    <>
      <section>
        <h2>One story, other headlines</h2>
        <div class="row wrapping subjects">
          {offered.value?.subjects.map((subject) => (
            <button type="button" key={subject} aria-pressed={subject === about} onClick={() => setAbout(subject)}>
              {subject}
            </button>
          ))}
        </div>
        <Ask label="Or another subject" example="drivers" action="Write" longest={100} ask={setAbout} />
        {failure && <ProblemNote problem={failure} retry={problem ? retry : offered.retry} />}
        <p role="status" class={value?.message ? "note" : "quiet"}>
          {value ? value.message : !problem && (about ? "Writing headlines…" : "Pick a subject to write around.")}
        </p>
      </section>
      {value?.original && (
        <section>
          <h2>Original</h2>
          <p class="headline">{value.original.text}</p>
          <p class="quiet">Bias {value.original.bias.toFixed(2)}</p>
        </section>
      )}
      <Generated tabId={tabId} title={`About “${value?.about}”`} headlines={value?.headlines ?? []} />
      <Generated tabId={tabId} title="Neutral" headlines={value?.neutral ? [value.neutral] : []} />
    </>
  );
}

function Generated(props: { tabId: number; title: string; headlines: Headline[] }): JSX.Element | null {
  if (!props.headlines.length) return null;
  return (
    <section>
      <h2>{props.title}</h2>
      <ol class="sentences generated">
        {props.headlines.map((headline) => (
          <li key={headline.text}>
            <button type="button" title="Show its sentence in the page" onClick={() => pointTo(props.tabId, headline)}>
              <span class="headline">{headline.text}</span>
              <span class="quiet">Generated · Bias {headline.bias.toFixed(2)}</span>
              <span class="text">{headline.evidence}</span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
