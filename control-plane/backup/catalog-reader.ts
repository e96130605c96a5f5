import type { CatalogView, ReadCatalog } from '../../storage/backup/catalog-view.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { CATALOG_TABLES, type CatalogJournal } from '../catalog/rows.ts';
import { keyspaceRoots } from '../history/retention.ts';
import { createMemoryIndex, type IndexDatabase } from '../index/database.ts';
import { IndexedJournal } from '../index/indexed-journal.ts';
import { keyspaces, logs } from '../index/tables.ts';

/** Lets `work` follow a store's catalog without joining it. Nothing is read until it asks. */
export async function withCatalogReader<Result>(
  objects: ObjectStore,
  runtime: Runtime,
  work: (readCatalog: ReadCatalog) => Promise<Result>,
): Promise<Result> {
  const index = createMemoryIndex();
  let opening: Promise<CatalogJournal> | undefined;
  try {
    return await work(async () => {
      opening ??= IndexedJournal.open({ objects, runtime, index }, 'catalog', CATALOG_TABLES);
      const journal = await opening;
      await journal.refresh();
      return viewOf(index, journal.lastApplied);
    });
  } finally {
    index.$client.close();
  }
}

function viewOf(index: IndexDatabase, entryNumber: number): CatalogView {
  const made = index.select({ id: keyspaces.id }).from(keyspaces).all();
  const madeIds = new Set(made.map(({ id }) => id));
  const shards = keyspaceRoots(index).flatMap(({ tenant, keyspaceId, shardIds, horizonMs, droppedAtMs }) => {
    const isLive = madeIds.has(keyspaceId) && droppedAtMs === null;
    return shardIds.map((shardId) => ({ tenant, shardId, horizonMs, isLive }));
  });
  const logRows = index.select().from(logs).all();
  return { entryNumber, shards, logs: logRows.map(({ id, sealedAtMs }) => ({ id, sealed: sealedAtMs !== null })) };
}
