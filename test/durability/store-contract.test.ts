import { randomBytes } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { systemRuntime } from '../../infra/process/system-runtime.ts';
import { pause } from '../../storage/runtime/runtime.ts';
import { memoryStorage, openStore, type Storage } from '../../storage/store/open-store.ts';
import { checkStore } from '../../storage/store/self-check.ts';
import { hasS3, type StoreKind, testStoreUrl } from '../harness/stores.ts';
import { ListNode } from './rig/list-shard.ts';
import { scratchFolder } from './rig/scratch-folder.ts';

const MIB = 1024 * 1024;

/** Two ways into one empty store, as two processes would have. */
async function openTwice(kind: StoreKind): Promise<[Storage, Storage]> {
  if (kind === 'memory') {
    const first = memoryStorage(systemRuntime);
    return [first, memoryStorage(systemRuntime, first.objects)];
  }
  const url = await testStoreUrl(kind, await scratchFolder());
  const pair = await Promise.all([openStore(url, systemRuntime), openStore(url, systemRuntime)]);
  for (const storage of pair) onTestFinished(() => storage.close());
  return pair;
}

function startNode(storage: Storage): ListNode {
  const node = new ListNode(storage, systemRuntime);
  onTestFinished(() => node.log.close());
  return node;
}

function text(bytes: Uint8Array | undefined): string | undefined {
  return bytes && Buffer.from(bytes).toString();
}

for (const kind of ['memory', 'folder', 's3'] as const) {
  // S3 is tested on a real MinIO, which EBBDB_TEST_S3_ENDPOINT names.
  describe.skipIf(kind === 's3' && !hasS3)(`the ${kind} store`, () => {
    test('creates a key once, and knows its own bytes from those of a rival', async () => {
      const [{ objects }, other] = await openTwice(kind);
      expect(await objects.get('a/b')).toBeUndefined();
      expect(await objects.create('a/b', Buffer.from('first'))).toBe('mine');
      expect(await other.objects.create('a/b', Buffer.from('other'))).toBe('theirs');
      expect(await objects.create('a/b', Buffer.from('first'))).toBe('mine');
      expect(text(await other.objects.get('a/b'))).toBe('first');
    });

    test('has exactly one winner in a race', async () => {
      const pair = await openTwice(kind);
      for (const key of ['race/1', 'race/2', 'race/3']) {
        const offers = Array.from({ length: 8 }, (_, rival) => Buffer.from(`rival ${rival}`));
        const outcomes = await Promise.all(offers.map((offer, rival) => pair[rival % 2].objects.create(key, offer)));
        expect(offers.filter((_, rival) => outcomes[rival] === 'mine').map(text)).toEqual([
          text(await pair[0].objects.get(key)),
        ]);
      }
    });

    test('keeps an empty object apart from an absent one', async () => {
      const [{ objects }] = await openTwice(kind);
      await objects.create('a/empty', Buffer.alloc(0));
      expect(await objects.get('a/empty')).toHaveLength(0);
      expect(await objects.create('a/empty', Buffer.from('x'))).toBe('theirs');
    });

    test('reads ranges whole, or names the object', async () => {
      const [{ objects }] = await openTwice(kind);
      const bytes = randomBytes(3 * MIB + 5).subarray(5);
      await objects.create('a/big', new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
      for (const [offset, length] of [
        [0, 1],
        [4095, 4096],
        [3 * MIB - 7, 7],
        [17, 2 * MIB],
        [9, 0],
      ]) {
        expect(bytes.subarray(offset, offset + length).equals(await objects.getRange('a/big', offset, length))).toBe(
          true,
        );
      }
      const refused = [
        ['a/big', 3 * MIB - 7, 8],
        ['a/big', 2 * MIB, 2 * MIB],
        ['a/big', 4 * MIB, 1],
        ['a/none', 0, 1],
        ['a/none', 0, MIB],
      ] as const;
      for (const [key, offset, length] of refused) {
        const read = async (): Promise<Uint8Array> => objects.getRange(key, offset, length);
        await expect(read()).rejects.toMatchObject({ kind: 'corrupt', message: expect.stringContaining(key) });
      }
    });

    test('lists a prefix in key order, up to a limit', async () => {
      const [{ objects }] = await openTwice(kind);
      const keys = ['a/b-c', 'a/b/1', 'a/b/10', 'a/b/2', 'a/b0', 'a/c'];
      for (const key of ['ab/1', ...keys.toReversed(), 'b/1']) await objects.create(key, Buffer.from(key));
      expect(await objects.list('a/')).toEqual(keys.map((key) => ({ key, sizeBytes: key.length })));
      expect((await objects.list('a/', 2)).map(({ key }) => key)).toEqual(keys.slice(0, 2));
      expect(await objects.list('none/')).toEqual([]);
    });

    test('deletes, twice too, and frees the key', async () => {
      const [{ objects }] = await openTwice(kind);
      await objects.create('a/b', Buffer.from('old'));
      await objects.getRange('a/b', 0, 3);
      await objects.delete('a/b');
      await objects.delete('a/b');
      expect([await objects.get('a/b'), await objects.list('a/')]).toEqual([undefined, []]);
      await objects.create('a/b', Buffer.from('new'));
      expect(text(await objects.getRange('a/b', 0, 3))).toBe('new');
    });

    test('passes the start-up check, which leaves nothing behind', async () => {
      const [{ objects }] = await openTwice(kind);
      await checkStore(objects, systemRuntime);
      expect(await objects.list('')).toEqual([]);
    });

    test('seals a log that was never written, and its owner finds out', async () => {
      const [ours, theirs] = await openTwice(kind);
      const [writer, reader] = [startNode(ours), startNode(ours)];
      const [written, read] = [await writer.claim('one'), await reader.claim('two')];
      for (const { log } of [writer, reader]) expect((await theirs.sealer.seal(log.id)).endSlot).toBe(0);
      await expect(written.add('refused')).rejects.toMatchObject({ kind: 'outcome_unknown' });
      await expect(read.ledger.renewLease()).rejects.toMatchObject({ kind: 'not_admitted' });
      expect([writer.notices, reader.notices]).toEqual([
        ['one sealed', 'log sealed'],
        ['two sealed', 'log sealed'],
      ]);
      expect((await ours.sealer.seal(writer.log.id)).endSlot).toBe(0);
    });

    test('hands a shard over under load with all that was acknowledged, and rivals agree on the end', async () => {
      const [ours, theirs] = await openTwice(kind);
      const owner = startNode(ours);
      const shard = await owner.claim();
      const sent = ['flushed', 'x'.repeat(5 * MIB), 'after a full batch'];
      await Promise.all([shard.add(sent[0]), shard.flush(), shard.add(sent[1]), shard.add(sent[2])]);

      const clients = Array.from({ length: 8 }, async () => {
        while (owner.log.loss === undefined) {
          sent.push(`item ${sent.length}`);
          await shard.add(sent[sent.length - 1]).catch((error) => expect(error.kind).toBe('outcome_unknown'));
          await pause(systemRuntime);
        }
      });
      await expect.poll(() => shard.ledger.durableSeq, { interval: 5, timeout: 20_000 }).toBeGreaterThan(50);
      const seals = await Promise.all([theirs, theirs, ours].map(({ sealer }) => sealer.seal(owner.log.id)));
      expect(new Set(seals.map(({ endSlot }) => endSlot)).size).toBe(1);

      const stored = await (await startNode(theirs).claim()).stored();
      await Promise.all(clients);
      expect(stored.length).toBeGreaterThanOrEqual(shard.ledger.durableSeq);
      expect(stored.filter((item, index) => item !== sent[index]).length).toBe(0);
    });
  });
}

describe.skipIf(!hasS3)('on MinIO', () => {
  test('a missing bucket is an error, not an empty store', async () => {
    await testStoreUrl('s3', '');
    await expect(openStore('s3://no-such-bucket/ebbdb', systemRuntime)).rejects.toMatchObject({
      kind: 'unusable_store',
      message: expect.stringMatching(/no-such-bucket.*does not exist/),
    });
  });
});

test.each(['gs://bucket/prefix', 's3://', 's3:/bucket'])('%s is refused as a store', async (url) => {
  await expect(openStore(url, systemRuntime)).rejects.toThrow('give a folder, or s3://bucket/prefix');
});
