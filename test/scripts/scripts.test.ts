import { beforeAll, describe, expect, test } from 'vitest';
import { loadCases, runCases, type Variant } from './runner.ts';

/** Each door meets each number of shards and each way of running, and so do those two. */
const VARIANTS: Record<string, Variant> = {
  'driver, 1 shard': { door: 'driver', shards: 1 },
  'driver, 4 shards, prepared, pages of 1': { door: 'driver', shards: 4, prepare: true, pageSize: 1 },
  'driver, 4 shards, disturbed': { door: 'driver', shards: 4, disturbed: true },
  'http, 4 shards': { door: 'http', shards: 4 },
  'http, 1 shard, pages of 2': { door: 'http', shards: 1, pageSize: 2 },
  'http, 1 shard, disturbed': { door: 'http', shards: 1, disturbed: true },
};

const cases = loadCases(new RegExp(process.env.SCRIPTS ?? ''));

describe.each(Object.entries(VARIANTS))('%s', (_, variant) => {
  let result: Awaited<ReturnType<typeof runCases>>;
  beforeAll(async () => {
    result = await runCases(cases, variant);
  }, 300_000);

  for (const [index, { file, name }] of cases.entries()) {
    test(`${file}: ${name}`, () => {
      for (const { step, actual, message } of result.mismatches[index]) {
        expect.soft(actual.join('\n'), `${file}:${step.line}: ${step.cql} ${message}`).toBe(step.expected.join('\n'));
      }
    });
  }

  test('the server reports no error of its own', () => {
    expect(result.errors).toEqual([]);
  });
});
