import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { checkUsersApplication } from './spring-users.ts';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'ebbdb', 'drivers');
const TIMEOUT_MS = 600_000;

function source(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

/** Gives the output. A failure's message holds it too. */
async function run(program: string, args: string[], cwd = CACHE): Promise<string> {
  mkdirSync(cwd, { recursive: true });
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, timeout: TIMEOUT_MS }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}

async function pythonProgram(name: string): Promise<string> {
  const bin = join(CACHE, 'python', 'bin');
  if (!existsSync(join(bin, 'pip'))) await run('python3', ['-m', 'venv', 'python']);
  await run(join(bin, 'pip'), ['install', '--quiet', '--requirement', source('python/requirements.txt')]);
  return join(bin, name);
}

/** Builds a copy of the project, and gives its `target` folder. */
async function maven(project: string, name: string, goal: string): Promise<string> {
  const copy = join(CACHE, name);
  cpSync(source(project), copy, { recursive: true, preserveTimestamps: true });
  await run('mvn', ['--quiet', '--batch-mode', goal], copy);
  return join(copy, 'target');
}

async function cqlsh(port: string): Promise<void> {
  const args = ['--file', source('cqlsh/session.cql'), '127.0.0.1', port];
  const output = await run(await pythonProgram('cqlsh'), args);
  for (const expected of [
    /CREATE TABLE shell\.events \(/,
    /False \| 1 \| 1 \|/,
    /26 rows exported/,
    /26 rows imported/,
    /copied_rows\s+-+\s+26\b/,
    /"at": \{"city": "Oslo", "zip": 150\}, "note": "山, \\+"东\\+"", "seen": "2026-01-02 00:00:00.000Z", "tags": \["a", "b"\]/,
    /Tracing session: [\s\S]*Request complete/,
  ]) {
    assert.match(output, expected);
  }
}

async function java(port: string): Promise<void> {
  const jars = join(await maven('java', 'java', 'dependency:copy-dependencies'), 'dependency', '*');
  const output = await run('java', ['--class-path', jars, source('java/Check.java'), port]);
  assert.doesNotMatch(output, /\b(WARN|ERROR) com\.datastax\.oss\.driver\.internal\.core\.(metadata|control|channel)/);
}

async function spring(port: string): Promise<void> {
  const target = await maven('../../examples/spring-users', 'spring-users', 'package');
  await checkUsersApplication(join(target, 'spring-users.jar'), port);
}

/** Each installs what it needs, uses the database at a port of 127.0.0.1, and throws if anything is amiss. */
export const CLIENTS: Record<string, (port: string) => Promise<unknown>> = {
  python: async (port) => run(await pythonProgram('python'), [source('python/check.py'), port]),
  node: (port) => run(process.execPath, ['--import', 'tsx', 'check.ts', port], source('node')),
  java,
  go: (port) => run('go', ['run', '.', port], source('go')),
  cqlsh,
  spring,
};
