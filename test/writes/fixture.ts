import { Client, type ClientOptions } from 'cassandra-driver';
import { expect, onTestFinished } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { memoryStorage } from '../../storage/store/open-store.ts';
import { startTestDatabase, type TestDatabase } from '../harness/database.ts';
import { WatchedStore } from './watched-store.ts';

/** A database of four shards that is closed when the test ends, and must have logged no error. */
export async function openDatabase(store = new WatchedStore()): Promise<TestDatabase> {
  const database = await startTestDatabase({ shards: 4, store: () => memoryStorage(systemRuntime, store) });
  onTestFinished(async () => {
    await database.close();
    expect(database.errors).toEqual([]);
  });
  return database;
}

export async function createTable(database: TestDatabase, name: string, columns: string): Promise<void> {
  const replication = "{'class': 'SimpleStrategy', 'replication_factor': 1}";
  await database.query(`CREATE KEYSPACE IF NOT EXISTS ${name.split('.')[0]} WITH replication = ${replication}`);
  await database.query(`CREATE TABLE ${name} (${columns})`);
}

export async function connect(database: TestDatabase, options: ClientOptions = {}): Promise<Client> {
  const client = new Client({
    contactPoints: [`127.0.0.1:${database.cqlPort}`],
    localDataCenter: 'datacenter1',
    queryOptions: { prepare: true },
    isMetadataSyncEnabled: false,
    ...options,
  });
  await client.connect();
  onTestFinished(() => client.shutdown());
  return client;
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
