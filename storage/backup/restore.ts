import { entriesOf } from '../journal/journal.ts';
import { manifestsOf, type Owner } from '../ledger/manifest.ts';
import { encodeSlot } from '../log/slot-format.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SSTableReference } from '../sstable/reference.ts';
import { StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Storage } from '../store/open-store.ts';
import { forEachAhead } from '../store/read-ahead.ts';
import { uniqueId } from '../store/unique-id.ts';
import { ORIGIN, type Stamp, type Version } from '../store/versions.ts';
import { JOURNALS } from './catalog-view.ts';
import { beginRestore, contentsOf, finishRestore, unsuitable } from './contents.ts';
import { copyEntries, copySSTables } from './copy.ts';
import type { LogStretch, StoredManifest } from './cut.ts';
import { type BackupRecord, backupsOf, readPiece, savedEntriesOf } from './layout.ts';

export interface RestoreOptions {
  readonly source: ObjectStore;
  /** Called once the source is known to hold the backup, so that a mistyped one leaves nothing behind. */
  readonly openTarget: () => Promise<Storage>;
  readonly runtime: Runtime;
  /** By default the newest, or the one whose restore was cut short. */
  readonly backupNumber?: number;
  /** Tells the copied catalog that the store has no history before `timeMs`, and no log but this one. */
  readonly amendCatalog: (target: ObjectStore, timeMs: number, logId: string) => Promise<void>;
}

/** Makes the store that a crash at the backup's moment would have left. A server recovers it as it would that one. */
export async function restore(options: RestoreOptions): Promise<Stamp> {
  const { source, runtime } = options;
  const asked = await findBackup(source, runtime, options.backupNumber);
  const target = await options.openTarget();
  const backup = await begin(options, target.objects, asked);
  const { entries, shards, pieces } = backup.body;

  for (const name of JOURNALS) {
    await copyEntries(savedEntriesOf(source, runtime, name), entriesOf(target.objects, runtime, name), entries[name]);
  }
  // Each attempt writes a log of its own. The catalog hears of it first, so one that is left over gets collected.
  const log = uniqueId(runtime);
  await options.amendCatalog(target.objects, backup.timeMs, log);

  const manifests = new Map<string, StoredManifest>();
  await forEachAhead(shards, async ({ shardId, manifest }) => {
    manifests.set(shardId, await manifestsOf<SSTableReference>(source, runtime, shardId).read(manifest));
  });
  await copySSTables(source, target.objects, manifests.values());
  await writeLog(source, target, log, backup);
  await forEachAhead([...manifests], async ([shardId, { body }]) => {
    const chain = manifestsOf(target.objects, runtime, shardId);
    const owner = body.owner && movedTo(log, body.owner, pieces);
    // If an earlier attempt has the number, its manifest is as good: it names a log that was whole by then.
    await chain.create({ ...chain.draft(ORIGIN, { ...body, owner, previousLog: null }), timeMs: backup.timeMs });
  });
  await finishRestore(target.objects);
  return backup;
}

async function findBackup(source: ObjectStore, runtime: Runtime, number?: number): Promise<Version<BackupRecord>> {
  const contents = await contentsOf(source);
  if (contents.kind !== 'backups') {
    throw unsuitable('The place to restore from', contents, 'Give --from a place that "ebbdb backup" wrote to.');
  }
  const backups = backupsOf(source, runtime);
  const newest = await backups.newestNumber();
  if (newest === 0) throw new StorageError('unusable_store', 'No backup to that place has finished.');
  if (number === undefined || number <= newest) return backups.read(number ?? newest);
  throw new StorageError('unusable_store', `There is no backup ${number}. The newest is ${newest}.`);
}

/** Labels an empty place, or finds the backup that was being restored there. */
async function begin(
  { source, runtime, backupNumber }: RestoreOptions,
  target: ObjectStore,
  asked: Version<BackupRecord>,
): Promise<Version<BackupRecord>> {
  const contents = await contentsOf(target);
  if (contents.kind === 'nothing') {
    await beginRestore(target, { storeId: uniqueId(runtime), backupNumber: asked.number, backupNonce: asked.nonce });
    return asked;
  }
  if (contents.kind === 'partial_restore') {
    const begun = await backupsOf(source, runtime).find(backupNumber ?? contents.restore.backupNumber);
    if (begun?.nonce === contents.restore.backupNonce) return begun;
  }
  throw unsuitable('The place for the store', contents, 'Give --store an empty folder or prefix.');
}

/** Each piece becomes a slot, laid out as the target keeps its logs. */
async function writeLog(
  source: ObjectStore,
  { logs }: Storage,
  log: string,
  { body, timeMs }: Version<BackupRecord>,
): Promise<void> {
  const writer = logs.writer(log);
  try {
    for (const [slot, piece] of body.pieces.entries()) {
      const bytes = encodeSlot({ log, slot, timeMs, floor: 0 }, await readPiece(source, piece));
      if (await writer.write(slot, bytes, false)) continue;
      throw new StorageError('unusable_store', 'Another process is using the place for the store.');
    }
  } finally {
    await writer.close();
  }
  await logs.seal(log);
}

/** Nobody holds a lease on the new log. */
function movedTo(log: string, owner: Owner, pieces: readonly LogStretch[]): Owner {
  const first = pieces.findIndex((piece) => piece.log === owner.log && piece.to > owner.replaySlot);
  return { ...owner, log, leaseMs: 0, replaySlot: first < 0 ? pieces.length : first };
}
