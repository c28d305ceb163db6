/** Set by the build. */
declare const FIREFOX: boolean;

declare const browser: { sidebarAction: { open(): Promise<void> } };

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "@mozilla/readability/JSDOMParser" {
  export default class JSDOMParser {
    parse(xhtml: string, url?: string): Document;
  }
}
