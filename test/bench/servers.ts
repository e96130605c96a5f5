import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { startProcess } from '../harness/process.ts';
import { httpDoor } from './client/http-door.ts';
import type { Door } from './client/load.ts';
import { nativeDoor } from './client/native-door.ts';

const PEER = fileURLToPath(new URL('../peer/cassandra', import.meta.url));

export interface Server {
  readonly pid: number;
  /** For the schema, loading and audits. */
  readonly setupDoor: Door;
  readonly measuredDoor: Door;
  readonly warmUpSeconds: number;
  flushAndCompact(): Promise<void>;
  stop(): Promise<void>;
}

export interface ServerSettings {
  /** Empty, and removed afterwards. */
  readonly dataDir: string;
  readonly core: string;
  readonly cassandraPort: number;
  readonly nodeArgs: readonly string[];
}

export const SERVERS = {
  ebbdb: (settings: ServerSettings) => startEbbdb(settings, 'native'),
  'ebbdb-http': (settings: ServerSettings) => startEbbdb(settings, 'http'),
  cassandra: (settings: ServerSettings) => startCassandra(settings, 'periodic'),
  'cassandra-durable': (settings: ServerSettings) => startCassandra(settings, 'batch'),
};

export type ServerName = keyof typeof SERVERS;

async function startEbbdb({ dataDir, core, nodeArgs }: ServerSettings, door: 'native' | 'http'): Promise<Server> {
  const server = await startProcess({ dataDir, nodeArgs, wrapper: ['taskset', '-c', core] });
  return {
    pid: server.pid,
    setupDoor: nativeDoor(server.cqlPort),
    measuredDoor: door === 'http' ? httpDoor(server.url, server.token) : nativeDoor(server.cqlPort),
    warmUpSeconds: 4,
    async flushAndCompact(): Promise<void> {
      await server.flush('bench');
      await server.compact('bench');
    },
    async stop(): Promise<void> {
      const { code } = await server.stop();
      if (code !== 0 || nodeArgs.length > 0) console.error(server.output());
    },
  };
}

async function startCassandra(settings: ServerSettings, commitLog: 'periodic' | 'batch'): Promise<Server> {
  const env = {
    ...process.env,
    CASSANDRA_PORT: String(settings.cassandraPort),
    CASSANDRA_DIR: settings.dataDir,
    CASSANDRA_CPUS: settings.core,
  };
  const peer = (...args: string[]): string => execFileSync(PEER, args, { env, encoding: 'utf8' });
  const stop = (): string => peer('stop');
  process.prependOnceListener('exit', stop);
  const door = nativeDoor(settings.cassandraPort);
  return {
    pid: Number(peer('start', commitLog)),
    setupDoor: door,
    measuredDoor: door,
    warmUpSeconds: 20,
    async flushAndCompact(): Promise<void> {
      peer('nodetool', 'flush', 'bench');
      peer('nodetool', 'compact', 'bench');
    },
    async stop(): Promise<void> {
      process.off('exit', stop);
      stop();
    },
  };
}
