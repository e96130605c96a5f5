import { holdCollection } from '../collection/holds.ts';
import { entriesOf } from '../journal/journal.ts';
import { manifestsOf } from '../ledger/manifest.ts';
import type { LogStore } from '../log/log-store.ts';
import { decodeIntactSlot, encodeSlot, type Section } from '../log/slot-format.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import type { Storage } from '../store/open-store.ts';
import { forEachAhead } from '../store/read-ahead.ts';
import { ORIGIN, type Stamp, type Version } from '../store/versions.ts';
import { JOURNALS, type ReadCatalog } from './catalog-view.ts';
import { contentsOf, labelBackups, unsuitable } from './contents.ts';
import { copyEntries, copyObject, copySSTables, copyVersion } from './copy.ts';
import { findCut, type LogStretch } from './cut.ts';
import { type BackupRecord, backupsOf, listPieces, pieceKey, savedEntriesOf } from './layout.ts';

/** A piece ends with the slot that takes it past this. */
const PIECE_BYTES = 4 * 1024 * 1024;

export interface BackupOptions {
  readonly source: Storage;
  /** Called once the source is known to be a store, so that a mistyped one leaves nothing behind. */
  readonly openTarget: () => Promise<ObjectStore>;
  readonly runtime: Runtime;
  readonly readCatalog: ReadCatalog;
}

/** Adds a backup to those of its store. All that it writes in the source is a hold on garbage collection. */
export async function backUp(options: BackupOptions): Promise<Stamp> {
  const { source, runtime } = options;
  const storeId = await identify(source.objects, runtime);
  const target = await options.openTarget();
  await adopt(source.objects, target, runtime, storeId);
  const backups = backupsOf(target, runtime);
  const previous = (await backups.newest()) ?? ORIGIN;

  const hold = await holdCollection(source.objects, runtime);
  const record = await copyCut(options, target, previous).finally(() => hold.release());
  if (await backups.create(record)) return record;
  throw new StorageError('unusable_store', 'Another backup to that place finished meanwhile. Run one at a time.');
}

async function identify(objects: ObjectStore, runtime: Runtime): Promise<string> {
  const contents = await contentsOf(objects);
  if (contents.kind !== 'store') throw unsuitable('The place to back up', contents, 'Give --store a working store.');
  return contents.restore?.storeId ?? (await entriesOf(objects, runtime, 'catalog').read(1)).nonce;
}

/** Labels an empty place, and refuses one that holds anything but earlier states of this store. */
async function adopt(source: ObjectStore, target: ObjectStore, runtime: Runtime, storeId: string): Promise<void> {
  const advice = 'Give --to an empty folder or prefix.';
  const contents = await contentsOf(target);
  if (contents.kind === 'nothing') return labelBackups(target, { storeId });
  if (contents.kind !== 'backups') throw unsuitable('The place for the backup', contents, advice);

  // A store that was copied by hand has the same id, and shows itself by the entries that it has made or lacks.
  let isSameStore = contents.storeId === storeId;
  for (const name of JOURNALS) {
    const saved = await savedEntriesOf(target, runtime, name).newest();
    isSameStore &&= !saved || (await entriesOf(source, runtime, name).find(saved.number))?.nonce === saved.nonce;
  }
  if (isSameStore) return;
  const found = 'The place for the backup holds those of another store; a restored or copied store counts as one';
  throw new StorageError('unusable_store', `${found}. ${advice}`);
}

async function copyCut(
  { source, runtime, readCatalog }: BackupOptions,
  target: ObjectStore,
  previous: Stamp,
): Promise<Version<BackupRecord>> {
  const { catalogEntries, manifests, tails } = await findCut(source, runtime, readCatalog);
  const entries = { catalog: catalogEntries, usage: await entriesOf(source.objects, runtime, 'usage').newestNumber() };
  // The server's clock may be ahead of ours.
  const lastEntry = await entriesOf(source.objects, runtime, 'catalog').read(catalogEntries);
  const timeMs = Math.max(previous.timeMs, lastEntry.timeMs, runtime.wallMs());

  const pieces: LogStretch[] = [];
  for (const tail of tails) pieces.push(...(await copyTail(source.logs, target, tail)));
  await copySSTables(source.objects, target, manifests.values());
  await forEachAhead([...manifests], ([id, manifest]) => copyVersion(manifestsOf(target, runtime, id), manifest));
  for (const name of JOURNALS) {
    await copyEntries(entriesOf(source.objects, runtime, name), savedEntriesOf(target, runtime, name), entries[name]);
  }
  const shards = [...manifests].map(([shardId, { number }]) => ({ shardId, manifest: number }));
  return { ...backupsOf(target, runtime).draft(previous, { entries, shards, pieces }), timeMs };
}

/** Gives pieces that cover the tail: those that earlier runs left, as far as they go, and then new ones. */
async function copyTail(logs: LogStore, target: ObjectStore, { log, from, to }: LogStretch): Promise<LogStretch[]> {
  const pieces: LogStretch[] = [];
  let next = from;
  for (const piece of (await listPieces(target, log)).sort((a, b) => a.from - b.from)) {
    const continues = pieces.length === 0 ? piece.from <= next : piece.from === next;
    if (!continues || piece.to <= next || piece.to > to) continue;
    pieces.push(piece);
    next = piece.to;
  }

  let sections: Section[] = [];
  let sizeBytes = 0;
  for await (const stored of logs.read(log, next, to)) {
    const slot = decodeIntactSlot(log, stored);
    for (const section of slot.sections) sections.push(section);
    sizeBytes += slot.sizeBytes;
    if (sizeBytes < PIECE_BYTES && stored.slot + 1 < to) continue;
    const piece = { log, from: next, to: stored.slot + 1 };
    await copyObject(target, pieceKey(piece), encodeSlot({ ...slot.header, slot: next }, sections));
    pieces.push(piece);
    [next, sections, sizeBytes] = [piece.to, [], 0];
  }
  return pieces;
}
