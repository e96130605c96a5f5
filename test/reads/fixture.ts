import { expect, onTestFinished } from 'vitest';
import { type CqlReply, startTestDatabase, type TestDatabase, type TestDatabaseOptions } from '../harness/database.ts';

/** A database with the keyspace `shop` and some schema, which is closed when the test ends. */
export async function openShop(schema: readonly string[], options: TestDatabaseOptions = {}): Promise<TestDatabase> {
  const database = await startTestDatabase({ shards: 4, ...options });
  onTestFinished(async () => {
    await database.close();
    expect(database.errors).toEqual([]);
  });
  await database.query("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  for (const statement of schema) await database.query(statement);
  return database;
}

export async function runAll(database: TestDatabase, statements: readonly string[]): Promise<void> {
  await database.query(`BEGIN UNLOGGED BATCH ${statements.join('; ')}; APPLY BATCH`);
}

export async function pagesOf(database: TestDatabase, cql: string, pageSize: number): Promise<CqlReply['rows'][]> {
  const pages: CqlReply['rows'][] = [];
  let pageState: string | null = null;
  do {
    const reply: CqlReply = await database.query(cql, [], { pageSize, pageState });
    pages.push(reply.rows);
    pageState = reply.pageState;
  } while (pageState !== null);
  return pages;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
