import { isRetired } from '../collection/retired.ts';
import type { Log, LogLoss } from '../log/log.ts';
import { LogStream } from '../log/log-stream.ts';
import type { LogRecord } from '../log/slot-format.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { StorageError } from '../store/errors.ts';
import type { Storage } from '../store/open-store.ts';
import { ORIGIN } from '../store/versions.ts';
import { refuseLostManifests } from './lost-manifests.ts';
import { type Manifest, manifestsOf, type Owner, type SSTableName, type TokenRange } from './manifest.ts';
import { ShardLedger } from './shard-ledger.ts';
import { SSTableNames } from './sstable-names.ts';
import { Tail } from './tail.ts';

/** Each conflict means that someone else made progress, so this many mean that the shard is in demand elsewhere. */
const CLAIM_ATTEMPTS = 8;

export interface Recovery<SSTable extends SSTableName> {
  /** The records that no SSTable holds, in order, some at a time. It must be read to its end, and may be empty. */
  readonly tail: AsyncIterable<readonly LogRecord[]>;
  /** Those that the shard has already. */
  readonly sstables: readonly SSTable[];
  newSSTableKey(): string;
}

export interface ClaimOptions<SSTable extends SSTableName> {
  readonly storage: Storage;
  readonly runtime: Runtime;
  readonly log: Log;
  /** Safe in an object key, as `shardId` is. */
  readonly tenant: string;
  readonly shardId: string;
  /** Recorded when the shard is first claimed. */
  readonly range: TokenRange;
  /**
   * Uploads the tail as SSTables and returns them; they go after the others in the manifest. Called only if the last
   * owner did not release the shard, and again, from scratch, if the claim meets a conflict.
   */
  recover(recovery: Recovery<SSTable>): Promise<readonly SSTable[]>;
  /** The log has ended, and the ledger with it: drop all that is in memory. Called at most once, maybe mid-claim. */
  onLost(loss: LogLoss): void;
}

/** Makes this log's node the only writer of a shard, which is created if it has no manifest. */
export async function claimShard<SSTable extends SSTableName>(
  options: ClaimOptions<SSTable>,
): Promise<ShardLedger<SSTable>> {
  for (let attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
    // After a conflict nothing is carried over: the old owner may have flushed the very records that were replayed.
    const ledger = await tryClaim(options);
    if (ledger !== undefined) return ledger;
  }
  throw new StorageError('not_admitted', `Shard ${options.shardId} keeps being changed by another node`);
}

async function tryClaim<SSTable extends SSTableName>(
  options: ClaimOptions<SSTable>,
): Promise<ShardLedger<SSTable> | undefined> {
  const { storage, runtime, log, tenant, shardId } = options;
  log.admit();
  const manifests = manifestsOf<SSTable>(storage.objects, runtime, shardId);
  const newest = await manifests.newest();
  if (newest === undefined) await refuseLostManifests(storage.objects, runtime, options);
  const found = newest?.body ?? emptyManifest<SSTable>(options.range);
  const epoch = found.epoch + 1;
  const names = new SSTableNames(tenant, shardId, epoch, log);
  const recovered =
    found.owner === null ? { ...found, previousLog: null } : await takeOver(options, found, found.owner, names);

  const owner: Owner = {
    log: log.id,
    leaseMs: log.settings.leaseMs,
    replaySlot: log.nextSlot,
    settledBelow: names.publish(recovered.sstables),
  };
  const version = manifests.draft(newest ?? ORIGIN, { ...recovered, epoch, owner });
  const stream = new LogStream(shardId, epoch, recovered.lastSeq, recovered.clockHighWater, owner.replaySlot);
  log.join(stream, options.onLost);
  try {
    if (await manifests.createNewest(version)) {
      log.admit();
      return new ShardLedger(log, stream, manifests, names, version, owner);
    }
  } catch (error) {
    // The manifest may name this log now or later, and only sealing the log frees the shard again.
    log.abandon(error as Error);
    throw new StorageError('not_admitted', `Could not claim shard ${shardId}`, error);
  }
  log.leave(stream);
  return undefined;
}

/** Fences the owner, and gives the manifest with the tail of its log in SSTables. */
async function takeOver<SSTable extends SSTableName>(
  { storage, log, shardId, recover }: ClaimOptions<SSTable>,
  manifest: Manifest<SSTable>,
  owner: Owner,
  names: SSTableNames,
): Promise<Manifest<SSTable>> {
  if (owner.log === log.id) {
    log.abandon(new Error(`shard ${shardId} was claimed again without a release`));
    log.admit();
  }
  const seal = await storage.sealer.seal(owner.log);
  const tail = new Tail(shardId, manifest);
  const added = await recover({
    tail: tail.read(storage.logs, owner, (await isRetired(storage.objects, owner.log)) ? 0 : seal.endSlot),
    sstables: manifest.sstables,
    newSSTableKey: () => names.next(),
  });
  if (!tail.exhausted) throw new Error(`The recovery of shard ${shardId} left part of the log unread`);
  // The wait comes before the claim. Were we to claim and then release, the next owner would not know to wait.
  await seal.outlast(owner.leaseMs);
  return {
    ...manifest,
    lastSeq: tail.lastSeq,
    clockHighWater: tail.clockHighWater,
    previousLog: { log: owner.log, endSlot: seal.endSlot },
    sstables: [...manifest.sstables, ...added],
  };
}

function emptyManifest<SSTable extends SSTableName>(range: TokenRange): Manifest<SSTable> {
  return {
    state: 'active',
    range,
    epoch: 0,
    owner: null,
    lastSeq: 0,
    previousLog: null,
    clockHighWater: 0,
    sstables: [],
  };
}
