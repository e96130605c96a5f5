import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { Collector } from '../../storage/collection/collector.ts';
import { folderStorage } from '../../storage/store/open-store.ts';
import { ListNode } from '../durability/rig/list-shard.ts';
import { scratchFolder } from '../durability/rig/scratch-folder.ts';
import { VirtualRuntime } from '../durability/rig/virtual-runtime.ts';

const SHARDS = [{ tenant: 'tenant', shardId: 'one', horizonMs: Number.POSITIVE_INFINITY }];

test('a folder loses the segments that are flushed, and then those of a sealed log', async () => {
  const storage = folderStorage(await scratchFolder(), systemRuntime);
  onTestFinished(() => storage.close());
  const owner = new ListNode(storage, systemRuntime);
  const collector = new Collector(storage.objects, systemRuntime);
  const collect = (sealed: boolean) =>
    collector.collect({ logs: () => [{ id: owner.log.id, sealed }], advance: async () => SHARDS });
  const logKeys = async () => (await storage.objects.list(`wal/${owner.log.id}/`)).map(({ key }) => key.split('/')[2]);

  const shard = await owner.claim();
  const items = Array.from({ length: 70 }, (_, index) => `item ${index}`.padEnd(16 * 1024, '.'));
  for (const [index, item] of items.entries()) {
    await shard.add(item);
    if (index === 40) await shard.flush();
    if (index % 5 === 0) await collect(false);
  }
  await owner.log.close();
  await collect(false);
  expect(await logKeys()).toEqual(['segment', 'segment']);

  const taker = new ListNode(storage, systemRuntime);
  expect(await (await taker.claim()).stored()).toEqual(items);
  await collect(true);
  expect(await logKeys()).toEqual(['end', 'seal']);
});

test('a file that a crash left half written goes once it has been there for a while', async () => {
  const folder = await scratchFolder();
  await mkdir(join(folder, 'staging'));
  await writeFile(join(folder, 'staging', 'left'), 'half');
  const runtime = new VirtualRuntime();
  const { objects } = folderStorage(folder, runtime);
  const collector = new Collector(objects, runtime);
  const collect = () => collector.collect({ logs: () => [], advance: async () => [] });
  expect(await collect()).toMatchObject({ deletedObjects: 0, unfinished: true });
  await runtime.advance(60_000);
  expect(await collect()).toMatchObject({ deletedObjects: 1, unfinished: false });
});
