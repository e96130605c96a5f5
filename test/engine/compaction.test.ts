import { randomBytes } from 'node:crypto';
import { afterEach, expect, test } from 'vitest';
import { DEFAULT_TUNING } from '../../storage/engine/resources.ts';
import { EVERY_PARTITION, EVERY_ROW } from '../../storage/rows/keys.ts';
import { CONTINUE, STOP } from '../../storage/scan/merger.ts';
import { key, partition, put, Rig, range, TABLE } from './rig.ts';

const DAY = 86_400;
const KIB_VALUE = new Uint8Array(1024);

let rig = new Rig();
afterEach(() => rig.close());

const plainBytes = () => rig.runs.reduce((sum, { summary }) => sum + summary.plainBytes, 0);

/** Counts the plain bytes of every run that has been written. */
function writtenBytes() {
  const commit = rig.engine.ledger.commit.bind(rig.engine.ledger);
  const written = new Map();
  rig.engine.ledger.commit = async (...edit) => {
    await commit(...edit);
    for (const { key, offset, summary } of rig.engine.ledger.sstables)
      written.set(`${key}/${offset}`, summary.plainBytes);
  };
  return () => [...written.values()].reduce((sum, bytes) => sum + bytes, 0);
}

test('a table that only grows keeps few runs, and rewrites a row once for each fourfold growth', async () => {
  rig = await new Rig().open();
  const written = writtenBytes();
  for (const flush of range(33)) {
    for (const n of range(1000)) rig.write(partition(flush * 1000 + n), 1, put(0, KIB_VALUE));
    await rig.settle();
    expect(rig.runs.length).toBeLessThanOrEqual(7);
  }
  expect(written() / plainBytes()).toBeLessThan(3.1);
});

test('a table that is overwritten stays near twice its live size', async () => {
  rig = await new Rig().open();
  const written = writtenBytes();
  for (const n of range(8000)) rig.write(partition(n), 0, put(0, KIB_VALUE));
  await rig.settle();
  const liveBytes = plainBytes();
  for (const flush of range(24)) {
    for (const n of range(1000)) rig.write(partition((flush * 1000 + n) % 8000), flush + 1, put(0, KIB_VALUE));
    await rig.settle();
    expect(plainBytes() / liveBytes).toBeLessThan(2);
  }
  expect(written() / (4 * liveBytes)).toBeLessThan(4);
});

test('a time series is merged within windows, and expires by whole runs that are never read', async () => {
  rig = await new Rig().open();
  rig.graceSeconds = DAY;
  const hour = async (number) => {
    rig.nowSeconds += 3600;
    // Each hour's timestamps overlap the last one's, as those of several clients do.
    for (const n of range(4)) await rig.write(partition(n), number * 10 + n * 4, put(number, 1), 4 * DAY);
    await rig.settle();
  };
  for (const number of range(12 * 24)) {
    await hour(number);
    expect(rig.runs.length).toBeLessThan(22);
  }
  expect(await rig.read()).toHaveLength(4 * 4 * 24);
  expect(rig.runs.reduce((rows, { summary }) => rows + summary.rows, 0)).toBeLessThan(1.25 * 4 * 4 * 24);

  rig.nowSeconds += 4 * DAY;
  rig.objects.getRange = () => Promise.reject(new Error('An expired run was read'));
  await rig.settle();
  expect(rig.runs).toEqual([]);
});

test('an expired run stays while it hides a row that lasts, and then they go together', async () => {
  rig = await new Rig().open();
  rig.graceSeconds = 10;
  for (const n of range(100)) rig.write(partition(n), 1, put(0, 1));
  await rig.settle();
  await rig.write(partition(0), 2, put(0, 2), 100);
  await rig.settle();
  rig.nowSeconds += DAY;
  await rig.settle();
  expect(await rig.read()).toHaveLength(99);
  await rig.compact();
  expect(rig.runs.map(({ summary }) => summary.rows)).toEqual([99]);
});

test.each([
  ['rows', (record) => record.deleteRow(key(0))],
  ['partitions', (record) => record.deletePartition()],
])(
  'deleting most %s frees their space with no further write, and the tombstones after their grace',
  async (_, remove) => {
    rig = await new Rig().open();
    rig.graceSeconds = 10 * DAY;
    for (const n of range(1000)) rig.write(partition(n), 1, put(0, KIB_VALUE));
    await rig.settle();
    for (const n of range(900)) rig.write(partition(n), 2, remove);
    await rig.engine.flush();
    const skipToNextTask = async () => {
      rig.nowSeconds = await rig.engine.maintenance.compactAsDue();
      return rig.engine.maintenance.compactAsDue();
    };
    await skipToNextTask();
    expect(plainBytes()).toBeLessThan(200 * 1024);
    expect(await skipToNextTask()).toBe(Infinity);
    expect(rig.runs.map(({ summary }) => summary.rows)).toEqual([100]);
  },
);

test.each([false, true])('a cold scan in pages keeps several requests under way (reversed: %s)', async (reversed) => {
  rig = await new Rig({ ...DEFAULT_TUNING, memtableBytes: 2 ** 30 }).open();
  const value = randomBytes(30_000 * 1024);
  for (const n of range(30_000)) rig.write(partition(1), 1, put(n, value.subarray(n * 1024, n * 1024 + 1024)));
  await rig.engine.flush();
  const getRange = rig.objects.getRange.bind(rig.objects);
  let [requests, underWay, mostUnderWay, fetchedBytes] = [0, 0, 0, 0];
  rig.objects.getRange = async (object, offset, length) => {
    [requests, fetchedBytes, mostUnderWay] = [requests + 1, fetchedBytes + length, Math.max(mostUnderWay, ++underWay)];
    await new Promise((resolve) => setTimeout(resolve, 20));
    underWay--;
    return getRange(object, offset, length);
  };
  let [slice] = EVERY_ROW;
  let rows = 0;
  while (rows < 30_000) {
    await rig.engine.tree.read(TABLE, { partitions: EVERY_PARTITION, reversed, nowSeconds: 0 }, false, null, {
      beginPartition: () => [slice],
      row(row) {
        const at = row.bytes.slice(row.keyStart, row.keyEnd);
        expect(at).toEqual(key(reversed ? 29_999 - rows : rows));
        slice = reversed ? { ...slice, end: at } : { ...slice, start: Uint8Array.of(...at, 0) };
        return ++rows % 1000 === 0 ? STOP : CONTINUE;
      },
      endPartition: () => CONTINUE,
    });
  }
  expect(mostUnderWay).toBeGreaterThan(4);
  expect(requests).toBeLessThan(90);
  expect(fetchedBytes / value.length).toBeLessThan(1.2);
});
