import type { Pairing, Request } from "./api";
import { Trouble } from "./protocol";

export interface Preferences {
  format: 1;
  port: number;
  key: Pairing | null;
  /** How the verdict of an explained text is reached. Highlights always come from the text alone. */
  method: NonNullable<Request["method"]>;
  /** A sentence is highlighted from this score on. */
  threshold: number;
  /** Host names whose pages are analysed as they load. */
  sites: string[];
}

const DEFAULTS: Preferences = { format: 1, port: 8737, key: null, method: "combined", threshold: 0.5, sites: [] };

export async function preferences(): Promise<Preferences> {
  return { ...DEFAULTS, ...(await chrome.storage.local.get()) };
}

export function prefer(changes: Partial<Preferences>): Promise<void> {
  return chrome.storage.local.set({ format: DEFAULTS.format, ...changes });
}

export const serverAddress = (port: number): string => `http://127.0.0.1:${port}`;

export function portOf(address: string): number {
  const port = Number(/^(?:(?:http:\/\/)?(?:127\.0\.0\.1|localhost):)?(\d{1,5})\/?$/i.exec(address.trim())?.[1]);
  if (port > 0 && port < 65536) return port;
  throw new Trouble("bad_input", "The server must be on this machine, at an address like http://127.0.0.1:8737.");
}

export const sitePattern = (site: string): string => `*://*.${site}/*`;
