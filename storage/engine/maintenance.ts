import { nextTask, type Task } from '../compaction/policy.ts';
import type { FlushMark, ManifestEdit, ShardLedger } from '../ledger/shard-ledger.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import type { Run } from '../sstable/run.ts';
import { RunCursor } from '../sstable/run-cursor.ts';
import { Uploader } from '../sstable/uploader.ts';
import { StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { SerialQueue } from '../store/serial-queue.ts';
import type { Tier } from '../store/tiers.ts';
import type { Resources } from './resources.ts';
import type { SchemaRules } from './rules.ts';
import { runName } from './run-set.ts';
import type { ShardTree } from './shard-tree.ts';
import { TableWriter } from './table-writer.ts';
import { SETTLING_SECONDS, TierMover } from './tier-mover.ts';

export interface EngineContext {
  readonly shardId: string;
  readonly objects: ObjectStore;
  readonly runtime: Runtime;
  readonly resources: Resources;
  readonly rules: SchemaRules;
  /** Where settled SSTables belong now. Without it, in the standard tier. */
  tier?(): Tier;
  /** After each commit, with the bytes that the manifest now names. */
  onStoredBytes(storedBytes: number): void;
}

/** An idle shard moves its replay slot up once the log is this far ahead, but at most this often: it costs a manifest. */
const MOST_REPLAY_SLOTS = 4096;
const SHORTEST_ADVANCE_SECONDS = 300;

type Job = Pick<Task<Run>, 'kind' | 'runs'>;

/** Flushes and compacts one shard. It decides what to write and commits it; when to do so is the engine's choice. */
export class Maintenance {
  /** Set to abandon the work in progress and refuse more. */
  flushesStopped = false;
  compactionsStopped = false;
  private readonly flushes = new SerialQueue();
  /** One for each frozen memtable. */
  private readonly marks: FlushMark[] = [];
  private markedAt: number;
  private readonly mover: TierMover;

  constructor(
    private readonly context: EngineContext,
    private readonly ledger: ShardLedger<SSTableReference>,
    private readonly tree: ShardTree,
  ) {
    this.mover = new TierMover(context.objects, ledger, context.shardId, () => refuseIf(this.compactionsStopped));
    this.markedAt = this.nowSeconds();
  }

  /** Whether a takeover would read too much of the node's log, which collection must keep for it too. */
  get holdsLogBack(): boolean {
    const { ledger } = this;
    if (this.marks.length > 0) return false;
    if (ledger.replayBytes > this.context.resources.tuning.replayBytes) return true;
    return ledger.replaySlots > MOST_REPLAY_SLOTS && this.nowSeconds() - this.markedAt >= SHORTEST_ADVANCE_SECONDS;
  }

  /** Freezes the memtable, and flushes it after any whose flush has failed. */
  flush(): Promise<void> {
    const { tree, ledger, marks } = this;
    const isDirty = tree.active.baseSequence < ledger.lastSeq;
    if (isDirty || this.holdsLogBack) {
      this.markedAt = this.nowSeconds();
      marks.push(ledger.mark());
      this.context.resources.frozen(tree.freeze().sizeBytes);
    }
    const last = marks.at(-1);
    return this.flushes.run(async () => {
      while (last !== undefined && marks.includes(last)) await this.flushOldest();
    });
  }

  /** Does what the policy has due, until nothing is. Gives the second at which more will be, if nothing is written. */
  async compactAsDue(): Promise<number> {
    for (;;) {
      let nextDueAt = Infinity;
      const worked = await this.perform((tableId, runs) => {
        const nowSeconds = this.nowSeconds();
        const graceSeconds = this.context.rules(tableId)?.graceSeconds;
        if (graceSeconds === undefined) return { kind: 'drop', runs };
        const oldestUnflushedTimestamp = this.tree.oldestTimestamp(tableId, []);
        const task = nextTask({ runs, graceSeconds, oldestUnflushedTimestamp }, nowSeconds);
        if (task === undefined || task.dueAt <= nowSeconds) return task;
        nextDueAt = Math.min(nextDueAt, task.dueAt);
        return undefined;
      });
      if (!worked && !(await this.moveSome(this.nowSeconds())))
        return Math.min(nextDueAt, this.mover.dueAt(this.tier()));
    }
  }

  /** Merges the chosen runs of each table into one, which counts as settled. Says whether any were chosen. */
  compact(choose: (tableId: number, runs: readonly Run[]) => readonly Run[]): Promise<boolean> {
    return this.perform((tableId, runs) => ({ kind: 'merge', runs: choose(tableId, runs) }), this.tier());
  }

  /** Moves every SSTable that exists now to the keyspace's tier, settled or not. */
  async moveToTier(): Promise<void> {
    const bySeconds = this.nowSeconds() + SETTLING_SECONDS;
    while (await this.moveSome(bySeconds));
  }

  private moveSome(bySeconds: number): Promise<boolean> {
    return this.context.resources.compactions.run(async () => {
      const moved = await this.mover.moveSome(this.tier(), bySeconds);
      if (moved) this.committed();
      return moved;
    });
  }

  private tier(): Tier {
    return this.context.tier?.() ?? 'standard';
  }

  private perform(plan: (tableId: number, runs: readonly Run[]) => Job | undefined, tier?: Tier): Promise<boolean> {
    return this.context.resources.compactions.run(async () => {
      const jobs = [...this.tree.runs.byTable].flatMap(([tableId, runs]) => {
        const job = plan(tableId, runs);
        return job === undefined || job.runs.length === 0 ? [] : [{ ...job, tableId }];
      });
      if (jobs.length === 0) return false;
      // Dropping is judged by the memtables as they are now, so it does not wait behind merges.
      const drops = jobs.filter(({ kind }) => kind === 'drop');
      const inputs = new Set(
        (drops.length > 0 ? drops : jobs).flatMap(({ runs }) => runs.map((run) => runName(run.sstables[0].reference))),
      );
      await this.publish(
        () => this.compactionsStopped,
        async (writer) => {
          for (const { tableId, runs } of drops.length > 0 ? [] : jobs) await this.merge(writer, tableId, runs);
        },
        // The table may have been dropped meanwhile, and then the output must not bring it back.
        (outputs) => (sstables) => [
          ...sstables.filter((each) => !inputs.has(runName(each))),
          ...outputs.filter(({ tableId }) => this.context.rules(tableId) !== null),
        ],
        { tier },
      );
      this.committed();
      return true;
    });
  }

  private merge(writer: TableWriter, tableId: number, runs: readonly Run[]): Promise<void> {
    const nowSeconds = this.nowSeconds();
    const others = this.tree.runs.of(tableId).filter((run) => !runs.includes(run));
    const purge = {
      nowSeconds,
      deletedBefore: nowSeconds - (this.context.rules(tableId)?.graceSeconds ?? 0),
      timestampBelow: this.tree.oldestTimestamp(tableId, others),
    };
    const cursors = runs.map((run) => new RunCursor(run, false));
    return writer.addTable(tableId, cursors, purge);
  }

  private nowSeconds(): number {
    return Math.floor(this.context.runtime.wallMs() / 1000);
  }

  private async flushOldest(): Promise<void> {
    const [memtable] = this.tree.frozen;
    await this.publish(
      () => this.flushesStopped,
      (writer) => writer.addMemtable(memtable),
      (outputs) => (sstables) => [...sstables, ...outputs],
      { mark: this.marks[0] },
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
    { mark, tier }: { mark?: FlushMark; tier?: Tier },
  ): Promise<void> {
    const { objects, runtime, rules, resources } = this.context;
    const check = (): void => refuseIf(isStopped());
    const uploader = new Uploader(objects, runtime, () => this.ledger.newSSTableKey(tier), check);
    const writer = new TableWriter(runtime, rules, resources.tuning.sstable, uploader);
    let outputs: readonly SSTableReference[] | undefined;
    try {
      check();
      await write(writer);
      outputs = await writer.finish();
      check();
      await this.ledger.commit(edit(outputs), mark);
      check();
    } finally {
      if (outputs === undefined) uploader.abandon();
      for (const key of uploader.keys) this.ledger.discardSSTableKey(key);
    }
  }

  private committed(): void {
    this.tree.followManifest();
    this.context.onStoredBytes(this.ledger.sstables.reduce((sum, { storedBytes }) => sum + storedBytes, 0));
  }
}

function refuseIf(isStopped: boolean): void {
  if (isStopped) throw new StorageError('not_admitted', 'The shard is no longer served here');
}
