import { entriesOf } from '../journal/journal.ts';
import { decodeIntactSlot, type Section } from '../log/slot-format.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Format } from '../store/envelope.ts';
import { missing } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { Versions } from '../store/versions.ts';
import type { JournalName } from './catalog-view.ts';
import type { LogStretch } from './cut.ts';

// Among backups, manifests and SSTables have the keys that they have in a store. docs/backups.md has the rest.

const BACKUP: Format = { magic: 'EBBB', version: 1 };

/** Written last, so a backup exists only once it is whole. Its time is at or after all that it holds. */
export interface BackupRecord {
  /** How many entries of each journal. */
  readonly entries: Readonly<Record<JournalName, number>>;
  readonly shards: readonly { readonly shardId: string; readonly manifest: number }[];
  /** Those of one log are in order, with no gap. */
  readonly pieces: readonly LogStretch[];
}

export function backupsOf(objects: ObjectStore, runtime: Runtime): Versions<BackupRecord> {
  return new Versions(objects, runtime, 'backup/record/', BACKUP);
}

/** Apart from where a server looks, so that backups are no store even if their label is lost. */
export function savedJournalName(name: JournalName): string {
  return `backup/${name}`;
}

export function savedEntriesOf(objects: ObjectStore, runtime: Runtime, name: JournalName): Versions<unknown> {
  return entriesOf(objects, runtime, savedJournalName(name));
}

/** A piece is many slots in the format of one, so it is the same whichever kind of store its log was in. */
export function pieceKey({ log, from, to }: LogStretch): string {
  return `${piecePrefix(log)}${from}-${to}`;
}

export async function listPieces(objects: ObjectStore, log: string): Promise<LogStretch[]> {
  return (await objects.list(piecePrefix(log))).map(({ key }) => {
    const [from, to] = key.slice(piecePrefix(log).length).split('-').map(Number);
    return { log, from, to };
  });
}

export async function readPiece(objects: ObjectStore, piece: LogStretch): Promise<readonly Section[]> {
  const key = pieceKey(piece);
  const bytes = await objects.get(key);
  if (bytes === undefined) throw missing(key);
  return decodeIntactSlot(piece.log, { key, slot: piece.from, bytes }).sections;
}

function piecePrefix(log: string): string {
  return `backup/log/${log}/`;
}
