import { useEffect, useState } from "preact/hooks";
import type { Status } from "../shared/api";
import { call } from "../shared/calls";
import { type Problem, problemOf } from "../shared/protocol";

const POLL_MS = 1500;

/** The server's status, or why it cannot be had, kept up to date while the page is in view. */
export function useServer(): { status?: Status; problem?: Problem } {
  const [state, setState] = useState<{ status?: Status; problem?: Problem }>({});
  useEffect(() => {
    const look = () =>
      call("status", null).then(
        (status) => setState({ status }),
        (error) => setState({ problem: problemOf(error) }),
      );
    look();
    const timer = setInterval(() => document.hidden || look(), POLL_MS);
    chrome.storage.local.onChanged.addListener(look);
    return () => {
      clearInterval(timer);
      chrome.storage.local.onChanged.removeListener(look);
    };
  }, []);
  return state;
}
