import { fullTier } from '../compaction/tiers.ts';
import type { FlushMark, ManifestEdit, ShardLedger } from '../ledger/shard-ledger.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import type { Run } from '../sstable/run.ts';
import { RunCursor } from '../sstable/run-cursor.ts';
import { Uploader } from '../sstable/uploader.ts';
import { StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { SerialQueue } from '../store/serial-queue.ts';
import type { Resources } from './resources.ts';
import type { SchemaRules } from './rules.ts';
import { runName } from './run-set.ts';
import type { ShardTree } from './shard-tree.ts';
import { TableWriter } from './table-writer.ts';

export interface EngineContext {
  readonly objects: ObjectStore;
  readonly runtime: Runtime;
  readonly resources: Resources;
  readonly rules: SchemaRules;
  /** After each commit, with the bytes that the manifest now names. */
  onStoredBytes(storedBytes: number): void;
}

/** Flushes and compacts one shard. It decides what to write and commits it; when to do so is the engine's choice. */
export class Maintenance {
  /** Set to abandon the work in progress and refuse more. */
  flushesStopped = false;
  compactionsStopped = false;
  private readonly flushes = new SerialQueue();
  /** One for each frozen memtable. */
  private readonly marks: FlushMark[] = [];

  constructor(
    private readonly context: EngineContext,
    private readonly ledger: ShardLedger<SSTableReference>,
    private readonly tree: ShardTree,
  ) {}

  /** Freezes the memtable, and flushes it after any whose flush has failed. */
  flush(): Promise<void> {
    const { tree, ledger, marks } = this;
    const isDirty = tree.active.baseSequence < ledger.lastSeq;
    if (isDirty || (marks.length === 0 && ledger.replayBytes > this.context.resources.tuning.replayBytes)) {
      marks.push(ledger.mark());
      this.context.resources.frozen(tree.freeze().sizeBytes);
    }
    const last = marks.at(-1);
    return this.flushes.run(async () => {
      while (last !== undefined && marks.includes(last)) await this.flushOldest();
    });
  }

  /** Merges full tiers until there is none, and drops the runs of tables that are gone. */
  async compactTiers(): Promise<void> {
    const isGone = (tableId: number): boolean => this.context.rules(tableId) === null;
    if ([...this.tree.runs.byTable.keys()].some(isGone)) {
      await this.ledger.commit((sstables) => sstables.filter(({ tableId }) => !isGone(tableId)));
      this.committed();
    }
    while (await this.compact((_, runs) => fullTier(runs)));
  }

  /** Merges the chosen runs of each table into one. Says whether any were chosen. */
  compact(choose: (tableId: number, runs: readonly Run[]) => readonly Run[]): Promise<boolean> {
    return this.context.resources.compactions.run(async () => {
      const chosen = [...this.tree.runs.byTable].map(([tableId, runs]) => ({ tableId, runs: choose(tableId, runs) }));
      const jobs = chosen.filter(({ runs }) => runs.length > 0);
      if (jobs.length === 0) return false;
      const inputs = new Set(jobs.flatMap(({ runs }) => runs.map((run) => runName(run.sstables[0].reference))));
      await this.publish(
        () => this.compactionsStopped,
        async (writer) => {
          for (const { tableId, runs } of jobs) await this.merge(writer, tableId, runs);
        },
        // Inputs leave the manifest early only with their table, and then the output must not bring it back.
        (outputs) => (sstables) => [
          ...sstables.filter((each) => !inputs.has(runName(each))),
          ...outputs.filter(({ tableId }) => this.context.rules(tableId) !== null),
        ],
      );
      this.committed();
      return true;
    });
  }

  private merge(writer: TableWriter, tableId: number, runs: readonly Run[]): Promise<void> {
    const nowSeconds = Math.floor(this.context.runtime.wallMs() / 1000);
    const purge = {
      nowSeconds,
      deletedBefore: nowSeconds - (this.context.rules(tableId)?.graceSeconds ?? 0),
      timestampBelow: this.tree.oldestTimestampBeside(tableId, runs),
    };
    const cursors = runs.map((run) => new RunCursor(run, false));
    return writer.addTable(tableId, cursors, purge);
  }

  private async flushOldest(): Promise<void> {
    const [memtable] = this.tree.frozen;
    await this.publish(
      () => this.flushesStopped,
      (writer) => writer.addMemtable(memtable),
      (outputs) => (sstables) => [...sstables, ...outputs],
      this.marks[0],
    );
    this.marks.shift();
    this.tree.frozen.shift();
    this.committed();
    this.context.resources.released(memtable.sizeBytes);
  }

  private async publish(
    isStopped: () => boolean,
    write: (writer: TableWriter) => Promise<void>,
    edit: (outputs: readonly SSTableReference[]) => ManifestEdit<SSTableReference>,
    mark?: FlushMark,
  ): Promise<void> {
    const { objects, runtime, rules, resources } = this.context;
    const check = (): void => {
      if (isStopped()) throw new StorageError('not_admitted', 'The shard is no longer served here');
    };
    const uploader = new Uploader(objects, () => this.ledger.newSSTableKey(), check);
    const writer = new TableWriter(runtime, rules, resources.tuning.sstable, uploader);
    try {
      check();
      await write(writer);
      const outputs = await writer.finish();
      check();
      await this.ledger.commit(edit(outputs), mark);
      check();
    } finally {
      for (const key of uploader.keys) this.ledger.discardSSTableKey(key);
    }
  }

  private committed(): void {
    this.tree.followManifest();
    this.context.onStoredBytes(this.ledger.sstables.reduce((sum, { storedBytes }) => sum + storedBytes, 0));
  }
}
