import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { folderStorage } from '../../storage/store/open-store.ts';
import { startTestDatabase } from '../harness/database.ts';
import { HttpFailure } from '../harness/http-client.ts';
import { startProcess } from '../harness/process.ts';
import { hasS3, testStoreUrl } from '../harness/stores.ts';
import { Audit } from './rig/audit.ts';
import { LossyDisk, Mount } from './rig/lossy-disk.ts';
import { scratchFolder } from './rig/scratch-folder.ts';
import { VirtualRuntime } from './rig/virtual-runtime.ts';

const CRASHES = 20;
const SHARDS = 3;
/** These processes die before optimized code would pay for its making. */
const SHORT_LIVED = ['--no-opt'];
/** Most of the time goes on starting processes and waiting out leases, so the tests run side by side. */
const OPTIONS = { concurrent: true, timeout: 600_000 };

describe(`no acknowledged write, table or token is lost in ${CRASHES} crashes under load`, OPTIONS, () => {
  for (const kind of ['folder', 's3'] as const) {
    test.skipIf(kind === 's3' && !hasS3)(`by kill -9, on the ${kind} store`, async ({ onTestFinished }) => {
      const folder = await scratchFolder(onTestFinished);
      const store = await testStoreUrl(kind, folder);
      const options = { dataDir: join(folder, 'data'), store, shards: SHARDS, nodeArgs: SHORT_LIVED };
      const dice = new VirtualRuntime();
      const audit = new Audit();
      let server = await startProcess(options);
      onTestFinished(async () => void (await server.stop('SIGKILL')));
      await audit.createSchema(server);

      for (let crash = 0; crash < CRASHES; crash++) {
        const load = audit.load(server);
        await Promise.all([audit.changeCatalog(server), audit.progress(1 + dice.below(60))]);
        await server.stop('SIGKILL');
        expect(
          (await load).filter((failure) => failure instanceof HttpFailure),
          server.output(),
        ).toEqual([]);

        await rm(options.dataDir, { recursive: true });
        server = await startProcess(options);
        await audit.check(server);
      }
    });
  }

  test('by a power cut, which drops or tears what was not synced', async ({ onTestFinished }) => {
    const disk = new LossyDisk();
    const dice = new VirtualRuntime();
    const audit = new Audit();
    let mount = new Mount(disk, systemRuntime);
    const options = { shards: SHARDS, store: () => folderStorage('/store', systemRuntime, mount) };
    let server = await startTestDatabase(options);
    onTestFinished(() => server.close());
    await audit.createSchema(server);

    for (let crash = 0; crash < CRASHES; crash++) {
      const load = audit.load(server);
      await Promise.all([audit.changeCatalog(server), audit.progress(1 + dice.below(40))]);
      mount.syncsToLive = 1 + dice.below(20);
      await load;
      expect(mount.alive).toBe(false);
      // With its disk gone it cannot stop cleanly, and need not.
      await server.close().catch(() => undefined);

      disk.cutPower(() => crash % 2 === 1 && dice.below(2) === 0);
      mount = new Mount(disk, systemRuntime);
      server = await startTestDatabase(options);
      await audit.check(server);
    }
  });
});
