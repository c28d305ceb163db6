// Asking the background. Only it holds the token, and only it may reach the loopback address.
import { type CallName, type Input, type Output, type Reply, Trouble } from "./protocol";

/** Aborting closes the port, which cancels the server's work. An aborted call never settles. */
export function stream<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  receive: (value: Output<Name>) => void,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return;
    const port = chrome.runtime.connect({ name });
    signal?.addEventListener("abort", () => port.disconnect());
    port.onDisconnect.addListener(() => reject(new Trouble("interrupted", "The extension was restarted. Try again.")));
    port.onMessage.addListener((reply: Reply) => {
      if (reply.type === "value") return receive(reply.value as Output<Name>);
      port.disconnect();
      if (reply.type === "end") resolve();
      else reject(new Trouble(reply.problem.code, reply.problem.message));
    });
    port.postMessage({ input });
  });
}

export function call<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  return new Promise((resolve, reject) => stream(name, input, resolve, signal).catch(reject));
}
