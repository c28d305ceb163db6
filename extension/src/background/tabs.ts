// Reaching into a tab, and what the toolbar says of it.
import { preferences } from "../shared/preferences";
import { noticeKey, type PageState, type Problem, type ToPage } from "../shared/protocol";
import { flagged, verdictName } from "../shared/verdicts";

const CANNOT_RUN: Problem = {
  code: "cannot_run",
  message: "The browser lets no extension read this page. Its own pages, extension stores and PDF files are closed.",
};
const NOT_ALLOWED: Problem = {
  code: "not_allowed",
  message: "Plumbline reads a page only when you ask. Press its toolbar button to analyze this one.",
};

export async function analyze(tabId: number, granted = true): Promise<void> {
  await tell(tabId, { type: "analyze", threshold: (await preferences()).threshold }, granted);
}

/** Puts the content script in the tab first, if it is not there. `granted`: the user's action gave access to it. */
export async function tell(tabId: number, message: ToPage, granted = true): Promise<void> {
  const send = () => chrome.tabs.sendMessage(tabId, message, { frameId: 0 });
  try {
    if (!(await send().catch(() => null))) {
      await chrome.scripting.executeScript({ target: { tabId }, files: ["content.js"] });
      await send();
    }
    await forget(tabId);
  } catch {
    const problem = granted ? CANNOT_RUN : NOT_ALLOWED;
    await chrome.storage.session.set({ [noticeKey(tabId)]: problem });
    showOnToolbar(tabId, { phase: "failed", problem });
  }
}

/** No content security policy blocks these. Only a user's sheet reaches into shadow roots, but Chromium paints a
 * highlight's background only from an author's. */
export function styleHighlights(tabId: number): void {
  for (const origin of ["AUTHOR", "USER"] as const) {
    chrome.scripting
      .insertCSS({ target: { tabId, allFrames: true }, files: ["highlights.css"], origin })
      // The extension's own sample page refuses this, and links the sheet itself.
      .catch(() => {});
  }
}

export function forget(tabId: number): Promise<void> {
  return chrome.storage.session.remove(noticeKey(tabId));
}

export function showOnToolbar(tabId: number, state: PageState): void {
  let [text, color, title] = ["", "#59616c", "Analyze this page"];
  if (state.phase === "working") text = "…";
  if (state.phase === "failed") [text, title] = ["!", state.problem.message];
  if (state.phase === "judged") {
    const count = flagged(state.check, state.threshold).length;
    text = String(count);
    color = state.check.label === "biased" ? "#a83a0e" : "#1d6b52";
    title = `${verdictName(state.check)}: ${count} of ${state.check.sentences.length} sentences flagged`;
  }
  chrome.action.setBadgeText({ tabId, text });
  chrome.action.setBadgeBackgroundColor({ tabId, color });
  chrome.action.setTitle({ tabId, title });
}
