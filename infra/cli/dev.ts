import { join } from 'node:path';
import { hostAndPort, isLoopback } from '../process/addresses.ts';
import { type Database, type DatabaseOptions, startDatabase } from '../process/database.ts';
import { createLog } from '../process/log.ts';
import { OperatorError } from '../process/operator-error.ts';
import { devFilePath, writeDevFile } from './dev-file.ts';

export interface DevSettings
  extends Pick<DatabaseOptions, 'host' | 'passwordlessHost' | 'httpPort' | 'cqlPort' | 'cqlAuthPort'> {
  readonly data: string;
  readonly store?: string;
  readonly shards: number;
  readonly diskCacheMib: number;
  readonly datacenter: string;
}

const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;
/** npm passes on a Ctrl-C that the terminal has already sent, so a repeat this soon is the same request. */
const SIGNAL_ECHO_MS = 1000;

/** Runs the database until a signal stops it, or another process takes its store. */
export async function runDev({ data, store = join(data, 'store'), ...settings }: DevSettings): Promise<never> {
  const log = createLog(process.stderr);
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'Stopping after an unexpected error. Acknowledged writes are in the store.');
    process.exit(1);
  });
  // A closed pipe, as after `ebbdb dev | head`, is no reason to stop a database.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const onError = (err: unknown): void => log.error({ err }, 'Unexpected error');
  const announce = ({ url, token, adminToken, cqlPort, cqlAuthPort }: Database): Promise<void> =>
    writeDevFile(data, { url, token, adminToken, pid: process.pid, cqlPort, cqlAuthPort });
  const database = await startDatabase({ ...settings, dataFolder: data, store, announce, onError });
  // Until here a signal ends the process at once: there is nothing to flush.
  const stopRequested = stopSignal();
  console.log(banner(database, settings.host, data, store));

  const superseded = await Promise.race([stopRequested.then(() => false), database.superseded.then(() => true)]);
  if (superseded) {
    await database.close().catch(onError);
    throw new OperatorError(
      `Another process took over ${store}, so this one has stopped. Run one at a time on a store.`,
    );
  }
  await database.close().catch((cause) => {
    onError(cause);
    throw new OperatorError('Stopped without a full flush. The next start recovers every acknowledged write.', {
      cause,
    });
  });
  console.log('EbbDB has stopped.');
  process.exit(0);
}

/** Resolves at the first signal. A later one ends the process at once, which loses nothing that was acknowledged. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    let firstAtMs: number | undefined;
    for (const signal of STOP_SIGNALS) {
      process.on(signal, () => {
        firstAtMs ??= performance.now();
        if (performance.now() - firstAtMs > SIGNAL_ECHO_MS) process.exit(1);
        resolve();
      });
    }
  });
}

function banner(database: Database, host: string, data: string, store: string): string {
  const exposure = isLoopback(database.passwordlessHost) ? '' : ', OPEN TO OTHER MACHINES';
  return [
    `EbbDB is ready, after ${Math.round(performance.now())} ms.`,
    `  HTTP    ${database.url}`,
    `  CQL     ${hostAndPort(database.passwordlessHost, database.cqlPort)} (no password${exposure})`,
    `  CQL     ${hostAndPort(host, database.cqlAuthPort)} (user "token", with a token as the password)`,
    `  Store   ${store}`,
    `  Tokens  ${devFilePath(data)}`,
  ].join('\n');
}
