import { useLayoutEffect, useState } from "preact/hooks";
import { stream } from "../shared/calls";
import { type CallName, type Input, type Output, type Problem, problemOf } from "../shared/protocol";

interface Answer<Value> {
  value?: Value;
  problem?: Problem;
}

/** The call's latest value. Unmounting, or another input, cancels it; without an input nothing is asked. */
export function useCall<Name extends CallName>(
  name: Name,
  input: Input<Name> | undefined,
  merge = (_: Output<Name> | undefined, value: Output<Name>) => value,
): Answer<Output<Name>> & { retry(): void } {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<Answer<Output<Name>>>({});
  useLayoutEffect(() => {
    setAnswer({});
    if (input === undefined) return;
    const cancel = new AbortController();
    const receive = (value: Output<Name>) => setAnswer((before) => ({ value: merge(before.value, value) }));
    stream(name, input, receive, cancel.signal).catch((error) =>
      setAnswer((before) => ({ ...before, problem: problemOf(error) })),
    );
    return () => cancel.abort();
  }, [JSON.stringify(input), attempt]);
  return { ...answer, retry: () => setAttempt(attempt + 1) };
}
