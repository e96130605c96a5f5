import type { Recovery } from '../ledger/claim.ts';
import { Memtable } from '../memtable/memtable.ts';
import { pageOf } from '../rows/output.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import type { TableWriter } from './table-writer.ts';

/** Turns the tail of a former owner's log into SSTables, a memtable at a time. */
export async function replayTail(
  { tail }: Pick<Recovery<SSTableReference>, 'tail'>,
  memtableBytes: number,
  newWriter: () => TableWriter,
): Promise<readonly SSTableReference[]> {
  const written: SSTableReference[] = [];
  let memtable = new Memtable(0);
  const flush = async (): Promise<void> => {
    const writer = newWriter();
    await writer.addMemtable(memtable);
    written.push(...(await writer.finish()));
    memtable = new Memtable(0);
  };
  for await (const records of tail) {
    for (const { bytes } of records) memtable.apply(pageOf(bytes), 0, bytes.length, 1);
    if (memtable.sizeBytes >= memtableBytes) await flush();
  }
  await flush();
  return written;
}
