const SLICE_MS = 12;

/** Visits each item, and gives the page a turn whenever a slice of time is used up. */
export async function paced<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let began = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - began > SLICE_MS) {
      // A timer would be slowed to one a second in a background tab.
      await new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
      began = performance.now();
    }
  }
}
