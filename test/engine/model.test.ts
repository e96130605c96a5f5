import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_TUNING } from '../../storage/engine/resources.ts';
import { hex, Rig, TINY } from './rig.ts';

// Sorted, with tokens that tie in one half and in both.
const PARTITIONS = [
  [-5, 1],
  [7, 3],
  [7, 3],
  [7, -1],
  [2 ** 31 - 1, -1],
].map(([high, low], index) => ({ high, low, key: Uint8Array.of(index + 1) }));

const partition = fc.nat(PARTITIONS.length - 1);
const key = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 2 }).map((bytes) => hex(bytes));
const bound = fc.oneof(key, key, fc.constantFrom('', 'ff'));
const slice = fc.tuple(bound, bound).map((bounds) => bounds.sort());
const value = fc.option(fc.constantFrom('', '01', '02', 'ee'.repeat(300)), { freq: 5 });
const cell = fc.oneof(
  fc.record({ column: fc.constantFrom(0, 1, 300), path: fc.constant(''), value }),
  fc.record({ column: fc.constant(2), path: fc.constantFrom('01', '02', '0203', '04'), value }),
  fc.record({ column: fc.constant(2), path: fc.constant(''), value: fc.constant(null), clears: fc.boolean() }),
);
const stamped = (fields) =>
  fc.record({ partition, timestamp: fc.integer({ min: -3, max: 12 }).map((n) => n + 2 ** 32), ...fields });
const cells = fc.array(cell, { minLength: 1, maxLength: 4 });
const ttl = fc.constantFrom(0, 0, 2, 5);
const step = fc.oneof(
  { weight: 20, arbitrary: stamped({ kind: fc.constant('row'), key, inserted: fc.boolean(), cells, ttl }) },
  { weight: 2, arbitrary: stamped({ kind: fc.constant('static'), cells, ttl }) },
  { weight: 2, arbitrary: stamped({ kind: fc.constant('deleteRow'), key }) },
  { weight: 4, arbitrary: stamped({ kind: fc.constant('deleteRange'), slice }) },
  { weight: 1, arbitrary: stamped({ kind: fc.constant('deletePartition') }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('flush', 'flush', 'compact', 'crash', 'tick') }) },
  {
    weight: 5,
    arbitrary: fc.record({
      kind: fc.constant('read'),
      partition,
      exact: fc.boolean(),
      bounds: fc.array(bound, { minLength: 4, maxLength: 4 }).map((bounds) => bounds.sort()),
      reversed: fc.boolean(),
    }),
  },
);

const bytes = (text) => (text === null ? null : Uint8Array.from(Buffer.from(text, 'hex')));

function build(write, record) {
  if (write.kind === 'deletePartition') record.deletePartition();
  if (write.kind === 'deleteRow') record.deleteRow(bytes(write.key));
  if (write.kind === 'deleteRange') record.deleteRange({ start: bytes(write.slice[0]), end: bytes(write.slice[1]) });
  if (write.kind === 'row') record.row(bytes(write.key), null, write.inserted);
  if (write.kind === 'static') record.staticRow();
  for (const { column, path, value, clears } of write.cells ?? []) {
    if (clears) record.clearElements(column);
    else if (path === '') record.cell(column, bytes(value));
    else record.element(column, bytes(path), null, bytes(value));
  }
}

/** Works a row out from the whole history of its partition. `key` is undefined for the static row. */
function modelRow(history, key, nowSeconds) {
  const covers = ({ kind, ...write }) =>
    kind === 'deletePartition' ||
    (kind === 'deleteRow' && write.key === key) ||
    (kind === 'deleteRange' && key >= write.slice[0] && key < write.slice[1]);
  const deleted = Math.max(...history.filter(covers).map(({ timestamp }) => timestamp));
  const writes = history.filter((write) => write.cells && write.key === key && write.timestamp > deleted);
  const rank = (a, b) =>
    b.timestamp - a.timestamp ||
    (b.value === null) - (a.value === null) ||
    b.expiresAt - a.expiresAt ||
    (b.value > a.value) - (b.value < a.value);
  const isLive = ({ value, expiresAt }) => value !== null && (expiresAt === 0 || expiresAt > nowSeconds);
  const all = writes
    .flatMap(({ cells, timestamp, expiresAt }) =>
      cells.map((cell) => ({ ...cell, expiresAt, timestamp: timestamp - (cell.clears ? 1 : 0) })),
    )
    .sort(rank);
  const winners = all.filter(
    (cell) => cell === all.find((each) => each.column === cell.column && each.path === cell.path),
  );
  const cleared = winners.find(({ column, path }) => column === 2 && path === '')?.timestamp ?? -Infinity;
  const live = winners
    .filter((cell) => isLive(cell) && (cell.column !== 2 || cell.timestamp > cleared))
    .sort((a, b) => a.column - b.column || (a.path < b.path ? -1 : 1));
  const [insertion] = writes.filter(({ inserted }) => inserted).sort(rank);
  if (live.length === 0 && !(insertion && isLive(insertion))) return null;
  return live.map(({ column, path, value }) => `${column}/${path}=${value}`).join(',');
}

function modelRead(history, partitions, slices, reversed, nowSeconds) {
  return partitions.flatMap((index) => {
    const writes = history.filter(({ partition }) => partition === index);
    const keys = [...new Set(writes.map(({ key }) => key))]
      .filter((key) => slices.some(([start, end]) => key >= start && key < end))
      .sort();
    return [undefined, ...(reversed ? keys.reverse() : keys)].flatMap((key) => {
      const cells = modelRow(writes, key, nowSeconds);
      return cells === null ? [] : [`${hex(PARTITIONS[index].key)} ${key ?? 'static'} ${cells}`];
    });
  });
}

async function check(rig, history, { partition, exact, bounds, reversed }) {
  const slices = [bounds.slice(0, 2), bounds.slice(2)];
  const found = await rig.read({
    partitions: exact ? [PARTITIONS[partition]] : { from: PARTITIONS[partition], through: PARTITIONS.at(-1) },
    slices: slices.map(([start, end]) => ({ start: bytes(start), end: bytes(end) })),
    reversed,
  });
  const indexes = exact ? [partition] : [...PARTITIONS.keys()].slice(partition);
  expect(found).toEqual(modelRead(history, indexes, slices, reversed, rig.nowSeconds));
}

test.each([
  ['tiny blocks, SSTables and cache', TINY],
  ['the default sizes', DEFAULT_TUNING],
])('random writes, flushes, compactions and crashes answer as the history does, with %s', async (_, tuning) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 250, size: 'max' }), async (steps) => {
    const rig = await new Rig(tuning).open();
    const history = [];
    for (const step of steps) {
      if (step.kind === 'flush') await rig.engine.flush();
      else if (step.kind === 'compact') await rig.compact();
      else if (step.kind === 'crash') await rig.open();
      else if (step.kind === 'tick') rig.nowSeconds++;
      else if (step.kind === 'read') await check(rig, history, step);
      else {
        history.push({ ...step, expiresAt: step.ttl ? rig.nowSeconds + step.ttl : 0 });
        await rig.write(PARTITIONS[step.partition], step.timestamp, (record) => build(step, record), step.ttl);
      }
    }
    await check(rig, history, { partition: 0, exact: false, bounds: ['', '03', '03', 'ff'], reversed: false });
    rig.close();
    expect(rig.errors).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 60) });
});
