import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SentenceStance, Stances } from "../shared/api";
import { SIDES_PORT, type SideMark } from "../shared/protocol";
import { capitalised } from "../shared/verdicts";
import { ProblemNote } from "../ui/Notes";
import { useCall } from "../ui/useCall";
import { Ask } from "./Ask";
import { pointTo } from "./useTab";

export function StanceView({ tabId, text, shown }: { tabId: number; text: string; shown: boolean }): JSX.Element {
  const [topic, setTopic] = useState("");
  const { value, problem, retry } = useCall("stance", { text, topic });
  useEffect(() => {
    if (!value || !shown) return;
    // The page keeps the marks for as long as the port is open, so they also go when the panel is closed.
    const port = chrome.tabs.connect(tabId, { name: SIDES_PORT, frameId: 0 });
    port.postMessage(marksOf(value));
    return () => port.disconnect();
  }, [value, shown]);
  return (
    <>
      <section>
        <Ask label="Proposition" example="The city should allow casinos" action="Sort" longest={500} ask={setTopic} />
        {problem && <ProblemNote problem={problem} retry={retry} />}
        <p role="status" class="quiet">
          {value ? summary(value) : !problem && "Reading the sentences…"}
        </p>
      </section>
      {value && (value.topic ? <Sides tabId={tabId} stances={value} /> : <Claims tabId={tabId} stances={value} />)}
    </>
  );
}

function marksOf({ topic, sentences }: Stances): SideMark[] {
  return sentences.flatMap(({ start, end, opinion, checkable }): SideMark[] => {
    if (topic) return opinion === "none" ? [] : [{ start, end, layer: opinion }];
    return checkable ? [{ start, end, layer: "claim" }] : [];
  });
}

function summary({ topic, sentences, tally }: Stances): string {
  if (!topic) return `${tally.checkable} of ${sentences.length} sentences make a claim that can be fact-checked.`;
  const relevant = sentences.filter((sentence) => sentence.relevant).length;
  return `${relevant} of ${sentences.length} sentences bear on “${topic}”. A model sorts them, and often errs.`;
}

function Sides({ tabId, stances }: { tabId: number; stances: Stances }): JSX.Element {
  return (
    <section class="sides">
      {(["for", "against"] as const).map((side) => {
        const own = stances.sentences.filter(({ opinion }) => opinion === side);
        const backed = own.filter(({ verdict }) => verdict === side);
        const bare = own.filter(({ verdict }) => verdict !== side);
        return (
          <div key={side} class={`stack ${side}`}>
            <h2>
              {capitalised(side)} <b>{own.length}</b>
            </h2>
            <h3 class="quiet">With evidence: {backed.length}</h3>
            <List tabId={tabId} sentences={backed} />
            <h3 class="quiet">Without: {bare.length}</h3>
            <List tabId={tabId} sentences={bare} />
          </div>
        );
      })}
    </section>
  );
}

function Claims({ tabId, stances }: { tabId: number; stances: Stances }): JSX.Element {
  return (
    <section class="claim">
      <h2>Claims worth checking</h2>
      <List tabId={tabId} sentences={stances.sentences.filter(({ checkable }) => checkable)} />
    </section>
  );
}

function List({ tabId, sentences }: { tabId: number; sentences: SentenceStance[] }): JSX.Element | null {
  if (!sentences.length) return null;
  return (
    <ol class="sentences">
      {sentences.map((sentence) => (
        <li key={sentence.start}>
          <button type="button" onClick={() => pointTo(tabId, sentence)}>
            <span class="text">{sentence.text}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}
