import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extremeOf, totalOf } from '../../cql/functions/aggregates.ts';
import type { AggregateFunction } from '../../cql/functions/function.ts';
import { valueComparatorOf } from '../../cql/types/compare.ts';
import { typeName } from '../../cql/types/name.ts';
import { encodeInt } from '../../cql/types/scalars.ts';
import { formatLiteral } from '../../cql/types/text.ts';
import { NUMERIC_KINDS } from '../../cql/types/traits.ts';
import { NATIVE, type Value } from '../../cql/types/type.ts';
import { anyValue, SEEDED } from '../types/arbitraries.ts';
import { compile, evaluate, fixedEnvironment, typeOf, valueFrom } from '../types/terms.ts';

// What Cassandra can answer too is in the scripts. These are the rules that only show from inside.

test('markers are named after the place that they fill', () => {
  const { variables } = compile(typeOf('tuple<int, point, blob, int>'), '(?, {y: ?}, intAsBlob(?), :mine)');
  expect(variables.specs.map(({ name, type }) => `${name} ${typeName(type)}`)).toEqual([
    'v[0] int',
    'v[1].y int',
    'arg0(system.intasblob) int',
    'mine int',
  ]);
});

test('binding generates values once, after which a term is deterministic', () => {
  const type = typeOf('tuple<uuid, timeuuid, int, date>');
  const { term, variables } = compile(type, '(uuid(), now(), ?, to_date(now()))');
  const environment = fixedEnvironment();
  const bindings = variables.bind([encodeInt(7)], environment);
  expect(term.evaluate(bindings)).toEqual(term.evaluate(bindings));
  expect(formatLiteral(type, term.evaluate(bindings) ?? null)).toMatch(
    /^\(01010101-0101-4101-8101-010101010101, \S+, 7, '2020-02-29'\)$/,
  );
  expect(term.evaluate(variables.bind([encodeInt(7)], environment))).not.toEqual(term.evaluate(bindings));
});

test('now() ascends within a millisecond and when the clock steps back', () => {
  const { variables } = compile(NATIVE.timeuuid, 'now()');
  const times = [5000, 5000, 5000, 4000, 5001];
  const environment = { ...fixedEnvironment(), wallMs: () => times.shift() ?? 0 };
  const uuids = [...times].map(() => variables.bind([], environment)[0] as Uint8Array);
  const compare = valueComparatorOf(NATIVE.timeuuid);
  expect(uuids.slice(1).map((uuid, index) => Math.sign(compare(uuids[index], uuid)))).toEqual([-1, -1, -1, -1]);
});

test('unset stays apart from null, and is refused inside a frozen value or a call', () => {
  const unset = (type: string, text: string): unknown => {
    const { term, variables } = compile(typeOf(type), text);
    return term.evaluate(variables.bind([undefined], fixedEnvironment()));
  };
  expect(unset('int', '?')).toBeUndefined();
  expect(unset('point', '{x: ?, y: 1}')).toEqual(valueFrom(typeOf('point'), '{y: 1}'));
  expect(() => unset('frozen<point>', '{x: ?}')).toThrow(/unset/);
  expect(() => unset('blob', 'int_as_blob(?)')).toThrow(/unset/);
});

test('binding checks the count and each value', () => {
  const { variables } = compile(NATIVE.int, '?');
  expect(() => variables.bind([], fixedEnvironment())).toThrow(/1 bind markers, but 0/);
  expect(() => variables.bind([new Uint8Array(3)], fixedEnvironment())).toThrow(/value 1, for v: .* 4 bytes, not 3/);
});

test('deep arithmetic and extreme exponents cost little', () => {
  expect(evaluate('int', Array(60).fill('1').join(' + '))).toBe('60');
  expect(evaluate('decimal', '(decimal) 1e2000000000 + (decimal) 1e-2000000000')).toMatch(/^1\.0{9999}E\+2000000000$/);
  expect(evaluate('decimal', 'round((decimal) 1e-2000000000)')).toBe('0');
  expect(evaluate('bigint', 'cast((decimal) 1e2000000000 as bigint)')).toBe('0');
  for (const operator of ['/', '%']) {
    expect(() => evaluate('decimal', `(decimal) 1e2000000000 ${operator} (decimal) 3`)).toThrow(/10000 digits/);
  }
  expect(() => evaluate('decimal', 'log((decimal) 1e-9999 + (decimal) 2)')).toThrow(/500 digits/);
  expect(() => evaluate('varint', 'exp((varint) 999999999)')).toThrow(/10000 digits/);
  expect(() => evaluate('varint', `(varint) ${'9'.repeat(6000)} * (varint) ${'9'.repeat(6000)}`)).toThrow(
    /10000 digits/,
  );
});

function aggregateInParts(aggregate: AggregateFunction, parts: readonly (readonly Uint8Array[])[]): Value {
  let state: Uint8Array | null = null;
  for (const part of parts) {
    const accumulator = aggregate.start(state);
    for (const value of part) accumulator.add(value, 0, value.length);
    state = accumulator.state();
  }
  return aggregate.start(state).result();
}

test.each(NUMERIC_KINDS)('aggregates of %s resume from their state', (kind) => {
  const aggregates = [
    totalOf('sum', kind),
    totalOf('avg', kind),
    extremeOf('min', NATIVE[kind]),
    extremeOf('max', NATIVE[kind]),
  ];
  fc.assert(
    fc.property(fc.array(fc.array(anyValue(NATIVE[kind], false), { maxLength: 3 }), { maxLength: 3 }), (parts) => {
      for (const aggregate of aggregates) {
        const whole = aggregate.start(null);
        for (const value of parts.flat()) whole.add(value, 0, value.length);
        expect(aggregateInParts(aggregate, parts)).toEqual(whole.result());
      }
    }),
    { ...SEEDED, numRuns: 15 },
  );
});

test('an average is exact where the sum leaves its type', () => {
  const average = (kind: 'bigint' | 'double', literal: string, count: number): string =>
    formatLiteral(
      NATIVE[kind],
      aggregateInParts(totalOf('avg', kind), [Array(count).fill(valueFrom(NATIVE[kind], literal))]),
    );
  expect(average('bigint', '9223372036854775807', 3_000_000)).toBe('9223372036854775807');
  expect(average('double', '1.7976931348623157E308', 3)).toBe('1.7976931348623157E308');
});
