import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DatabaseOptions, startDatabase } from '../../infra/process/database.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { DEFAULT_TUNING, type Tuning } from '../../storage/engine/resources.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { memoryStorage, type Storage } from '../../storage/store/open-store.ts';
import { type HttpClient, httpClient } from './http-client.ts';
import { type StoreKind, testStoreUrl } from './stores.ts';

export { type CqlReply, HttpFailure } from './http-client.ts';

export interface TestDatabaseOptions {
  readonly shards?: number;
  /** A function is called at each start. */
  readonly store?: StoreKind | (() => Storage);
  readonly runtime?: Runtime;
  /** Laid over the defaults, for tiny blocks and memtables. */
  readonly tuning?: Partial<Tuning>;
}

export interface TestDatabase extends HttpClient {
  readonly url: string;
  readonly token: string;
  readonly adminToken: string;
  readonly cqlPort: number;
  readonly cqlAuthPort: number;
  /** What the server would have logged as unexpected. */
  readonly errors: unknown[];
  /** Stops cleanly, deletes everything but the store, and starts again on the same ports. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** A whole database in this process, on free ports. */
export async function startTestDatabase(options: TestDatabaseOptions = {}): Promise<TestDatabase> {
  const { shards = 1, store = 'memory', runtime = systemRuntime } = options;
  const folder = await mkdtemp(join(tmpdir(), 'ebbdb-test-'));
  const dataFolder = join(folder, 'data');
  const openStore = typeof store === 'function' ? store : await storeOfKind(store, folder, runtime);
  const errors: unknown[] = [];
  const tuning = { ...DEFAULT_TUNING, ...options.tuning };
  const settings = {
    dataFolder,
    runtime,
    tuning,
    shards,
    diskCacheMib: 16,
    host: '127.0.0.1',
    datacenter: 'datacenter1',
  };
  const start = (ports: Pick<DatabaseOptions, 'httpPort' | 'cqlPort' | 'cqlAuthPort'>) =>
    startDatabase({ ...settings, ...ports, store: openStore(), onError: (error) => errors.push(error) });

  let database = await start({ httpPort: 0, cqlPort: 0, cqlAuthPort: 0 });
  const { url, token, adminToken, cqlPort, cqlAuthPort } = database;
  return {
    ...httpClient(url, token),
    url,
    token,
    adminToken,
    cqlPort,
    cqlAuthPort,
    errors,
    async restart() {
      await database.close();
      await rm(dataFolder, { recursive: true });
      database = await start({ httpPort: Number(new URL(url).port), cqlPort, cqlAuthPort });
    },
    async close() {
      await database.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function storeOfKind(kind: StoreKind, folder: string, runtime: Runtime): Promise<() => string | Storage> {
  if (kind === 'memory') {
    const objects = new MemoryStore();
    return () => memoryStorage(runtime, objects);
  }
  const url = await testStoreUrl(kind, folder);
  return () => url;
}
