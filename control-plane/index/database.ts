import { closeSync, openSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { getTableColumns, sql } from 'drizzle-orm';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { getTableConfig, type SQLiteTable } from 'drizzle-orm/sqlite-core';

/** Beside this file in the source, and beside the bundle in dist. */
const MIGRATIONS = fileURLToPath(new URL('migrations', import.meta.url));

export type IndexDatabase = BetterSQLite3Database & { $client: Sqlite.Database };

/**
 * An empty index at `path`. Whatever was there is discarded unread: checking a file for damage, age and origin would
 * cost as much as filling a new one from a snapshot. For the same reason nothing is synced.
 */
export function createIndex(path: string): IndexDatabase {
  for (const suffix of ['', '-journal', '-wal', '-shm']) rmSync(`${path}${suffix}`, { force: true });
  closeSync(openSync(path, 'wx', 0o600));
  return migrated(new Sqlite(path));
}

/** For a command that only visits a store, and should leave none of its keys on a disk. */
export function createMemoryIndex(): IndexDatabase {
  return migrated(new Sqlite(':memory:'));
}

function migrated(client: Sqlite.Database): IndexDatabase {
  client.pragma('journal_mode = MEMORY');
  client.pragma('synchronous = OFF');
  const database = drizzle(client);
  migrate(database, { migrationsFolder: MIGRATIONS });
  return database;
}

/** A prepared statement that inserts a row, or replaces the one with its primary key. */
export function prepareUpsert(database: IndexDatabase, table: SQLiteTable): (row: Record<string, unknown>) => void {
  const { columns, primaryKeys } = getTableConfig(table);
  const names = Object.keys(getTableColumns(table));
  const statement = database
    .insert(table)
    .values(Object.fromEntries(names.map((name) => [name, sql.placeholder(name)])))
    .onConflictDoUpdate({
      target: primaryKeys[0]?.columns ?? columns.filter((column) => column.primary),
      set: Object.fromEntries(names.map((name) => [name, sql`excluded.${sql.identifier(name)}`])),
    })
    .prepare();
  return (row) => statement.run(row);
}
