import { expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { folderStorage } from '../../storage/store/open-store.ts';
import { startTestDatabase } from '../harness/database.ts';
import type { HttpFailure } from '../harness/http-client.ts';
import { Audit } from './rig/audit.ts';
import { LossyDisk, Mount } from './rig/lossy-disk.ts';

test('a full disk fails writes plainly, and once there is room service resumes with nothing lost', async () => {
  const mount = new Mount(new LossyDisk(), systemRuntime);
  const server = await startTestDatabase({ shards: 3, store: () => folderStorage('/store', systemRuntime, mount) });
  onTestFinished(() => server.close());
  const audit = new Audit();
  await audit.createSchema(server);

  for (let outage = 0; outage < 3; outage++) {
    const load = audit.load(server);
    await audit.progress(50);
    mount.full = true;
    const failures = (await load) as HttpFailure[];
    expect(failures.filter(({ code }) => code !== 'write_timeout' && code !== 'unavailable')).toEqual([]);
    mount.full = false;
    await audit.check(server);
  }
  expect(String(server.errors)).toContain('no space left');
});
