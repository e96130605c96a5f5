import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { defaultPasswordlessHost } from '../../infra/process/addresses.ts';
import { createLog } from '../../infra/process/log.ts';
import { type ProcessOptions, runCommand, startProcess, type TestProcess } from '../harness/process.ts';

const FREE_PORTS = { EBBDB_HTTP_PORT: '0', EBBDB_CQL_PORT: '0', EBBDB_CQL_AUTH_PORT: '0' };

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'ebbdb-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function start(options: ProcessOptions): Promise<TestProcess> {
  const server = await startProcess(options);
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  return server;
}

async function createShop(server: TestProcess): Promise<void> {
  await server.query("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  await server.query('CREATE TABLE shop.items (k int PRIMARY KEY)');
  await server.query('INSERT INTO shop.items (k) VALUES (1)');
}

async function expectRefusal(args: string[], message: RegExp, env: Record<string, string> = {}): Promise<void> {
  const { code, output } = await runCommand(args, { env: { ...FREE_PORTS, ...env } });
  expect(output.trimEnd().split('\n')).toEqual([expect.stringMatching(message)]);
  expect(code).toBe(1);
}

describe('ebbdb dev', () => {
  it.each(['SIGTERM', 'SIGINT'] as const)('flushes on %s, and comes back with the same tokens', async (signal) => {
    const dataDir = newFolder();
    const first = await start({ dataDir });
    expect(statSync(join(dataDir, 'dev.json')).mode & 0o777).toBe(0o600);
    await createShop(first);
    expect(await first.stop(signal)).toEqual({ code: 0, signal: null });
    expect(first.output()).not.toContain(first.token);

    const second = await start({ dataDir, env: { EBBDB_DATACENTER: 'west' } });
    expect(second).toMatchObject({ token: first.token, adminToken: first.adminToken });
    const usage = await second.request<{ storedBytes: number }>('GET', '/v1/usage');
    expect(usage).toMatchObject({ writeUnits: 1 });
    expect(usage.storedBytes).toBeGreaterThan(0);
    expect((await second.query('SELECT * FROM shop.items')).rows).toEqual([{ k: 1 }]);
    expect((await second.query('SELECT data_center FROM system.local')).rows).toEqual([{ data_center: 'west' }]);
  });

  it('fails on a taken port without disturbing the process that has it', async () => {
    const dataDir = newFolder();
    const first = await start({ dataDir });
    await createShop(first);
    const taken = {
      'http-port': new URL(first.url).port,
      'cql-port': first.cqlPort,
      'cql-auth-port': first.cqlAuthPort,
    };
    for (const [flag, port] of Object.entries(taken)) {
      await expectRefusal(
        ['dev', '--data', dataDir, `--${flag}`, `${port}`],
        new RegExp(`:${port} is taken.*--${flag}`),
      );
    }
    await first.query('INSERT INTO shop.items (k) VALUES (2)');
    await first.query('ALTER TABLE shop.items ADD v int');
    expect(JSON.parse(readFileSync(join(dataDir, 'dev.json'), 'utf8'))).toMatchObject({ pid: first.pid });
  });

  it('stops when another process has taken its store', async () => {
    const dataDir = newFolder();
    const first = await start({ dataDir });
    await createShop(first);
    const second = await start({ dataDir });
    await expect(first.query('INSERT INTO shop.items (k) VALUES (2)')).rejects.toThrow();
    expect(await first.exited).toMatchObject({ code: 1 });
    expect(first.output()).toMatch(/Another process took over/);
    expect((await second.query('SELECT * FROM shop.items WHERE k = 1')).rows).toEqual([{ k: 1 }]);
  });

  it('keeps the port with no password on loopback, whatever --host opens', () => {
    for (const host of ['0.0.0.0', '::', '192.0.2.1', '127.example.com']) {
      expect(defaultPasswordlessHost(host)).toBe('127.0.0.1');
    }
    expect(defaultPasswordlessHost('::1')).toBe('::1');
  });

  it('refuses bad settings in one line', async () => {
    const dev = ['dev', '--data', newFolder()];
    await expectRefusal([...dev, '--shards', '0'], /from 1 to 256/);
    await expectRefusal(dev, /EBBDB_CQL_PORT.*from 0 to 65535/, { EBBDB_CQL_PORT: '9042x' });
    await expectRefusal(dev, /Give it a value/, { EBBDB_PASSWORDLESS_HOST: '' });
    await expectRefusal([...dev, '--store', 'gs://bucket'], /s3:\/\/bucket\/prefix/);
  });

  it("refuses a folder that is someone else's, or is a file", async () => {
    const folder = newFolder();
    const notes = join(folder, 'documents', 'notes.txt');
    mkdirSync(join(folder, 'documents'));
    writeFileSync(notes, 'mine');
    await expectRefusal(['dev', '--data', folder, '--store', join(folder, 'documents')], /notes.txt.*empty folder/);
    await expectRefusal(['dev', '--data', notes], /Give --data a folder/);
  });

  it('names a bucket that does not exist', async () => {
    const s3 = createServer((_request, response) => {
      response.writeHead(404).end('<Error><Code>NoSuchBucket</Code><Message>No such bucket</Message></Error>');
    });
    await once(s3.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void s3.close());
    await expectRefusal(['dev', '--data', newFolder(), '--store', 's3://typo/db'], /s3:\/\/typo\/db.*bucket/, {
      AWS_ENDPOINT_URL_S3: `http://127.0.0.1:${(s3.address() as AddressInfo).port}`,
      AWS_ACCESS_KEY_ID: 'test',
      AWS_SECRET_ACCESS_KEY: 'test',
    });
  });
});

it('has clients that find the server through dev.json', async () => {
  const dataDir = newFolder();
  await expectRefusal(['status', '--data', dataDir], /Start "ebbdb dev"/);
  const server = await start({ dataDir, shards: 2 });
  await createShop(server);
  const run = async (...args: string[]) => (await runCommand(args, { env: { EBBDB_DATA: dataDir } })).output;

  expect((await run('status')).match(/^shop /gm)).toHaveLength(2);
  expect(await run('flush')).toBe('Flushed shop\n');
  expect(await run('compact', 'shop')).toBe('Compacted shop\n');
  expect(await run('usage')).toMatch(/Write units +1\n/);
  expect(JSON.parse(await run('usage', '--json', '--url', server.url, '--token', server.token)).series).toHaveLength(1);
  expect(await run('branch', 'shop', 'copy')).toMatch(/^Made copy, which holds shop as of \d{4}/);
  expect((await server.query('SELECT * FROM copy.items')).rows).toEqual([{ k: 1 }]);
  await expectRefusal(['branch', 'shop', 'b', '--at', '2999-01-01T00:00:00Z', '--data', dataDir], /in the future/);
  await expectRefusal(['flush', 'absent', '--data', dataDir], /no keyspace "absent"/);
  await expectRefusal(['status', '--data', dataDir, '--url', server.url], /needs a token/);
});

it("logs an error's words and causes, and none of its other fields", () => {
  let line = '';
  const cause = Object.assign(new Error('denied'), { CanonicalRequest: 'x-amz-security-token:secret' });
  createLog({ write: (text) => (line += text) }).error({ err: new Error('failed', { cause }) }, 'Unexpected error');
  expect(JSON.parse(line).err).toMatchObject({ message: 'failed', cause: { message: 'denied' } });
  expect(line).not.toContain('secret');
});
