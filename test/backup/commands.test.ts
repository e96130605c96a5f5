import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../durability/rig/scratch-folder.ts';
import { runCommand, startProcess, type TestProcess } from '../harness/process.ts';
import { REPLICATION } from './rig.ts';

async function start(dataDir: string, store: string): Promise<TestProcess> {
  const server = await startProcess({ dataDir, store });
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  return server;
}

test('verify, backup and restore from the command line', async () => {
  const folder = await scratchFolder();
  const [store, backups, restored, absent] = ['store', 'backups', 'restored', 'absent'].map((name) =>
    join(folder, name),
  );
  const server = await start(join(folder, 'data'), store);
  await server.query(`CREATE KEYSPACE ks ${REPLICATION}`);
  await server.query('CREATE TABLE ks.t (k int PRIMARY KEY)');
  await server.query('INSERT INTO ks.t (k) VALUES (1)');
  await server.flush('ks');
  await server.query('INSERT INTO ks.t (k) VALUES (2)');

  const outcomeOf = async (...args: string[]): Promise<string> => {
    const { code, output } = await runCommand(args);
    return `${code}: ${output}`;
  };
  expect(await outcomeOf('verify', '--store', store)).toMatch(/^0: Checked .* 1 SSTable object, .*\nAll is whole/);
  expect(await outcomeOf('backup', '--store', store, '--to', backups)).toMatch(
    /^0: Made backup 1, .* Sent \d+ objects/,
  );
  await server.query('INSERT INTO ks.t (k) VALUES (3)');
  await server.stop('SIGKILL');

  expect(await outcomeOf('backup', '--store', store, '--to', join(store, 'inside'))).toMatch(/^1: error: .* overlap/);
  expect(await outcomeOf('backup', '--store', absent, '--to', `${absent}2`)).toMatch(/^1: error: .* holds nothing/);
  expect(await outcomeOf('verify', '--store', absent)).toMatch(/^1: error: .* holds nothing/);
  expect([absent, `${absent}2`].filter((path) => existsSync(path))).toEqual([]);

  const sstable = (await readdir(join(store, 'sst'), { recursive: true })).find((path) => path.includes('-')) as string;
  await rm(join(store, 'sst', sstable));
  expect(await outcomeOf('verify', '--store', store)).toContain(`2: DAMAGED sst/${sstable}: it is missing`);
  await rm(store, { recursive: true });

  expect(await outcomeOf('restore', '--from', backups, '--store', restored)).toMatch(/^0: Restored backup 1/);
  const copy = await start(join(folder, 'data2'), restored);
  const { rows } = await copy.request<{ rows: unknown[] }>(
    'POST',
    '/v1/cql',
    { cql: 'SELECT * FROM ks.t' },
    server.token,
  );
  expect(rows).toEqual([{ k: 1 }, { k: 2 }]);
});
