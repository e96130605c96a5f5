import { manifestsOf } from '../ledger/manifest.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { STAGING } from '../store/folder-store.ts';
import { numberOfKey, type ObjectStore } from '../store/object-store.ts';
import { isHeld } from './holds.ts';
import { retireLog, type SurveyedLog, surveyLog } from './logs.ts';
import type { LogRoot, RootSource, ShardRoot } from './roots.ts';
import { ShardMarks } from './shard-marks.ts';
import { isSettled, sstablePrefixes, writerOf } from './sstables.ts';
import { Sweeper } from './sweeper.ts';

/** No upload to a folder takes this long. If one does, it fails, and harms nothing. */
const ABANDONED_STAGING_MS = 60_000;

export interface Collection {
  readonly deletedObjects: number;
  /** For each shard that has history: the horizon at which its oldest manifest becomes garbage. */
  readonly nextHorizonsMs: ReadonlyMap<string, number>;
  /** Those with no horizon of which no object is left, so that they need not be roots any more. */
  readonly emptiedShards: readonly string[];
  /** Those whose owner's log is sealed. Each keeps that log until it is taken over. */
  readonly abandonedShards: ReadonlySet<string>;
  /** It was held up, or saw something that it may delete soon, whatever the horizons do. */
  readonly unfinished: boolean;
}

/**
 * Deletes the manifests, SSTables and log slots that no retained state needs. Time says how much history to keep, and
 * never what is safe to delete: a pass may stall, crash or race another at any point. docs/collection.md has the rules.
 */
export class Collector {
  private readonly marks = new Map<string, ShardMarks>();
  /** For each shard, what its last sweep went by. While that stays the same there is nothing more to delete. */
  private readonly swept = new Map<string, string>();
  private readonly retiredLogs = new Set<string>();
  private stagedSinceMs = new Map<string, number>();
  private isStopped = false;

  constructor(
    private readonly objects: ObjectStore,
    private readonly runtime: Runtime,
  ) {}

  /** One pass; run one at a time. If anything cannot be read while it marks, it fails and deletes no data. */
  async collect(source: RootSource): Promise<Collection> {
    const sweeper = new Sweeper(this.objects, () => this.isStopped);
    // Seals and floors come before the marks, so a claim is covered by a floor or else is seen in a manifest.
    const logs = new Map<LogRoot, SurveyedLog | undefined>();
    for (const log of source.logs()) {
      if (!this.retiredLogs.has(log.id)) logs.set(log, await surveyLog(this.objects, log.id));
    }
    const roots = await source.advance();
    if (await isHeld(this.objects, this.runtime, sweeper)) {
      const nothing = { nextHorizonsMs: new Map(), emptiedShards: [], abandonedShards: new Set<string>() };
      return { ...nothing, deletedObjects: sweeper.deletedObjects, unfinished: true };
    }

    await this.mark(roots);
    const needed = this.neededByWriter();
    for (const root of roots) await this.sweepShard(root, needed.get(root.shardId) ?? new Set(), sweeper);
    await this.sweepLogs(logs, sweeper);
    await this.sweepStaging(sweeper);

    const nextHorizonsMs = new Map<string, number>();
    const abandonedShards = new Set<string>();
    const sealedLogs = new Set<string | undefined>([...logs.keys()].filter(({ sealed }) => sealed).map(({ id }) => id));
    for (const [shardId, { manifests }] of this.marks) {
      if (sealedLogs.has(manifests.at(0)?.owner?.log)) abandonedShards.add(shardId);
      if (manifests.length > 1) nextHorizonsMs.set(shardId, manifests[manifests.length - 2].timeMs);
    }
    const gone = roots.filter(({ horizonMs }) => horizonMs === null).map(({ shardId }) => shardId);
    const emptiedShards = gone.filter((shardId) => !needed.has(shardId));
    for (const shardId of emptiedShards) this.swept.delete(shardId);
    return {
      deletedObjects: sweeper.deletedObjects,
      nextHorizonsMs,
      emptiedShards,
      abandonedShards,
      unfinished: this.stagedSinceMs.size > 0,
    };
  }

  /** Makes the pass under way fail soon, and every later one. */
  stop(): void {
    this.isStopped = true;
  }

  private async mark(roots: readonly ShardRoot[]): Promise<void> {
    for (const { shardId, horizonMs } of roots) {
      if (this.isStopped) throw new Error('The collection was stopped');
      if (horizonMs === null) {
        this.marks.delete(shardId);
        continue;
      }
      const marks = this.marks.get(shardId) ?? new ShardMarks();
      await marks.update(this.objects, this.runtime, shardId, horizonMs);
      this.marks.set(shardId, marks);
    }
  }

  /** The objects that any shard refers to, by the shard that wrote them. */
  private neededByWriter(): Map<string, Set<string>> {
    const needed = new Map<string, Set<string>>();
    for (const { keys } of this.marks.values()) {
      for (const key of keys) needed.set(writerOf(key), (needed.get(writerOf(key)) ?? new Set<string>()).add(key));
    }
    return needed;
  }

  private async sweepShard(root: ShardRoot, needed: ReadonlySet<string>, sweeper: Sweeper): Promise<void> {
    const manifests = this.marks.get(root.shardId)?.manifests ?? [];
    const isGone = root.horizonMs === null;
    if (manifests.length === 0 && !isGone) return;
    const oldestKept = manifests.at(-1)?.number ?? Number.POSITIVE_INFINITY;
    const basis = `${manifests.at(0)?.number} ${oldestKept} ${needed.size}`;
    if (this.swept.get(root.shardId) === basis) return;

    for (const prefix of sstablePrefixes(root)) {
      const keys = await this.keysUnder(prefix);
      await sweeper.delete(keys.filter((key) => !needed.has(key) && (isGone || isSettled(key, manifests[0]))));
    }
    const firstKey = manifestsOf(this.objects, this.runtime, root.shardId).keyOf(1);
    const keys = await this.keysUnder(firstKey.slice(0, firstKey.lastIndexOf('/') + 1));
    await sweeper.delete(keys.filter((key) => numberOfKey(key) < oldestKept).reverse());
    this.swept.set(root.shardId, basis);
  }

  private async sweepLogs(logs: ReadonlyMap<LogRoot, SurveyedLog | undefined>, sweeper: Sweeper): Promise<void> {
    const neededFrom = new Map<string, number>();
    for (const { manifests } of this.marks.values()) {
      for (const { owner } of manifests) {
        if (owner) neededFrom.set(owner.log, Math.min(owner.replaySlot, neededFrom.get(owner.log) ?? owner.replaySlot));
      }
    }
    for (const [{ id, sealed }, surveyed] of logs) {
      if (sealed && !neededFrom.has(id)) {
        if (surveyed) await retireLog(this.objects, id, sweeper);
        this.retiredLogs.add(id);
      } else {
        await surveyed?.trim(Math.min(surveyed.floor, neededFrom.get(id) ?? surveyed.floor), sweeper);
      }
    }
  }

  /** A crash leaves behind the file that a folder store was writing. */
  private async sweepStaging(sweeper: Sweeper): Promise<void> {
    const nowMs = this.runtime.monotonicMs();
    const keys = await this.keysUnder(`${STAGING}/`);
    const sinceMs = (key: string): number => this.stagedSinceMs.get(key) ?? nowMs;
    const isAbandoned = (key: string): boolean => nowMs - sinceMs(key) >= ABANDONED_STAGING_MS;
    await sweeper.delete(keys.filter(isAbandoned));
    this.stagedSinceMs = new Map(keys.filter((key) => !isAbandoned(key)).map((key) => [key, sinceMs(key)]));
  }

  private async keysUnder(prefix: string): Promise<string[]> {
    return (await this.objects.list(prefix)).map(({ key }) => key);
  }
}
