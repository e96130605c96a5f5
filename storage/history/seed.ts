import { isRetired } from '../collection/retired.ts';
import { replayTail } from '../engine/recovery.ts';
import type { Tuning } from '../engine/resources.ts';
import type { SchemaRules } from '../engine/rules.ts';
import { TableWriter } from '../engine/table-writer.ts';
import { type Manifest, manifestsOf } from '../ledger/manifest.ts';
import { SSTableNames } from '../ledger/sstable-names.ts';
import { Tail, type TailEnd } from '../ledger/tail.ts';
import type { Log } from '../log/log.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { Uploader } from '../sstable/uploader.ts';
import type { Storage } from '../store/open-store.ts';
import { ORIGIN } from '../store/versions.ts';

const FIRST_EPOCH = 1;

/** A shard at one moment: a manifest, and how much of its owner's log comes on top. */
export interface ShardCut extends TailEnd {
  readonly shardId: string;
  readonly manifest: Manifest<SSTableReference>;
}

export interface SeedOptions {
  readonly storage: Storage;
  readonly runtime: Runtime;
  readonly tuning: Tuning;
  /** The node's log, as it is at each call. Every other is taken to be dead, and gets sealed. */
  log(): Log;
  readonly tenant: string;
  /** Of the new shard. */
  readonly shardId: string;
  readonly rules: SchemaRules;
}

/**
 * Gives a new shard its first manifest, with no owner. It names the cut's SSTables where they are, and new ones for the
 * records that were still only in the log. Those are named after the node's log, so no run of theirs has an inherited name.
 */
export async function seedShard(options: SeedOptions, cut: ShardCut): Promise<readonly SSTableReference[]> {
  const { storage, runtime, tuning, tenant, shardId, rules } = options;
  const { owner, range } = cut.manifest;
  const sstables = cut.manifest.sstables.filter(({ tableId }) => rules(tableId) !== null);
  const tail = new Tail(cut.shardId, cut.manifest, cut);
  if (owner !== null && cut.manifest.lastSeq < cut.throughSeq) {
    const names = new SSTableNames(tenant, shardId, FIRST_EPOCH, options.log());
    const newKey = (): string => names.next();
    const newWriter = (): TableWriter =>
      new TableWriter(runtime, rules, tuning.sstable, new Uploader(storage.objects, runtime, newKey, () => undefined));
    const records = tail.read(storage.logs, owner, await endOfLog(options, owner.log));
    sstables.push(...(await replayTail({ tail: records }, tuning.memtableBytes, newWriter)));
  }

  const manifests = manifestsOf<SSTableReference>(storage.objects, runtime, shardId);
  const first = manifests.draft(ORIGIN, {
    state: 'active',
    range,
    epoch: FIRST_EPOCH,
    owner: null,
    lastSeq: 0,
    previousLog: null,
    clockHighWater: tail.clockHighWater,
    sstables,
  });
  if (!(await manifests.create(first))) throw new Error(`The new shard ${shardId} has a manifest already`);
  return sstables;
}

/** Every slot that was closed before the call is below the result, or will never count. */
async function endOfLog({ storage, log }: SeedOptions, logId: string): Promise<number> {
  if (logId === log().id) return log().durableEnd();
  return (await isRetired(storage.objects, logId)) ? 0 : (await storage.sealer.seal(logId)).endSlot;
}
