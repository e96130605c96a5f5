import { decodeEnvelope, encodeEnvelope, type Format } from '../store/envelope.ts';
import { StorageError } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';

const LABEL: Format = { magic: 'EBBK', version: 1 };
const BACKUP_LABEL = 'backup/label';
const RESTORE_BEGUN = 'restore/begun';
const RESTORE_DONE = 'restore/done';

/** What may be in a store before its first entry: traces of the store's own check, and a rival's first entry. */
const EARLY_KEYS = /^(check|staging|catalog)\//;
const INSPECTED_KEYS = 100;

interface BackupLabel {
  /** The store whose backups these are. */
  readonly storeId: string;
}

export interface RestoreLabel {
  /** A restored store is a new one, and its backups never go among those of the original. */
  readonly storeId: string;
  readonly backupNumber: number;
  readonly backupNonce: string;
}

/** What a folder or prefix holds. */
export type Contents =
  | { readonly kind: 'nothing' }
  | { readonly kind: 'store'; readonly restore: RestoreLabel | undefined }
  | { readonly kind: 'backups'; readonly storeId: string }
  | { readonly kind: 'partial_restore'; readonly restore: RestoreLabel }
  | { readonly kind: 'other'; readonly key: string };

export async function contentsOf(objects: ObjectStore): Promise<Contents> {
  // Labels are written first and read last, so that a restore under way is never seen without its own.
  const hasCatalog = (await objects.list('catalog/', 1)).length > 0;
  const [backup, restore] = await Promise.all([
    readLabel<BackupLabel>(objects, BACKUP_LABEL),
    readLabel<RestoreLabel>(objects, RESTORE_BEGUN),
  ]);
  if (restore !== undefined && (await objects.get(RESTORE_DONE)) === undefined) {
    return { kind: 'partial_restore', restore };
  }
  if (hasCatalog) return { kind: 'store', restore };
  if (backup !== undefined) return { kind: 'backups', storeId: backup.storeId };
  const stranger = (await objects.list('', INSPECTED_KEYS)).find(({ key }) => !EARLY_KEYS.test(key));
  return stranger === undefined ? { kind: 'nothing' } : { kind: 'other', key: stranger.key };
}

/** The refusal of a place, which begins a sentence, for what it holds. */
export function unsuitable(place: string, contents: Contents, advice: string): StorageError {
  return new StorageError('unusable_store', `${place} holds ${describe(contents)}. ${advice}`);
}

export function labelBackups(objects: ObjectStore, label: BackupLabel): Promise<void> {
  return writeLabel(objects, BACKUP_LABEL, label);
}

export function beginRestore(objects: ObjectStore, label: RestoreLabel): Promise<void> {
  return writeLabel(objects, RESTORE_BEGUN, label);
}

export async function finishRestore(objects: ObjectStore): Promise<void> {
  await objects.create(RESTORE_DONE, new Uint8Array(0));
}

function describe(contents: Contents): string {
  switch (contents.kind) {
    case 'nothing':
      return 'nothing';
    case 'store':
      return 'a working store';
    case 'backups':
      return 'backups, from which "ebbdb restore" makes a working store';
    case 'partial_restore':
      return `an unfinished restore of backup ${contents.restore.backupNumber}, which the same "ebbdb restore" resumes`;
    case 'other':
      return `${JSON.stringify(contents.key)}, but no EbbDB catalog`;
  }
}

async function readLabel<Label>(objects: ObjectStore, key: string): Promise<Label | undefined> {
  const bytes = await objects.get(key);
  return bytes && decodeEnvelope<Label>(LABEL, key, bytes);
}

async function writeLabel(objects: ObjectStore, key: string, label: BackupLabel | RestoreLabel): Promise<void> {
  if ((await objects.create(key, encodeEnvelope(LABEL, label))) === 'mine') return;
  throw new StorageError('unusable_store', 'Another command has just begun to fill that place. Choose another.');
}
