/** Must be called before anything is awaited, while the user's gesture still counts. */
export function openPanel({ windowId }: chrome.tabs.Tab): void {
  (FIREFOX ? browser.sidebarAction.open() : chrome.sidePanel.open({ windowId })).catch(console.warn);
}
