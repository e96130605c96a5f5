import { describe, expect, test } from 'vitest';
import { type Cells, History, type Step } from './model/history.ts';
import { simulate } from './simulation.ts';
import { FAULTS } from './world/world.ts';

const SEEDS = 300;
const OPERATIONS = 200;

test(`${SEEDS} seeds, in which every fault fires, give only answers that the model allows`, async () => {
  const happened = new Set<string>();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { failure, counts } = await simulate(seed, OPERATIONS);
    expect(failure?.message, `npm run simulate -- --replay ${seed}`).toBeUndefined();
    for (const what of counts.keys()) happened.add(what);
  }
  expect([...happened]).toEqual(expect.arrayContaining([...Object.keys(FAULTS), 'collection: objects deleted']));
}, 300_000);

test('a seed replays exactly, down to the bytes that it stores, whatever ran before it', async () => {
  const traceOf = async (seed: number) => {
    const trace: string[] = [];
    const { counts } = await simulate(seed, OPERATIONS, trace);
    return { text: trace.join('\n'), counts };
  };
  const seeds = [1, 2, 3, 4, 5, 6, 7, 8];
  const traces = new Map();
  for (const seed of seeds) traces.set(seed, await traceOf(seed));
  expect(new Set([...traces.values()].map(({ text }) => text)).size).toBe(seeds.length);
  for (const seed of seeds.toReversed()) {
    expect(await traceOf(seed)).toEqual(traces.get(seed));
    expect((await simulate(seed, OPERATIONS)).counts).toEqual(traces.get(seed).counts);
  }
});

describe('the model', () => {
  const step = (start: number, end: number, apply: Step['apply'], isRead = false): Step => {
    return { start, end, apply, isRead, isOptional: false, describe: () => 'a step' };
  };
  const set = (start: number, end: number, value: number) => step(start, end, () => [value]);
  const add = (start: number, end: number, amount: number) => step(start, end, ([total]) => [total + amount]);
  const see = (start: number, end: number, value: number) =>
    step(start, end, (cells: Cells) => (cells[0] === value ? cells : undefined), true);
  const unknown = (write: Step): Step => ({ ...write, isOptional: true });
  const check = (steps: Step[]) => () => {
    const history = new History('it', [0]);
    history.steps.push(...steps);
    history.check();
  };

  test.each([
    ['either order of writes that overlap', [set(1, 4, 1), set(2, 3, 2), see(5, 6, 1)]],
    ['an unknown write that took effect', [unknown(set(1, 2, 1)), see(3, 4, 1)]],
    ['an unknown write that did not', [unknown(set(1, 2, 1)), see(3, 4, 0)]],
    ['a batch that is finished later', [unknown(set(1, Infinity, 1)), see(3, 4, 0), see(5, 6, 1)]],
  ])('allows %s', (_, steps) => expect(check(steps)).not.toThrow());

  test.each([
    ['a lost write', [set(1, 2, 1), see(3, 4, 0)]],
    ['a revived row', [set(1, 2, 1), set(3, 4, 0), see(5, 6, 1)]],
    ['a doubled increment', [unknown(add(1, Infinity, 5)), see(3, 4, 10)]],
    ['a write that is seen and then gone', [set(1, 9, 1), see(2, 3, 1), see(4, 5, 0)]],
    ['a write that comes in behind a later one', [unknown(set(1, 2, 1)), set(3, 4, 2), see(5, 6, 1)]],
  ])('refuses %s', (_, steps) => expect(check(steps)).toThrow('cannot explain'));
});
