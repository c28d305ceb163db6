// Readability runs here, on an outline of the page, because in the page it would hold up scrolling.
import { Readability } from "@mozilla/readability";
import JSDOMParser from "@mozilla/readability/JSDOMParser";

/** Each of the outline's blocks of text starts with `<b n="NUMBER">`. */
export function keptBlocks(outline: string): number[] {
  const document = new JSDOMParser().parse(outline, "http://localhost/");
  const article = new Readability(document, { serializer: (root) => root as Element, charThreshold: 300 }).parse();
  return Array.from(article?.content?.getElementsByTagName("b") ?? [], (block) => Number(block.getAttribute("n")));
}
