export const READS_IN_FLIGHT = 8;

/** Yields `read(from)` to `read(to - 1)` in order, with several under way so that round trips overlap. */
export async function* readAhead<Item>(
  from: number,
  to: number,
  read: (number: number) => Promise<Item>,
): AsyncGenerator<Item> {
  const reads: Promise<Item>[] = [];
  for (let next = from; next < to || reads.length > 0; reads.shift()) {
    while (next < to && reads.length < READS_IN_FLIGHT) {
      const item = read(next++);
      // A failure is reported when its turn comes, and not at all if the consumer stops first.
      item.catch(() => undefined);
      reads.push(item);
    }
    yield await reads[0];
  }
}

/** Works on several items at a time, and starts no more once one has failed. */
export async function forEachAhead<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
  for await (const _ of readAhead(0, items.length, (index) => work(items[index])));
}
