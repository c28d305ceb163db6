import { useEffect, useState } from "preact/hooks";
import { type FromPage, noticeKey, type PageState, type Problem, type ToPage } from "../shared/protocol";

export interface Tab {
  id: number;
  state: PageState;
}

export function tell(tabId: number, message: ToPage): Promise<PageState | undefined> {
  return chrome.tabs.sendMessage(tabId, message, { frameId: 0 }).catch(() => undefined);
}

export function pointTo(tabId: number, { start, end }: { start: number; end: number }): void {
  tell(tabId, { type: "point", start, end });
}

/** The active tab of the panel's own window. */
export function useTab(): Tab | undefined {
  const [tab, setTab] = useState<Tab>();
  useEffect(() => {
    let latest = 0;
    async function look(): Promise<void> {
      const turn = ++latest;
      const [{ id } = {}] = await chrome.tabs.query({ active: true, currentWindow: true });
      if (id === undefined) return;
      const problem = (await chrome.storage.session.get(noticeKey(id)))[noticeKey(id)] as Problem | undefined;
      const state = problem ? { phase: "failed" as const, problem } : await tell(id, { type: "report" });
      if (turn === latest) setTab({ id, state: state ?? { phase: "idle" } });
    }
    chrome.tabs.onActivated.addListener(look);
    chrome.tabs.onUpdated.addListener((_, { status }, { active }) => status && active && look());
    chrome.storage.session.onChanged.addListener(look);
    chrome.runtime.onMessage.addListener((_: FromPage, sender) => {
      if (sender.tab?.active) look();
    });
    look();
  }, []);
  return tab;
}
