import { join } from 'node:path';
import { describe, expect, type TestContext, test } from 'vitest';
import { startProcess, type TestProcess } from '../harness/process.ts';
import { hasS3, testStoreUrl } from '../harness/stores.ts';
import { Audit } from './rig/audit.ts';
import { scratchFolder } from './rig/scratch-folder.ts';

const OPTIONS = { concurrent: true, timeout: 120_000 };

/** Starts processes on one store, each with a data folder of its own. */
async function launcher(kind: 'folder' | 's3', { onTestFinished }: TestContext): Promise<() => Promise<TestProcess>> {
  const folder = await scratchFolder(onTestFinished);
  const store = await testStoreUrl(kind, folder);
  let started = 0;
  return async () => {
    const server = await startProcess({ dataDir: join(folder, `data-${started++}`), store, shards: 3 });
    onTestFinished(async () => void (await server.stop('SIGKILL')));
    return server;
  };
}

async function expectSuperseded(server: TestProcess): Promise<void> {
  expect((await server.exited).code).toBe(1);
  expect(server.output()).toContain('Another process took over');
}

for (const kind of ['folder', 's3'] as const) {
  describe.skipIf(kind === 's3' && !hasS3)(`a second process on the ${kind} store`, OPTIONS, () => {
    test('stops a busy first one for good, and has all that it acknowledged', async (context) => {
      const launch = await launcher(kind, context);
      const audit = new Audit();
      const first = await launch();
      await audit.createSchema(first);
      const load = audit.load(first);
      await audit.changeCatalog(first);

      const second = await launch();
      await expect(first.query('INSERT INTO audit.rows (id) VALUES (-1)')).rejects.toThrow();
      await load;
      await expectSuperseded(first);
      await audit.check(second);
    });

    test('leaves a first one that was paused no stale row to serve and no write to take', async (context) => {
      const launch = await launcher(kind, context);
      const first = await launch();
      await new Audit().createSchema(first);
      const write = (body: string): string => `INSERT INTO audit.rows (id, body) VALUES (1, '${body}')`;
      const read = 'SELECT body FROM audit.rows WHERE id = 1';
      await first.query(write('old'));
      process.kill(first.pid, 'SIGSTOP');

      const second = await launch();
      await second.query(write('new'));
      const requests = [read, write('lost'), 'DROP TABLE audit.rows'].map((cql) => first.query(cql));
      process.kill(first.pid, 'SIGCONT');
      expect((await Promise.allSettled(requests)).map(({ status }) => status)).toEqual(Array(3).fill('rejected'));
      await expectSuperseded(first);
      expect((await second.query(read)).rows).toEqual([{ body: 'new' }]);
    });
  });
}
