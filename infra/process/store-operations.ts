import { withCatalogReader } from '../../control-plane/backup/catalog-reader.ts';
import { amendRestoredCatalog } from '../../control-plane/backup/restored-catalog.ts';
import { backUp } from '../../storage/backup/backup.ts';
import { restore } from '../../storage/backup/restore.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import type { Storage } from '../../storage/store/open-store.ts';
import type { Stamp } from '../../storage/store/versions.ts';
import { type Verdict, verify } from '../../storage/verify/verify.ts';

// These work on a store directly, with no server. The caller closes the stores.

export function verifyStore(storage: Storage, runtime: Runtime): Promise<Verdict> {
  return withCatalogReader(storage.objects, runtime, (readCatalog) => verify(storage, runtime, readCatalog));
}

export function backUpStore(source: Storage, openTarget: () => Promise<ObjectStore>, runtime: Runtime): Promise<Stamp> {
  return withCatalogReader(source.objects, runtime, (readCatalog) =>
    backUp({ source, openTarget, runtime, readCatalog }),
  );
}

export function restoreStore(
  source: ObjectStore,
  openTarget: () => Promise<Storage>,
  runtime: Runtime,
  backupNumber?: number,
): Promise<Stamp> {
  const amendCatalog = (target: ObjectStore, timeMs: number, logId: string): Promise<void> =>
    amendRestoredCatalog(target, runtime, timeMs, logId);
  return restore({ source, openTarget, runtime, backupNumber, amendCatalog });
}
