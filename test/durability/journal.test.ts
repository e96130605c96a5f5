import { describe, expect, test } from 'vitest';
import { Journal, type Stamp } from '../../storage/journal/journal.ts';
import { MemoryStore } from '../../storage/store/memory-store.ts';
import { numberedKey } from '../../storage/store/object-store.ts';
import { ScriptedStore } from './rig/scripted-store.ts';
import { VirtualRuntime, watch } from './rig/virtual-runtime.ts';

const runtime = new VirtualRuntime();

interface Replica {
  readonly journal: Journal<string, string[]>;
  readonly link: ScriptedStore;
  readonly entries: string[];
  readonly stamps: Stamp[];
}

async function open(bucket: MemoryStore, link = new ScriptedStore(bucket)): Promise<Replica> {
  const entries: string[] = [];
  const stamps: Stamp[] = [];
  const journal = await Journal.open<string, string[]>(link, runtime, 'catalog', {
    apply(entry, stamp) {
      entries.push(entry);
      stamps.push(stamp);
    },
    snapshot: () => entries,
    restore: (snapshot) => entries.push(...snapshot),
  });
  return { journal, link, entries, stamps };
}

describe('a journal', () => {
  test('gives rivals one order, each entry made from all before it', async () => {
    const bucket = new MemoryStore();
    const replicas = await Promise.all([open(bucket), open(bucket), open(bucket)]);
    await Promise.all(
      replicas.flatMap(({ journal, entries }) =>
        Array.from({ length: 50 }, () => journal.append(() => `entry ${entries.length}`)),
      ),
    );
    const expected = Array.from({ length: 150 }, (_, number) => `entry ${number}`);
    for (const { journal, entries } of [...replicas, await open(bucket)]) {
      await journal.catchUp();
      expect([journal.lastApplied, entries]).toEqual([150, expected]);
    }
  });

  test('neither refuses nor skips a change because its state was behind', async () => {
    const bucket = new MemoryStore();
    const [ahead, behind] = [await open(bucket), await open(bucket)];
    const dropTable = (): string => (behind.entries.at(-1) === 'create' ? 'drop' : expect.fail('no such table'));
    await ahead.journal.append(() => 'create');
    await behind.journal.append(dropTable);
    await ahead.journal.append(() => (ahead.entries.at(-1) === 'create' ? undefined : 'create'));
    await behind.journal.append(dropTable);
    await expect(behind.journal.append(dropTable)).rejects.toThrow('no such table');
    expect(behind.entries).toEqual(['create', 'drop', 'create', 'drop']);
  });

  test.each([
    ['before', ['doubtful', 'next']],
    ['after', ['next']],
  ])('stays whole when an entry it gave up on lands %s the next', async (order, expected) => {
    const bucket = new MemoryStore();
    const { journal, link, entries } = await open(bucket);
    const held = link.hold('create catalog/');
    const doubtful = watch(journal.append(() => 'doubtful'));
    await runtime.settle();
    held.fail();
    if (order === 'before') await held.land();
    await journal.append(() => 'next');
    await held.land();
    expect([doubtful.state, entries, (await open(bucket)).entries]).toEqual(['outcome_unknown', expected, expected]);
  });

  test('opens from a snapshot and a bounded tail', async () => {
    const bucket = new MemoryStore();
    const writer = await open(bucket);
    for (let number = 0; number < 1030; number++) await writer.journal.append(() => `entry ${number}`);
    const reader = await open(bucket);
    expect(reader.entries).toEqual(writer.entries);
    expect(reader.link.requests).toHaveLength(9);
    expect(await bucket.list('catalog-snapshot/')).toHaveLength(2);
  });

  test('opens though the snapshot that it listed is deleted before it is read', async () => {
    const bucket = new MemoryStore();
    const writer = await open(bucket);
    const write = (count: number): Promise<unknown> =>
      Promise.all(Array.from({ length: count }, () => writer.journal.append(() => 'entry')));
    await write(130);
    const link = new ScriptedStore(bucket);
    const slow = link.hold('get catalog-snapshot/');
    const opening = open(bucket, link);
    await runtime.settle();
    await write(260);
    await slow.reply();
    expect((await opening).entries).toHaveLength(390);
  });

  test('keeps time from going back', async () => {
    const { journal, stamps } = await open(new MemoryStore());
    await journal.append(() => 'first');
    runtime.wallOffsetMs -= 1000;
    await journal.append(() => 'second');
    expect(stamps[1].timeMs).toBe(stamps[0].timeMs);
  });

  test('names an entry that is missing or from another history', async () => {
    const [bucket, other] = [new MemoryStore(), new MemoryStore()];
    for (const { journal } of [await open(bucket), await open(other)]) {
      for (const entry of ['a', 'b', 'c']) await journal.append(() => entry);
    }
    const key = numberedKey('catalog/', 2);
    await bucket.delete(key);
    await expect(open(bucket)).rejects.toThrow(`${key} is damaged: it is missing`);
    await bucket.create(key, (await other.get(key)) ?? Buffer.alloc(0));
    await expect(open(bucket)).rejects.toThrow(`${key} is damaged: it does not follow`);
  });
});
