import { afterEach, expect, test } from 'vitest';
import { DEFAULT_TUNING } from '../../storage/engine/resources.ts';
import { hex, key, partition, put, Rig, range, TINY } from './rig.ts';

const P = partition(1);
const line = (n, value) => `${hex(P.key)} ${hex(key(n))} 0/=${hex([value])}`;

let rig = new Rig();
afterEach(() => rig.close());

test('a read sees a write only once it is durable', async () => {
  rig = await new Rig().open();
  await rig.write(P, 1, put(1, 1));
  const durable = rig.write(P, 2, (record) => {
    put(1, 2)(record);
    put(2, 2)(record);
    record.deleteRange({ start: key(0), end: key(2) });
  });
  const [before, latest] = [rig.read(), rig.read({ latest: true })];
  expect(await before).toEqual([line(1, 1)]);
  expect(await latest).toEqual([line(2, 2)]);
  await durable;
  expect(await rig.read()).toEqual([line(2, 2)]);
});

test.each([false, true])('a scan that waits for the store keeps its snapshot (reversed: %s)', async (reversed) => {
  rig = await new Rig(TINY).open();
  for (const n of range(100)) rig.write(P, 1, put(n * 4, 1));
  await rig.engine.flush();
  for (const n of range(100)) await rig.write(P, 1, put(n * 4 + 2, 1));
  const getRange = rig.objects.getRange.bind(rig.objects);
  let timestamp = 1;
  rig.objects.getRange = async (...range_) => {
    timestamp++;
    await rig.write(P, timestamp, (record) => {
      for (const n of range(20)) put((timestamp * 37 + n * 19) % 400, 9)(record);
    });
    return getRange(...range_);
  };
  const expected = range(200).map((n) => line(n * 2, 1));
  expect(await rig.read({ reversed })).toEqual(reversed ? expected.reverse() : expected);
  expect(timestamp).toBeGreaterThan(5);
});

test('many partitions come back in token order, from memory and from SSTables', async () => {
  rig = await new Rig({ ...DEFAULT_TUNING, memtableBytes: 200_000 }).open();
  for (const n of range(20_000)) rig.write(partition(n), 1, put(0, 1));
  await rig.engine.ledger.durable();
  const expected = range(20_000)
    .map(partition)
    .sort((a, b) => a.high - b.high)
    .map((each) => hex(each.key));
  expect((await rig.read()).map((row) => row.slice(0, 4))).toEqual(expected);
  await rig.settle();
  expect(rig.runs.length).toBeLessThan(4);
  expect((await rig.read()).map((row) => row.slice(0, 4))).toEqual(expected);
});

test('a cold point read costs one request once the index is loaded, and a miss almost never does', async () => {
  rig = await new Rig({ ...DEFAULT_TUNING, memoryBytes: 20_000 }).open();
  for (const n of range(5000)) rig.write(partition(n), 1, put(0, 1));
  await rig.engine.flush();
  await rig.read({ partitions: [P] });
  const getRange = rig.objects.getRange.bind(rig.objects);
  let requests = 0;
  rig.objects.getRange = (...range_) => ++requests && getRange(...range_);
  for (const n of range(100)) expect(await rig.read({ partitions: [partition(n)] })).toHaveLength(1);
  expect(requests).toBe(100);
  for (const n of range(2000)) await rig.read({ partitions: [partition(5000 + n)] });
  expect(requests).toBeLessThan(120);
});

test.each([
  ['a row deletion', (record) => record.deleteRow(key(1)), 0],
  ['a range deletion', (record) => record.deleteRange({ start: key(0), end: key(9) }), 0],
  ['a partition deletion', (record) => record.deletePartition(), 0],
  ['an expired row', put(1, 5), 5],
])(
  '%s is purged only after its grace, and only when nothing older lies outside the compaction',
  async (_, hide, ttl) => {
    rig = await new Rig().open();
    rig.graceSeconds = 100;
    await rig.write(P, 10, hide, ttl);
    await rig.engine.flush();
    rig.nowSeconds += 100;
    await rig.compact();
    await rig.write(P, 9, put(1, 1));
    expect(await rig.read()).toEqual([]);

    rig.nowSeconds += 1;
    await rig.compact();
    expect(await rig.read()).toEqual([]);
    await rig.engine.flush();
    await rig.engine.maintenance.compact((_, runs) => runs.slice(1));
    expect(await rig.read()).toEqual([]);

    await rig.compact();
    expect(rig.engine.ledger.sstables).toEqual([]);
  },
);

test('a damaged block is an error that names its object', async () => {
  rig = await new Rig().open();
  await rig.write(P, 1, put(1, 1));
  await rig.engine.flush();
  const [{ key: object }] = rig.engine.ledger.sstables;
  (await rig.objects.get(object))[3] ^= 1;
  await expect(rig.read()).rejects.toThrow(`${object} is damaged: block 0`);
});

test('writers are held back while flushes lag, refused while they fail, and lose nothing', async () => {
  rig = await new Rig({ ...DEFAULT_TUNING, memtableBytes: 10_000 }).open();
  const create = rig.objects.create.bind(rig.objects);
  rig.objects.create = (name, bytes) =>
    name.startsWith('sst/') ? Promise.reject(new Error('full')) : create(name, bytes);
  let written = 0;
  while (rig.engine.stalled() === undefined) rig.write(P, 1, put(written++, 1));
  await rig.engine.stalled();
  expect(() => rig.engine.stalled()).toThrow('the store takes no flush: full');
  rig.objects.create = create;
  await rig.engine.flush();
  expect(rig.engine.stalled()).toBeUndefined();
  await rig.open();
  expect(await rig.read()).toEqual(range(written).map((n) => line(n, 1)));
});

test('adding elements to one large row takes room in proportion to them', async () => {
  rig = await new Rig().open();
  const add = (from, to) => {
    for (let n = from; n < to; n++) {
      rig.write(P, 1, (record) => {
        record.row(key(1), null, false);
        record.element(2, key(n), null, Uint8Array.of(1));
      });
    }
    return rig.engine.activeBytes;
  };
  const small = add(0, 2000);
  expect(add(2000, 20_000) / small).toBeLessThan(13);
  expect((await rig.read({ latest: true }))[0].split(',')).toHaveLength(20_000);
});
