import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ComputeNode } from '../../compute/node/compute-node.ts';
import { DEVELOPMENT_TENANT, type DevelopmentTokens } from '../../control-plane/catalog/development.ts';
import { OWNER_ROLE } from '../../control-plane/contract.ts';
import { LocalControlPlane } from '../../control-plane/local-control-plane.ts';
import { TokenVerifier } from '../../gateway/auth/token-verifier.ts';
import { StatementCoordinator } from '../../gateway/coordinator/coordinator.ts';
import { createHttpApp } from '../../gateway/http/app.ts';
import { listenNative } from '../../gateway/native/listener.ts';
import { TraceStore } from '../../gateway/native/traces.ts';
import manifest from '../../package.json' with { type: 'json' };
import type { Tuning } from '../../storage/engine/resources.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { openStore, type Storage } from '../../storage/store/open-store.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import { defaultPasswordlessHost, hostAndPort, reachable } from './addresses.ts';
import { listenHttp } from './http-server.ts';
import { bindFailure, startFailure } from './start-failures.ts';
import { systemRuntime } from './system-runtime.ts';

export interface DatabaseOptions {
  /** Holds only what can be rebuilt from the store. */
  readonly dataFolder: string;
  /** A folder, `s3://bucket/prefix`, or a store that is open already. The database closes it. */
  readonly store: string | Storage;
  readonly runtime?: Runtime;
  readonly tuning?: Tuning;
  /** How much of a bucket may be kept in the data folder. Without it, none. */
  readonly diskCacheMib?: number;
  /** Where the ports that ask for a token listen. */
  readonly host: string;
  /** Where the CQL port with no password listens. It follows `host` only while that is loopback. */
  readonly passwordlessHost?: string;
  /** For each port, 0 picks a free one. */
  readonly httpPort: number;
  readonly cqlPort: number;
  readonly cqlAuthPort: number;
  /** Of a new keyspace. */
  readonly shards: number;
  readonly datacenter: string;
  /** Runs before the first HTTP reply, so whoever has seen /healthz answer can rely on what it did. */
  readonly announce?: (database: Database) => Promise<void>;
  /** Told of bugs and of failures of the store, never of a client's mistakes. */
  readonly onError: (error: unknown) => void;
}

export interface Database extends DevelopmentTokens {
  readonly url: string;
  readonly passwordlessHost: string;
  readonly cqlPort: number;
  readonly cqlAuthPort: number;
  /** Resolves when another process turns out to have taken the store. All that is left to do is `close`. */
  readonly superseded: Promise<void>;
  /** Answers the requests under way, flushes, and releases the shards and the ports. */
  close(): Promise<void>;
}

/** What has been started, in the order of stopping: the doors together, then the parts behind them. */
class Running {
  readonly doors: { close(): Promise<void> }[] = [];
  readonly parts: { close(): Promise<void> | void }[] = [];

  /** Closes everything whatever fails, and returns the failures. */
  async close(): Promise<unknown[]> {
    const outcomes = await Promise.allSettled(this.doors.splice(0).map((door) => door.close()));
    for (const part of this.parts.splice(0).reverse()) {
      outcomes.push(...(await Promise.allSettled([part.close()])));
    }
    return outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  }
}

/** Runs a gateway, a node and the control plane in this process, on a development store. */
export async function startDatabase(options: DatabaseOptions): Promise<Database> {
  const running = new Running();
  try {
    return await assemble(options, running);
  } catch (error) {
    for (const failure of await running.close()) options.onError(failure);
    throw startFailure(error);
  }
}

async function assemble(options: DatabaseOptions, running: Running): Promise<Database> {
  const { dataFolder, store, runtime = systemRuntime, tuning, host, shards, datacenter, onError } = options;
  const { passwordlessHost = defaultPasswordlessHost(host) } = options;

  const http = await listenHttp(host, options.httpPort, onError).catch(bindFailure('--http-port', '--host'));
  running.doors.push(http);

  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  const { diskCacheMib } = options;
  const cache = diskCacheMib ? { path: join(dataFolder, 'cache'), capacityBytes: diskCacheMib * 2 ** 20 } : undefined;
  const storage = typeof store === 'string' ? await openStore(store, runtime, cache) : store;
  running.parts.push(storage);
  const nodeId = uniqueId(runtime);
  const indexPath = join(dataFolder, 'control-plane.sqlite');
  const controlPlane = await LocalControlPlane.open({ storage, runtime, indexPath, nodeId, shards, onError });
  running.parts.push(controlPlane);
  const compute = new ComputeNode({ id: nodeId, storage, runtime, tuning, catalog: controlPlane, onError });
  running.parts.push(compute);

  const traces = new TraceStore();
  const coordinator = new StatementCoordinator({ controlPlane, compute, environment: runtime, datacenter, traces });
  const verifier = new TokenVerifier(controlPlane, runtime);
  const services = { coordinator, authenticator: verifier, runtime, traces, onError };
  const anonymous = { tenant: DEVELOPMENT_TENANT, role: OWNER_ROLE };
  const cql = await listenNative({ ...services, anonymous, host: passwordlessHost, port: options.cqlPort }).catch(
    bindFailure('--cql-port', '--passwordless-host'),
  );
  running.doors.push(cql);
  const cqlAuth = await listenNative({ ...services, anonymous: null, host, port: options.cqlAuthPort }).catch(
    bindFailure('--cql-auth-port', '--host'),
  );
  running.doors.push(cqlAuth);

  // Only with every port in hand: joining stops the process that has the store now.
  await controlPlane.join((keyspace, place) => void compute.takeOver(keyspace, place));
  const tokens = await controlPlane.developmentTokens();
  const address = reachable(http.address);
  const database = {
    ...tokens,
    url: `http://${hostAndPort(address, http.port)}`,
    passwordlessHost,
    cqlPort: cql.port,
    cqlAuthPort: cqlAuth.port,
    superseded: controlPlane.superseded,
    async close(): Promise<void> {
      const failures = await running.close();
      if (failures.length > 0) throw new Error('The database did not stop cleanly', { cause: failures[0] });
    },
  };
  await options.announce?.(database);

  const parts = { coordinator, verifier, controlPlane, compute, environment: runtime, onError };
  http.serve(createHttpApp({ ...parts, nativeAddress: { address, port: cqlAuth.port }, version: manifest.version }));
  return database;
}
