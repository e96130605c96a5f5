import type { Memtable } from '../memtable/memtable.ts';
import { MemtableCursor } from '../memtable/memtable-cursor.ts';
import { EVERY_PARTITION } from '../rows/keys.ts';
import type { Purge } from '../rows/reconcile.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { PartitionCursor } from '../scan/cursor.ts';
import { Merger } from '../scan/merger.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { RunWriter, type SSTableSizes } from '../sstable/run-writer.ts';
import type { Uploader } from '../sstable/uploader.ts';
import type { SchemaRules } from './rules.ts';

/** Writes one run for each table that it is given: the output of one flush or compaction. */
export class TableWriter {
  constructor(
    private readonly runtime: Runtime,
    private readonly rules: SchemaRules,
    private readonly sizes: SSTableSizes,
    private readonly uploader: Uploader,
  ) {}

  async addTable(tableId: number, sources: readonly PartitionCursor[], purge: Purge | null): Promise<void> {
    const rules = this.rules(tableId);
    if (rules === null) return;
    const run = new RunWriter(tableId, this.sizes, rules.attachments, this.uploader);
    await new Merger(sources, this.runtime).rewrite(EVERY_PARTITION, rules.dropped, purge, run);
    run.finish();
  }

  async addMemtable(memtable: Memtable): Promise<void> {
    for (const tableId of memtable.tables.keys()) {
      await this.addTable(tableId, [new MemtableCursor(memtable, tableId, { durableSeq: 0 })], null);
    }
  }

  finish(): Promise<readonly SSTableReference[]> {
    return this.uploader.finish();
  }
}
