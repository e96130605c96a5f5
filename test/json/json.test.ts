import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import type { Dialect } from '../../cql/json/dialect.ts';
import { type Json, JsonNumber, parseJson } from '../../cql/json/parse.ts';
import { jsonReaderOf } from '../../cql/json/read.ts';
import { jsonWriterOf } from '../../cql/json/write.ts';
import { decodeText, EMPTY, hexOf } from '../../cql/types/scalars.ts';
import { formatLiteral } from '../../cql/types/text.ts';
import { type CqlType, NATIVE } from '../../cql/types/type.ts';
import { SEEDED, typedValues } from '../types/arbitraries.ts';
import { typeOf, valueFrom } from '../types/terms.ts';

function write(type: CqlType, value: Uint8Array, dialect: Dialect): string {
  const out = new ByteWriter(1);
  jsonWriterOf(type, dialect)(value, 0, value.length, out);
  return decodeText(out.peek());
}

function readHttp(type: string, json: string): string {
  return formatLiteral(typeOf(type), jsonReaderOf(typeOf(type), 'http')(parseJson(json)));
}

test.each([
  ['bigint', '9007199254740993', '"9007199254740993"', '9007199254740993'],
  ['decimal', '1.50', '"1.50"', '1.50'],
  ['float', '0.1', '0.1', '0.1'],
  ['double', '1e7', '10000000', '1.0E7'],
  ['double', '-Infinity', '"-Infinity"', 'null'],
  ['text', `'a"\\\n\u001fé'`, '"a\\"\\\\\\n\\u001Fé"', '"a\\"\\\\\\n\\u001Fé"'],
  ['timestamp', '0', '"1970-01-01T00:00:00.000Z"', '"1970-01-01 00:00:00.000Z"'],
  ['duration', '0s', '"0s"', '""'],
  ['int', 'blob_as_int(0x)', 'null', '""'],
  ['map<frozen<list<text>>, int>', "{['a']: 1}", '{"[\\"a\\"]":1}', '{"[\\"a\\"]": 1}'],
  ['point', '{y: 2}', '{"x":null,"y":2}', '{"x": null, "y": 2}'],
])('%s %s is %s over HTTP and %s in CQL', (typeText, literal, http, cassandra) => {
  const type = typeOf(typeText);
  const value = valueFrom(type, literal);
  expect([write(type, value, 'http'), write(type, value, 'cassandra')]).toEqual([http, cassandra]);
});

test('every value survives the HTTP form', () => {
  fc.assert(
    fc.property(typedValues(1, false), ({ type, values: [value] }) => {
      const read = jsonReaderOf(type, 'http')(parseJson(write(type, value, 'http')));
      expect(hexOf(read ?? EMPTY)).toBe(hexOf(value));
    }),
    SEEDED,
  );
});

test('a number loses no digit', () => {
  expect(readHttp('bigint', '9223372036854775807')).toBe('9223372036854775807');
  expect(readHttp('decimal', '0.12345678901234567890120')).toBe('0.12345678901234567890120');
});

test.each([
  ['int', '1.5'],
  ['int', '2147483648'],
  ['int', '""'],
  ['text', '1'],
  ['boolean', '1'],
  ['blob', '"ff"'],
  ['list<int>', '[null]'],
  ['tuple<int, int>', '[1]'],
  ['vector<float, 2>', '[1]'],
  ['point', '{"__proto__": 1}'],
  ['map<int, int>', '[[1, 2]]'],
])('%s refuses %s', (type, json) => {
  expect(() => readHttp(type, json)).toThrow(expect.objectContaining({ code: 'invalid_query' }));
});

test.each([
  '',
  '{',
  '[1,]',
  '{"a" 1}',
  '01',
  '1 2',
  'NaN',
  "'a'",
  '"\\x"',
  '"a\nb"',
  '"\\ud800"',
  '"a',
  '['.repeat(100_000),
  `[${'0,'.repeat(1_000_000)}0]`,
])('malformed or oversized JSON %# is refused', (text) => {
  expect(() => parseJson(text)).toThrow(expect.objectContaining({ code: 'invalid_query' }));
});

test('the parser agrees with JSON.parse', () => {
  const plain = (json: Json): unknown => {
    if (json instanceof JsonNumber) return Number(json.text);
    if (json instanceof Map) return Object.fromEntries([...json].map(([key, value]) => [key, plain(value)]));
    return Array.isArray(json) ? json.map(plain) : json;
  };
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(plain(parseJson(text))).toEqual(JSON.parse(text));
    }),
    { ...SEEDED, numRuns: 300 },
  );
  expect(jsonReaderOf(NATIVE.int, 'http')(parseJson(' null '))).toBeNull();
});
