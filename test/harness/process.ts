import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type DevFile, readDevFile } from '../../infra/cli/dev-file.ts';
import { type HttpClient, httpClient } from './http-client.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const FREE_PORTS = ['--http-port', '0', '--cql-port', '0', '--cql-auth-port', '0'];

export interface CommandOptions {
  /** Added to this process's variables, less any that configure EbbDB. */
  readonly env?: Record<string, string>;
  /** A command that executes the rest in its own place, such as `taskset -c 0`. */
  readonly wrapper?: readonly string[];
  readonly nodeArgs?: readonly string[];
}

export interface ProcessOptions extends CommandOptions {
  readonly dataDir: string;
  readonly store?: string;
  readonly shards?: number;
  /** They come last, so they can name ports. */
  readonly args?: readonly string[];
}

export interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface RunningCommand {
  /** Standard output and error so far. */
  output(): string;
  readonly exited: Promise<Exit>;
  stop(signal?: NodeJS.Signals): Promise<Exit>;
}

export interface TestProcess extends RunningCommand, DevFile, HttpClient {}

/** Runs the built `ebbdb dev` on free ports. Rejects, with its output, if it ends before it is ready. */
export async function startProcess(options: ProcessOptions): Promise<TestProcess> {
  const { dataDir, store, shards = 1, args = [] } = options;
  const settings = ['--data', dataDir, '--shards', String(shards), ...(store === undefined ? [] : ['--store', store])];
  const command = await new Promise<RunningCommand>((resolve, reject) => {
    const started = spawnCommand(['dev', ...settings, ...FREE_PORTS, ...args], options, (output) => {
      if (output.includes('EbbDB is ready')) resolve(started);
    });
    started.exited.then(({ code }) => reject(new Error(`ebbdb dev ended with ${code}: ${started.output()}`)), reject);
  });
  const dev = await readDevFile(dataDir);
  return { ...command, ...dev, ...httpClient(dev.url, dev.token) };
}

/** Runs the built command to its end. */
export async function runCommand(args: string[], options: CommandOptions = {}): Promise<Exit & { output: string }> {
  const command = spawnCommand(args, options);
  return { ...(await command.exited), output: command.output() };
}

function spawnCommand(args: string[], options: CommandOptions, onOutput?: (output: string) => void): RunningCommand {
  const [program, ...rest] = [...(options.wrapper ?? []), process.execPath, ...(options.nodeArgs ?? []), CLI, ...args];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('EBBDB_'));
  const env = { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: 'true', ...options.env };
  const child = spawn(program, rest, { env, stdio: ['ignore', 'pipe', 'pipe'] });

  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      onOutput?.(output);
    });
  }

  const abandon = (): boolean => child.kill('SIGKILL');
  process.once('exit', abandon);
  const exited = new Promise<Exit>((resolve, reject) => {
    child.once('error', reject).once('close', (code, signal) => {
      process.off('exit', abandon);
      resolve({ code, signal });
    });
  });

  return {
    output: () => output,
    exited,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
