import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { PlacedKeyspace } from '../../compute/contract.ts';
import { LocalControlPlane } from '../../control-plane/local-control-plane.ts';
import { planSchemaChange } from '../../cql/schema/change.ts';
import { parse } from '../../cql/syntax/parser.ts';
import type { SchemaStatement } from '../../cql/syntax/schema-ast.ts';
import { TenantSchema } from '../../gateway/coordinator/tenant-schema.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { StorageError } from '../../storage/store/errors.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import type { Creation } from '../../storage/store/object-store.ts';
import { memoryStorage, type Storage } from '../../storage/store/open-store.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';

export const REPLICATION = "WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";

/** Counts reads, and can fail the next write before or after it takes effect. */
export class WatchedStore extends MemoryStore {
  reads = 0;
  failNextCreate: 'before' | 'after' | null = null;

  override async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const failure = this.failNextCreate;
    this.failNextCreate = null;
    if (failure === null) return super.create(key, bytes);
    if (failure === 'after') await super.create(key, bytes);
    throw new StorageError('outcome_unknown', 'The reply was lost');
  }

  override get(key: string): Promise<Uint8Array | undefined> {
    this.reads++;
    return super.get(key);
  }
}

/** Time that moves only when told to. */
export class ManualRuntime implements Runtime {
  readonly timers = new Set<{ dueMs: number; task: () => void }>();
  readonly soon = systemRuntime.soon;
  readonly fillRandom = systemRuntime.fillRandom;
  private nowMs = Date.UTC(2030, 0, 15, 12);

  wallMs(): number {
    return this.nowMs;
  }

  monotonicMs(): number {
    return this.nowMs;
  }

  after(delayMs: number, task: () => void): () => void {
    const timer = { dueMs: this.nowMs + delayMs, task };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  async advance(ms: number): Promise<void> {
    this.nowMs += ms;
    for (const timer of [...this.timers]) if (timer.dueMs <= this.nowMs && this.timers.delete(timer)) timer.task();
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** A store, and any number of control planes on it. */
export class Site<Clock extends Runtime = Runtime> {
  readonly objects = new WatchedStore();
  readonly storage: Storage;
  readonly folder = mkdtempSync(join(tmpdir(), 'ebbdb-test-'));
  readonly errors: unknown[] = [];
  readonly onError = (error: unknown): void => void this.errors.push(error);

  constructor(readonly runtime: Clock) {
    this.storage = memoryStorage(runtime, this.objects);
    onTestFinished(() => rmSync(this.folder, { recursive: true }));
  }

  open(indexName = uniqueId(systemRuntime)): Promise<LocalControlPlane> {
    const { storage, runtime, onError } = this;
    const indexPath = join(this.folder, indexName);
    return LocalControlPlane.open({ storage, runtime, indexPath, nodeId: uniqueId(runtime), shards: 3, onError });
  }
}

/** Commits a statement that creates or changes a keyspace of tenant `dev`. */
export function change(plane: LocalControlPlane, cql: string): Promise<PlacedKeyspace> {
  const catalog = plane.tenant('dev');
  if (catalog === undefined) throw new Error('There is no tenant dev');
  const context = { schema: new TenantSchema('dev', catalog), keyspace: null };
  const { keyspace } = planSchemaChange(parse(cql) as SchemaStatement, context, systemRuntime);
  if (keyspace === null) throw new Error(`${cql} changes nothing`);
  return plane.putKeyspace('dev', catalog.keyspace(keyspace.name), keyspace);
}
