import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { segmentKey } from '../../storage/log/segment-writer.ts';
import { folderStorage } from '../../storage/store/open-store.ts';
import { ListNode } from './rig/list-shard.ts';
import { LossyDisk, Mount } from './rig/lossy-disk.ts';
import { scratchFolder } from './rig/scratch-folder.ts';
import { VirtualRuntime } from './rig/virtual-runtime.ts';

/** Four fill segment 0, eight segment 1, and the rest are in segment 2. */
const ITEMS = Array.from({ length: 15 }, (_, number) => `<item ${number}>`.padEnd(16 * 1024, '.'));

interface WrittenLog {
  segmentKey(segment: number): string;
  segmentPath(segment: number): string;
  /** Spoils the first byte of some text in a segment. */
  spoil(segment: number, text: string): Promise<void>;
  recovered(): Promise<string[]>;
}

/** A shard whose owner wrote each item in a slot of its own, and stopped without a flush. */
async function writtenLog(items = ITEMS): Promise<WrittenLog> {
  const folder = await scratchFolder();
  const storage = folderStorage(folder, systemRuntime);
  onTestFinished(() => storage.close());
  const owner = new ListNode(storage, systemRuntime);
  const shard = await owner.claim();
  for (const item of items) await shard.add(item);
  await owner.log.close();

  const keyOf = (segment: number): string => segmentKey(owner.log.id, segment);
  const segmentPath = (segment: number): string => join(folder, keyOf(segment));
  return {
    segmentKey: keyOf,
    segmentPath,
    async spoil(segment, text) {
      const bytes = await readFile(segmentPath(segment));
      bytes.write('!', bytes.indexOf(text));
      await writeFile(segmentPath(segment), bytes);
    },
    recovered: async () => (await new ListNode(storage, systemRuntime).claim()).stored(),
  };
}

describe('a log in segment files', () => {
  test('takes a record of 80 MiB', async () => {
    const items = ['before', 'x'.repeat(80 * 1024 * 1024), 'after'];
    const recovered = await (await writtenLog(items)).recovered();
    expect(recovered.map((item, index) => item === items[index])).toEqual([true, true, true]);
  });

  test.each(['"slot":14', '<item 14>'])('ends before a last slot that is torn at %s', async (text) => {
    const log = await writtenLog();
    await log.spoil(2, text);
    expect(await log.recovered()).toEqual(ITEMS.slice(0, 14));
  });

  test.each([
    [0, '"slot":0'],
    [0, '"slot":3'],
    [1, '"slot":4'],
    [1, '"slot":6'],
    [1, '<item 6>'],
    [2, '"slot":12'],
    [2, '"slot":13'],
    [2, '<item 13>'],
  ])('does not take damage in segment %i at %s for its end', async (segment, text) => {
    const log = await writtenLog();
    await log.spoil(segment, text);
    await expect(log.recovered()).rejects.toMatchObject({
      kind: 'corrupt',
      message: expect.stringContaining(log.segmentKey(segment)),
    });
  });

  test.each([0, 1])('names segment %i when it is missing', async (segment) => {
    const log = await writtenLog();
    await rm(log.segmentPath(segment));
    await expect(log.recovered()).rejects.toThrow(log.segmentKey(segment));
  });

  test('ends when the disk is full, closes its files, and loses nothing', async () => {
    const runtime = new VirtualRuntime();
    const mount = new Mount(new LossyDisk(), runtime);
    const storage = folderStorage('/store', runtime, mount);
    const owner = new ListNode(storage, runtime);
    const shard = await runtime.finish(owner.claim());
    await runtime.finish(shard.add('first'));
    mount.full = true;
    await expect(runtime.finish(shard.add('second'))).rejects.toThrow(/may or may not.*no space left/);
    await expect(runtime.finish(new ListNode(storage, runtime).claim())).rejects.toThrow('no space left');
    expect([owner.notices, mount.openFiles]).toEqual([['one failed', 'log failed'], 0]);

    mount.full = false;
    const taken = await runtime.finish(new ListNode(storage, runtime).claim());
    expect(await runtime.finish(taken.stored())).toEqual(['first']);
  });
});

describe('the folder store', () => {
  test('reads small ranges at once, through a bounded number of open files', async () => {
    const runtime = new VirtualRuntime();
    const mount = new Mount(new LossyDisk(), runtime);
    const { objects } = folderStorage('/store', runtime, mount);
    const keys = Array.from({ length: 1100 }, (_, number) => `sst/${number}`);
    await runtime.finish(Promise.all(keys.map((key) => objects.create(key, Buffer.from(key)))));
    for (const key of keys) expect(objects.getRange(key, 0, key.length)).toEqual(Buffer.from(key));
    expect(mount.openFiles).toBe(1024);
    objects.close();
    expect(mount.openFiles).toBe(0);
  });

  test('refuses a key that leads out of it', async () => {
    const { objects } = folderStorage(join(await scratchFolder(), 'store'), systemRuntime);
    await expect(objects.create('sst/../../outside', Buffer.alloc(1))).rejects.toThrow('leads out of the store');
  });
});
