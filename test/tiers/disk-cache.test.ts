import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { CachedStore } from '../../storage/store/cached-store.ts';
import type { DiskFile } from '../../storage/store/disk.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { PAGE_BYTES, PageFile } from '../../storage/store/page-file.ts';
import { systemDisk } from '../../storage/store/system-disk.ts';
import { partition, put, Rig } from '../engine/rig.ts';

class Remote extends MemoryStore {
  gets = 0;
  garbles = false;

  async getUpTo(key: string, offset: number, length: number): Promise<Uint8Array | undefined> {
    this.gets++;
    const range = (await this.get(key))?.subarray(offset, offset + length);
    return this.garbles ? range?.map((byte) => byte ^ 1) : range;
  }
}

const content = (key: string): Buffer =>
  createHash('shake128', { outputLength: 5.5 * PAGE_BYTES })
    .update(key)
    .digest();

function scratchPath(): string {
  const folder = mkdtempSync(join(tmpdir(), 'ebbdb-cache-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'cache');
}

function cacheOf(pages: number): { remote: Remote; store: CachedStore; path: string } {
  const [remote, path] = [new Remote(), scratchPath()];
  const store = new CachedStore(remote, { path, capacityBytes: pages * PAGE_BYTES }, systemRuntime);
  onTestFinished(() => store.close());
  return { remote, store, path };
}

async function expectRange(store: CachedStore, key: string, offset: number, length: number): Promise<void> {
  expect(content(key).compare(await store.getRange(key, offset, length), 0, length, offset, offset + length)).toBe(0);
}

test('a miss is one request, and what was read or written is then answered at once', async () => {
  const { remote, store } = cacheOf(20);
  await remote.create('sst/old', content('sst/old'));
  await store.create('cold/sst/new', content('cold/sst/new'));
  await expectRange(store, 'sst/old', PAGE_BYTES - 1, 2);
  expect(store.getRange('sst/old', 0, 2 * PAGE_BYTES)).toBeInstanceOf(Uint8Array);
  await expectRange(store, 'cold/sst/new', 5 * PAGE_BYTES, PAGE_BYTES / 2);
  expect(remote.gets).toBe(1);
});

test('any ranges read right through a cache that is too small, and its file stays within bounds', async () => {
  const { remote, store, path } = cacheOf(7);
  const keys = ['sst/a', 'sst/b', 'sst/c'];
  for (const key of keys) await store.create(key, content(key));
  const ends = fc.integer({ min: 0, max: 5.5 * PAGE_BYTES });
  const reads = fc.sample(fc.tuple(fc.constantFrom(...keys), ends, ends), { seed: 1, numRuns: 300 });
  while (reads.length > 0) {
    await Promise.all(
      reads.splice(0, 3).map(([key, a, b]) => expectRange(store, key, Math.min(a, b), Math.abs(a - b))),
    );
  }
  expect(remote.gets).toBeLessThan(300);
  expect(statSync(path).size).toBeLessThanOrEqual(7 * PAGE_BYTES);
});

test('a page that is being read outlasts uploads that nobody reads', async () => {
  const { remote, store } = cacheOf(10);
  await store.create('sst/hot', content('sst/hot'));
  for (let upload = 0; upload < 10; upload++) {
    await expectRange(store, 'sst/hot', 0, 10);
    await store.create(`sst/${upload}`, content('other'));
  }
  expect(remote.gets).toBe(0);
});

test.each([
  ['overwritten', (path: string) => writeFileSync(path, content('noise')), 1],
  ['cut short', (path: string) => truncateSync(path, 100), 1],
  ['deleted', (path: string) => rmSync(path), 0],
])('a cache file that is %s changes no answer', async (_, damage, gets) => {
  const { remote, store, path } = cacheOf(20);
  await store.create('sst/a', content('sst/a'));
  damage(path);
  for (let round = 0; round < 2; round++) await expectRange(store, 'sst/a', 10, 1000);
  expect(remote.gets).toBe(gets);
});

test('a missing or short object is an error, cached or not', async () => {
  const { store } = cacheOf(20);
  await store.create('sst/a', content('sst/a'));
  await expect(store.getRange('sst/a', 5 * PAGE_BYTES, PAGE_BYTES)).rejects.toThrow('ends too early');
  await store.delete('sst/a');
  await expect(store.getRange('sst/a', 0, 1)).rejects.toThrow('missing');
});

test('on a full disk it keeps turning over the slots that it has', () => {
  const file = systemDisk.create(scratchPath());
  const written: number[] = [];
  const writeNow: DiskFile['writeNow'] = (_, position) => {
    if (position >= 2 * PAGE_BYTES) throw new Error('ENOSPC');
    written.push(position / PAGE_BYTES);
  };
  const pages = new PageFile(Object.assign(file, { writeNow }), 100);
  for (let page = 0; page < 6; page++) pages.write('sst/a', page, Uint8Array.of(1));
  pages.close();
  expect(written).toEqual([0, 1, 0, 1, 0]);
});

test('bytes that came damaged from the bucket are not served again', async () => {
  const { remote, store } = cacheOf(20);
  const rig = Object.assign(new Rig(), { objects: store });
  await rig.open();
  onTestFinished(() => rig.close());
  rig.write(partition(1), 1, put(0, 1));
  await rig.settle();
  store.distrust(rig.engine.ledger.sstables[0].key);
  remote.garbles = true;
  await expect(rig.read()).rejects.toThrow('fails its checksum');
  remote.garbles = false;
  expect(await rig.read()).toHaveLength(1);
});
