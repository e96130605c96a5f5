import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { CqlError } from '../../cql/errors.ts';
import { jsonWriterOf } from '../../cql/json/write.ts';
import { keyCodecOf } from '../../cql/keys/codec.ts';
import { LIMITS } from '../../cql/limits.ts';
import { valueComparatorOf } from '../../cql/types/compare.ts';
import { typeName } from '../../cql/types/name.ts';
import { bytesFromHex, hexOf } from '../../cql/types/scalars.ts';
import { formatLiteral } from '../../cql/types/text.ts';
import { dateFromDays, daysFromDate } from '../../cql/types/time/calendar.ts';
import { NATIVE } from '../../cql/types/type.ts';
import { validatorOf } from '../../cql/types/validate.ts';
import { SEEDED, typedValues } from './arbitraries.ts';
import { typeOf, valueFrom } from './terms.ts';

function validate(type: string, hex: string): Uint8Array {
  return validatorOf(typeOf(type))(bytesFromHex(hex.replaceAll(' ', '')));
}

test('nested types are named as frozen', () => {
  expect(typeName(typeOf('map<varchar, frozen<list<tuple<int, point>>>>'))).toBe(
    'map<text, frozen<list<frozen<tuple<int, frozen<point>>>>>>',
  );
});

test.each([
  ['int', '000001'],
  ['smallint', ''],
  ['date', ''],
  ['ascii', '80'],
  ['text', 'c328'],
  ['text', 'eda080'],
  ['inet', '0102030405'],
  ['decimal', '00000001'],
  ['timeuuid', '00112233445546778899aabbccddeeff'],
  ['duration', '0000'],
  ['duration', '020100'],
  ['duration', 'f200000000 00 00'],
  ['list<int>', ''],
  ['list<int>', '7fffffff'],
  ['list<int>', '00000001 ffffffff'],
  ['list<int>', '00000000 00'],
  ['map<int, int>', '00000001 00000004 00000001'],
  ['tuple<int>', 'ffffffff ffffffff'],
  ['tuple<blob>', '7fffffff 00'],
  ['vector<float, 2>', '00000000'],
  ['vector<text, 2>', '01 61 05 62'],
])('%s refuses the bytes %j', (type, hex) => {
  expect(() => validate(type, hex)).toThrow(CqlError);
});

test('values past the limits are refused', () => {
  expect(() => validatorOf(NATIVE.blob)(new Uint8Array(LIMITS.valueBytes + 1))).toThrow(/over the limit/);
  expect(() => validatorOf(NATIVE.varint)(new Uint8Array(5000))).toThrow(/10000 digits/);
  expect(formatLiteral(NATIVE.varint, valueFrom(NATIVE.varint, '9'.repeat(10_000)))).toHaveLength(10_000);
});

test('bound sets and maps are sorted at every depth, and the last value of a key stays', () => {
  const set = '00000003 0000000102 00000001ff 0000000102';
  expect(hexOf(validate('tuple<set<tinyint>>', `00000013 ${set}`))).toBe('0000000e0000000200000001ff0000000102');
  const map = validate(
    'map<tinyint, tinyint>',
    '00000003 0000000102 0000000107 0000000101 0000000108 0000000102 0000000109',
  );
  expect(formatLiteral(typeOf('map<tinyint, tinyint>'), map)).toBe('{1: 8, 2: 9}');
});

test('a valid value passes as it is; a damaged one is refused, or can be encoded and printed', () => {
  fc.assert(
    fc.property(typedValues(1, true), fc.nat(), fc.nat(255), ({ type, values: [value] }, at, byte) => {
      const validator = validatorOf(type);
      expect(validator(value)).toBe(value);
      let damaged =
        byte < 40
          ? value.slice(0, at % (value.length + 1))
          : value.map((old, index) => (index === at % value.length ? byte : old));
      try {
        damaged = validator(damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(CqlError);
        return;
      }
      const out = new ByteWriter();
      jsonWriterOf(type, 'http')(damaged, 0, damaged.length, out);
      expect(() => JSON.parse(Buffer.from(out.peek()).toString())).not.toThrow();
      expect(() => keyCodecOf(type).loses(damaged)).not.toThrow();
    }),
    SEEDED,
  );
});

test('a value printed as a literal reads back the same', () => {
  fc.assert(
    fc.property(typedValues(1, false), ({ type, values: [value] }) => {
      expect(hexOf(valueFrom(type, formatLiteral(type, value)))).toBe(hexOf(value));
    }),
    SEEDED,
  );
});

test.each([
  ['double', '-Infinity; -1; -0.0; 0; 4.9E-324; Infinity; NaN'],
  ['decimal', '-1e2000000000; -1.5; -1e-30; 0; 0.1; 0.100000000000000000001; 2; 1e30'],
  ['varint', '-129; -128; -1; 0; 127; 128; 99999999999999999999'],
  [
    'timeuuid',
    'ffffffff-0000-1000-8000-000000000000; 00000000-0001-1000-8000-000000000000; 00000000-0001-1000-0000-000000000000',
  ],
  [
    'uuid',
    '00000000-0001-1000-0000-000000000000; 00000000-0001-1000-8000-000000000000; 00000000-0000-4000-8000-000000000000',
  ],
  ['tuple<int, int>', '(null, 5); (1); (1, -1); (2, null)'],
  ['list<int>', '[]; [-1, 5]; [1]; [1, 0]'],
])('%s sorts as %s', (typeText, literals) => {
  const type = typeOf(typeText);
  const values = literals.split('; ').map((literal) => valueFrom(type, literal));
  expect(values.toReversed().sort(valueComparatorOf(type))).toEqual(values);
});

test('a collection is sent with a million elements at most', () => {
  const emptyBlobs = (count: number) => count.toString(16).padStart(8, '0') + '00000000'.repeat(count);
  expect(validate('list<blob>', emptyBlobs(1_000_000)).length).toBe(4_000_004);
  expect(() => validate('list<blob>', emptyBlobs(1_000_001))).toThrow('1000000 elements at most');
});

test('the calendar agrees with Date', () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e8, max: 1e8 }), (days) => {
      const date = new Date(days * 86_400_000);
      const { year, month, day } = dateFromDays(days);
      expect([year, month, day]).toEqual([date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]);
      expect(daysFromDate(year, month, day)).toBe(days);
    }),
    SEEDED,
  );
});
