import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { Horizons } from '../../control-plane/history/horizons.ts';
import type { KeyspaceReply } from '../../gateway/http/routes/history.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import type { ObjectStore } from '../../storage/store/object-store.ts';
import { memoryStorage } from '../../storage/store/open-store.ts';
import { startTestDatabase, type TestDatabase, type TestDatabaseOptions } from '../harness/database.ts';
import type { JumpingRuntime } from '../harness/jumping-runtime.ts';

export const DAY_MS = 86_400_000;

/** A database, with what the tests of history ask of it. */
export class History {
  constructor(
    readonly database: TestDatabase,
    readonly clock: Runtime,
  ) {}

  static async start(options: TestDatabaseOptions = {}): Promise<History> {
    const database = await startTestDatabase(options);
    onTestFinished(() => database.close());
    return new History(database, options.runtime ?? systemRuntime);
  }

  /** Makes a keyspace, and runs statements in it. */
  async create(keyspace: string, ...statements: string[]): Promise<void> {
    const replication = "{'class': 'SimpleStrategy', 'replication_factor': 1}";
    await this.database.query(`CREATE KEYSPACE ${keyspace} WITH replication = ${replication}`);
    await this.run(keyspace, ...statements);
  }

  async run(keyspace: string, ...statements: string[]): Promise<void> {
    for (const cql of statements) await this.database.query(cql, [], { keyspace });
  }

  async rows(keyspace: string, cql: string): Promise<Record<string, unknown>[]> {
    return (await this.database.query(cql, [], { keyspace, pageSize: 0 })).rows;
  }

  /** The values of an int column `k`, in order. */
  async keys(keyspace: string, table = 't'): Promise<number[]> {
    return (await this.rows(keyspace, `SELECT k FROM ${table}`)).map(({ k }) => k as number).sort((a, b) => a - b);
  }

  async insert(keyspace: string, keys: readonly number[], table = 't'): Promise<void> {
    await Promise.all(keys.map((k) => this.run(keyspace, `INSERT INTO ${table} (k) VALUES (${k})`)));
  }

  /** A time that is after all that was answered so far, and before the next request. */
  async moment(): Promise<string> {
    const atMs = this.clock.wallMs();
    while (this.clock.wallMs() === atMs) await setTimeout(1);
    return new Date(atMs).toISOString();
  }

  branch(source: string, name: string, at?: string): Promise<KeyspaceReply> {
    return this.database.request('POST', `/v1/keyspaces/${source}/branches`, { name, at });
  }

  settings(keyspace: string, change?: object): Promise<KeyspaceReply> {
    return this.database.request(change === undefined ? 'GET' : 'PATCH', `/v1/keyspaces/${keyspace}`, change);
  }

  async keyspaces(): Promise<string[]> {
    const { shards } = await this.database.request<{ shards: { keyspace: string }[] }>('GET', '/v1/status');
    return [...new Set(shards.map(({ keyspace }) => keyspace))].sort();
  }
}

export const TABLE = 'CREATE TABLE t (k int PRIMARY KEY, v text)';

export function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

export function expectRefusal(work: Promise<unknown>, status: number, message: RegExp): Promise<void> {
  return expect(work).rejects.toMatchObject({ status, message: expect.stringMatching(message) });
}

export function startOn(objects: ObjectStore, runtime: Runtime, shards = 1): Promise<History> {
  return History.start({ shards, runtime, store: () => memoryStorage(runtime, objects) });
}

/** Lets time pass, and waits for the pass of garbage collection that this sets off. */
export async function collect(runtime: JumpingRuntime, spanMs: number): Promise<void> {
  const passes = vi.spyOn(Horizons.prototype, 'forget');
  runtime.jump(spanMs);
  await vi.waitFor(() => expect(passes).toHaveResolved(), { timeout: 10_000, interval: 5 });
  passes.mockRestore();
}
