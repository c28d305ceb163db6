import type { Block } from "./blocks";
export function refine(blocks: Block[], kept: Set<number>): Block[] {
  return blocks.filter((_, index) => kept.has(index));
}
