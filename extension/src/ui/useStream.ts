import { useLayoutEffect, useState } from "preact/hooks";
import type { Check, Explanation, LlmStatus, Request, Rewrite } from "../shared/api";
import { stream } from "../shared/calls";
import { type Event, type Problem, problemOf } from "../shared/protocol";

interface Streamed {
  check?: Check;
  explanation?: Explanation;
  rewrite?: Rewrite;
  llm?: LlmStatus;
  problem?: Problem;
  done: boolean;
}

/** What the server has said so far. Unmounting, or another request, cancels its work. */
export function useStream(name: "explain" | "rewrite", request: Request | undefined): Streamed & { retry(): void } {
  const [state, setState] = useState<Streamed>({ done: false });
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    setState({ done: false });
    if (!request) return;
    const cancel = new AbortController();
    const update = (changes: Partial<Streamed>) => setState((before) => ({ ...before, ...changes }));
    const receive = ({ type, ...fields }: Event) => update(fields);
    stream(name, request, receive, cancel.signal).catch((error) => update({ problem: problemOf(error) }));
    return () => cancel.abort();
  }, [JSON.stringify(request), attempt]);
  // A model that was still loading is ready once it has written.
  const llm = state.done && state.llm ? { ...state.llm, state: "ready" as const } : state.llm;
  return { ...state, llm, retry: () => setAttempt(attempt + 1) };
}
