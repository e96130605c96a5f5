import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { clusteringCodecOf } from '../../cql/keys/clustering.ts';
import { keyCodecOf } from '../../cql/keys/codec.ts';
import { fieldPath, pathCodecOf } from '../../cql/keys/path.ts';
import { valueComparatorOf } from '../../cql/types/compare.ts';
import { EMPTY, hexOf } from '../../cql/types/scalars.ts';
import { type CqlType, NATIVE } from '../../cql/types/type.ts';
import { SEEDED, typedValues } from '../types/arbitraries.ts';
import { typeOf, valueFrom } from '../types/terms.ts';

function encode(type: CqlType, value: Uint8Array, descending = false): Uint8Array {
  const out = new ByteWriter(1);
  keyCodecOf(type, descending).encode(value, out);
  return out.copy();
}

// Stored bytes: a change here needs a new format version.
test.each([
  ['int', 'blob_as_int(0x)', '03'],
  ['text', "''", '03'],
  ['boolean', 'true', '04 01'],
  ['tinyint', '-128', '04 00'],
  ['smallint', '1', '04 8001'],
  ['int', '-1', '04 7fffffff'],
  ['bigint', '258', '04 8000000000000102'],
  ['timestamp', '1', '04 8000000000000001'],
  ['date', "'1970-01-02'", '04 80000001'],
  ['time', "'00:00:01'", '04 000000003b9aca00'],
  ['float', '1', '04 bf800000'],
  ['float', '-1', '04 407fffff'],
  ['double', 'NaN', '04 fff8000000000000'],
  ['text', "'ab'", '04 6162 00'],
  ['ascii', "'ab'", '04 6162 00'],
  ['blob', '0x000102ff', '04 0101 0102 02ff 00'],
  ['inet', "'10.0.2.3'", '04 0a 0101 0203 00'],
  ['duration', '1d', '04 0101 02 0101 00'],
  ['varint', '128', '04 8002 0080'],
  ['varint', '-1', '04 7fff ff'],
  ['decimal', '0.00', '04 02'],
  ['decimal', '12.30', '04 03 8000000002 0d1f 00'],
  ['decimal', '-0.05', '04 01 8000000000 cc ff'],
  ['timeuuid', '00112233-4455-1677-8899-aabbccddeeff', '04 1677445500112233 08192a3b4c5d6e7f'],
  ['uuid', '00112233-4455-1677-8899-aabbccddeeff', '04 01 1677445500112233 8899aabbccddeeff'],
  ['uuid', '00112233-4455-4677-8899-aabbccddeeff', '04 04 0011223344554677 8899aabbccddeeff'],
  ['list<tinyint>', '[]', '04 01'],
  ['set<tinyint>', '{2, 1}', '04 0481 0482 01'],
  ['map<text, tinyint>', "{'a': 1}", '04 046100 0481 01'],
  ['tuple<tinyint, tinyint, tinyint>', '(null, 1, null)', '04 02 0481 01'],
  ['point', '{x: 1}', '04 0480000001 01'],
  ['vector<float, 2>', '[1, 0]', '04 04bf800000 0480000000'],
])('%s %s is stored as %s', (typeText, literal, hex) => {
  const type = typeOf(typeText);
  const ascending = encode(type, valueFrom(type, literal));
  expect(hexOf(ascending)).toBe(hex.replaceAll(' ', ''));
  expect(encode(type, valueFrom(type, literal), true)).toEqual(ascending.map((byte) => ~byte));
});

test('notes and field paths are stored as specified', () => {
  const codec = clusteringCodecOf([NATIVE.int, NATIVE.decimal].map((type) => ({ type, descending: false })));
  const noteOf = (decimal: string): Uint8Array | null =>
    codec.note([valueFrom(NATIVE.int, '1'), valueFrom(NATIVE.decimal, decimal)]);
  expect(noteOf('1.5')).toBeNull();
  expect(hexOf(noteOf('1.50') ?? EMPTY)).toBe('ffffffff00000006000000020096');
  expect(hexOf(fieldPath(258))).toBe('0102');
});

test('byte order is CQL order, and no encoding starts another or begins with 00 or ff', () => {
  fc.assert(
    fc.property(typedValues(4, true), fc.boolean(), ({ type, values }, descending) => {
      const compare = valueComparatorOf(type);
      const encoded = values.map((value) => encode(type, value, descending));
      for (const [i, a] of encoded.entries()) {
        expect(a[0] % 0xff).not.toBe(0);
        for (const [j, b] of encoded.entries()) {
          const order = descending ? compare(values[j], values[i]) : compare(values[i], values[j]);
          expect(Buffer.compare(a, b.subarray(0, a.length))).toBe(Math.sign(order) || 0);
        }
      }
    }),
    SEEDED,
  );
});

test('a clustering key and its note give back the original bytes', () => {
  fc.assert(
    fc.property(typedValues(3, true), ({ type, values }) => {
      const codec = clusteringCodecOf([false, true, false].map((descending) => ({ type, descending })));
      const key = codec.key(values);
      const bytes = Buffer.concat([Uint8Array.of(7), key, codec.note(values) ?? EMPTY]);
      expect(codec.values({ bytes, keyStart: 1, keyNoteStart: 1 + key.length, keyNoteEnd: bytes.length })).toEqual(
        values,
      );
      expect(codec.prefixEnd(bytes, 1, 3)).toBe(1 + key.length);
    }),
    SEEDED,
  );
});

test('a path and its note give back the original bytes', () => {
  fc.assert(
    fc.property(typedValues(1, true), ({ type, values: [value] }) => {
      const codec = pathCodecOf(type);
      const path = codec.path(value);
      const bytes = Buffer.concat([path, codec.note(value) ?? EMPTY]);
      const out = new ByteWriter(1);
      codec.write({ bytes, pathStart: 0, pathNoteStart: path.length, pathNoteEnd: bytes.length }, out);
      expect(out.copy()).toEqual(value);
    }),
    SEEDED,
  );
});

test('a clustering key past 65,535 bytes is refused', () => {
  const codec = clusteringCodecOf([NATIVE.blob, NATIVE.blob].map((type) => ({ type, descending: false })));
  expect(codec.key([new Uint8Array(65_535), EMPTY])).toHaveLength(2 * 65_535 + 3);
  expect(() => codec.key([new Uint8Array(65_535), new Uint8Array(1)])).toThrow(/65536 bytes/);
});
