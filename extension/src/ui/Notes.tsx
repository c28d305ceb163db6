// What stands between the reader and an answer, and what to do about it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LlmStatus, Status } from "../shared/api";
import { call } from "../shared/calls";
import { type Problem, problemOf } from "../shared/protocol";

const FINAL = ["unjudgeable", "too_large", "cannot_run", "not_allowed"];

export function ProblemNote({ problem, retry }: { problem: Problem; retry?(): void }): JSX.Element {
  const [failure, setFailure] = useState<Problem>();
  const pair = (event: MouseEvent) =>
    event.isTrusted && call("pair", null).then(retry, (e) => setFailure(problemOf(e)));
  const unpaired = problem.code === "not_paired";
  return (
    <div class="note problem" role="alert">
      <p>{((unpaired && failure) || problem).message}</p>
      {unpaired && (
        <button type="button" class="primary" onClick={pair}>
          Pair
        </button>
      )}
      {!unpaired && retry && !FINAL.includes(problem.code) && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Says nothing while all is well on this machine. */
export function LlmNote({ llm }: { llm: LlmStatus | undefined }): JSX.Element | null {
  if (llm?.remote) return <p class="note problem">Text that is explained leaves this machine, for {llm.device}.</p>;
  if (!llm?.message || llm.state === "ready") return null;
  const megabytes = (bytes: number) => Math.round(bytes / 1e6).toLocaleString("en");
  return (
    <div class="note llm-note">
      <p role="status">
        {llm.message} {llm.state === "preparing" && "Verdicts work already; explanations follow when it is done."}
      </p>
      {llm.size > 0 && (
        <>
          <progress max={llm.size} value={llm.fetched} aria-label="Download" />
          <p class="quiet">
            {megabytes(Math.min(llm.fetched, llm.size))} of {megabytes(llm.size)} MB
          </p>
        </>
      )}
    </div>
  );
}

export function Models({ status: { encoder, encoder_device, llm } }: { status: Status }): JSX.Element {
  return (
    <div class="models stack">
      {llm.advice && <p class="note problem">{llm.advice}</p>}
      <p class="quiet">
        Verdicts: {encoder} on {encoder_device}. Explanations: {llm.model} on {llm.device}
        {llm.licence && ` (${llm.licence})`}.
      </p>
    </div>
  );
}
