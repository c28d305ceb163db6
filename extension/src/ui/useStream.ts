import type { Explained, Judged, Request, Reworded, Waiting } from "../shared/api";
import type { Problem } from "../shared/protocol";
import { useCall } from "./useCall";

type Fields<Event> = Partial<Omit<Event, "type">>;
type Streamed = Fields<Judged> & Fields<Waiting> & Fields<Explained> & Fields<Reworded>;

/** All that the server has said so far of an explanation or a rewrite. */
export function useStream(
  name: "explain" | "rewrite",
  request: Request | undefined,
): Streamed & { done: boolean; problem?: Problem; retry(): void } {
  const { value, problem, retry } = useCall(name, request, (before, event) => ({ ...before, ...event }));
  const { done = false, llm, ...said }: Streamed = value ?? {};
  // A model that was still loading is ready once it has written.
  return { ...said, done, llm: done && llm ? { ...llm, state: "ready" } : llm, problem, retry };
}
