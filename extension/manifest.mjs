export const ICON_SIZES = [16, 32, 48, 128];

export function manifest(browser, version) {
  const icons = Object.fromEntries(ICON_SIZES.map((size) => [size, `icon-${size}.png`]));
  const permissions = ["activeTab", "contextMenus", "scripting", "storage"];
  const command = (key, description) => ({ suggested_key: { default: `Alt+Shift+${key}` }, description });
  const common = {
    manifest_version: 3,
    name: "Plumbline",
    version,
    description: "Shows where a news text leans, and why. Everything runs on your own machine.",
    icons,
    action: { default_title: "Analyze this page", default_icon: icons },
    // The local server. Firefox rejects a port in a pattern.
    host_permissions: ["http://127.0.0.1/*"],
    optional_host_permissions: ["*://*/*"],
    options_ui: { page: "options.html", open_in_tab: true },
    content_security_policy: { extension_pages: "default-src 'self'; connect-src http://127.0.0.1:*" },
    commands: {
      _execute_action: command("L", "Analyze this page"),
      selection: command("S", "Check the selected text"),
      next: command("J", "Next flagged sentence"),
      previous: command("K", "Previous flagged sentence"),
      toggle: { description: "Hide or show the highlights in this tab" },
    },
  };
  if (browser === "chromium") {
    return {
      ...common,
      minimum_chrome_version: "140",
      permissions: [...permissions, "sidePanel"],
      background: { service_worker: "background.js" },
      side_panel: { default_path: "panel.html" },
    };
  }
  return {
    ...common,
    permissions,
    background: { scripts: ["background.js"] },
    sidebar_action: {
      default_panel: "panel.html",
      default_title: "Plumbline",
      default_icon: icons,
      open_at_install: false,
    },
    browser_specific_settings: {
      gecko: {
        id: "plumbline@plumbline",
        strict_min_version: "142.0",
        data_collection_permissions: { required: ["none"] },
      },
    },
  };
}
