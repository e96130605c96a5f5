import { eq, isNull } from 'drizzle-orm';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { CATALOG_TABLES, type CatalogRows } from '../catalog/rows.ts';
import { horizonsAsOfMs } from '../history/retention.ts';
import { shedHistory } from '../history/shed.ts';
import { createMemoryIndex, type IndexDatabase } from '../index/database.ts';
import { IndexedJournal } from '../index/indexed-journal.ts';
import { branches, keyspaces, logs } from '../index/tables.ts';
import { USAGE_TABLES } from '../usage/meter.ts';

const RESTORING_NODE = 'restore';

/** Appends to the journals that a restore has copied what is different about the new store. */
export async function amendRestoredCatalog(
  objects: ObjectStore,
  runtime: Runtime,
  backupTimeMs: number,
  logId: string,
): Promise<void> {
  const index = createMemoryIndex();
  try {
    const place = { objects, runtime, index };
    const catalog = await IndexedJournal.open(place, 'catalog', CATALOG_TABLES, shedHistory);
    await catalog.commit(() => restoredRows(index, backupTimeMs, logId));
    // A backup has no snapshots. An entry brings one if it is due, which spares the first start a long read.
    const usage = await IndexedJournal.open(place, 'usage', USAGE_TABLES);
    await usage.commit(() => ({}));
  } finally {
    index.$client.close();
  }
}

function restoredRows(index: IndexDatabase, timeMs: number, logId: string): CatalogRows {
  const keyspaceRows = index.select().from(keyspaces).all();
  const unfinished = index.select().from(branches).where(eq(branches.state, 'filling')).all();
  const unsealed = index.select().from(logs).where(isNull(logs.sealedAtMs)).all();
  return {
    keyspaces: keyspaceRows.map((row) => ({ ...row, keptFromMs: Math.max(row.keptFromMs, timeMs) })),
    horizons: [{ id: 0, asOfMs: Math.max(horizonsAsOfMs(index), timeMs) }],
    branches: unfinished.map((row) => ({ ...row, state: 'abandoned' })),
    // The original's owners cannot reach this store. The new log is sealed before any manifest names it.
    logs: [...unsealed, { id: logId, nodeId: RESTORING_NODE }].map((row) => ({ ...row, sealedAtMs: timeMs })),
  };
}
