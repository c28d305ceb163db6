import { openPanel } from "../shared/panel";
import { preferences } from "../shared/preferences";
import type { FromPage } from "../shared/protocol";
import { relay } from "./relay";
import { analyze, forget, showOnToolbar, styleHighlights, tell } from "./tabs";

// Keeps the token from content scripts, which share a process with web pages.
if (!FIREFOX) chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "selection", title: "Check this text for bias", contexts: ["selection"] });
  chrome.contextMenus.create({ id: "page", title: "Analyze this page", contexts: ["page", "frame"] });
  if (reason === "install") await chrome.tabs.create({ url: "welcome.html" });
});

chrome.runtime.onConnect.addListener(relay);

chrome.runtime.onMessage.addListener(({ state }: FromPage, { tab }) => {
  if (tab?.id === undefined) return;
  showOnToolbar(tab.id, state);
  if (state.phase === "working") styleHighlights(tab.id);
});

chrome.action.onClicked.addListener(analyzeWithPanel);

chrome.contextMenus.onClicked.addListener(({ menuItemId, selectionText }, tab) => {
  if (tab && menuItemId === "page") analyzeWithPanel(tab);
  else if (tab) checkSelection(tab, selectionText);
});

chrome.commands.onCommand.addListener((command, tab) => {
  if (tab && command === "selection") checkSelection(tab);
  else if (tab?.id && (command === "next" || command === "previous" || command === "toggle")) {
    tell(tab.id, { type: command });
  }
});

chrome.tabs.onUpdated.addListener(async (tabId, { status }, { url }) => {
  if (status === "loading") await forget(tabId);
  const host = status === "complete" && url && URL.parse(url)?.hostname;
  if (host && (await preferences()).sites.some((site) => `.${host}`.endsWith(`.${site}`))) await analyze(tabId);
});

chrome.tabs.onRemoved.addListener(forget);

function analyzeWithPanel(tab: chrome.tabs.Tab): void {
  openPanel(tab);
  if (tab.id !== undefined) analyze(tab.id);
}

function checkSelection(tab: chrome.tabs.Tab, text?: string): void {
  // No card can be shown on the browser's own pages, so the panel gives the reason.
  if (!/^(https?|file|\w+-extension):/.test(tab.url ?? "")) openPanel(tab);
  if (tab.id === undefined) return;
  styleHighlights(tab.id);
  tell(tab.id, { type: "selection", text });
}
