import fc from 'fast-check';
import { packerOf } from '../../cql/types/assemble.ts';
import { encodeDecimal } from '../../cql/types/numbers/decimal.ts';
import { encodeVarint } from '../../cql/types/numbers/varint.ts';
import { EMPTY, encodeBigint, encodeDouble, encodeFloat, encodeText } from '../../cql/types/scalars.ts';
import { encodeDuration } from '../../cql/types/time/duration.ts';
import { listOf, mapOf, nestedTypes, setOf, tupleOf } from '../../cql/types/traits.ts';
import { type CqlType, NATIVE, NATIVE_KINDS, type NativeKind } from '../../cql/types/type.ts';

export const SEEDED = { seed: 20_270_105, numRuns: 600 };

export const anyType = fc.letrec<{ type: CqlType }>((tie) => ({
  type: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 8,
      arbitrary: fc.constantFrom(...NATIVE_KINDS.filter((kind) => kind !== 'counter').map((kind) => NATIVE[kind])),
    },
    tie('type').map((element) => listOf(element)),
    tie('type').map((element) => setOf(element)),
    fc.tuple(tie('type'), tie('type')).map(([key, value]) => mapOf(key, value)),
    fc.array(tie('type'), { minLength: 1, maxLength: 3 }).map(tupleOf),
    fc.tuple(tie('type'), tie('type')).map(
      ([first, second]): CqlType => ({
        kind: 'udt',
        keyspace: 'shop',
        name: 'pair',
        fields: [
          { name: 'first', type: first },
          { name: 'Se"cond', type: second },
        ],
        frozen: true,
      }),
    ),
    tie('type').map((element): CqlType => ({ kind: 'vector', element, dimensions: 2 })),
  ),
})).type;

/** Few distinct bytes, so that values often tie or share a prefix. */
function bytes(minLength: number, maxLength = minLength): fc.Arbitrary<Uint8Array> {
  return fc
    .array(fc.constantFrom(0, 0, 1, 2, 0x10, 0x7f, 0x80, 0xfe, 0xff), { minLength, maxLength })
    .map((all) => Uint8Array.from(all));
}

const integer = fc.oneof(fc.bigInt(-300n, 300n), fc.bigInt());

const USUAL: Record<NativeKind, fc.Arbitrary<Uint8Array>> = {
  ascii: fc.string({ unit: 'binary-ascii', maxLength: 5 }).map(encodeText),
  text: fc.string({ unit: 'binary', maxLength: 5 }).map(encodeText),
  blob: bytes(0, 4),
  boolean: fc.constantFrom(Uint8Array.of(0), Uint8Array.of(1)),
  tinyint: bytes(1),
  smallint: bytes(2),
  int: bytes(4),
  bigint: bytes(8),
  counter: bytes(8),
  timestamp: bytes(8),
  date: bytes(4),
  time: fc.integer({ min: 0, max: 86_400e9 - 1 }).map(encodeBigint),
  float: fc.float().map(encodeFloat),
  double: fc.double().map(encodeDouble),
  varint: integer.map(encodeVarint),
  decimal: fc
    .record({ unscaled: integer, scale: fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer()) })
    .map(encodeDecimal),
  uuid: bytes(16),
  timeuuid: bytes(16).map((uuid) => uuid.with(6, 0x10 | (uuid[6] & 0x0f))),
  inet: fc.oneof(bytes(4), bytes(16)),
  duration: fc
    .tuple(fc.nat(), fc.nat(), fc.bigInt(0n, 2n ** 63n - 1n), fc.constantFrom(1, -1))
    .map(([months, days, nanoseconds, sign]) =>
      encodeDuration({ months: sign * months, days: sign * days, nanoseconds: BigInt(sign) * nanoseconds }),
    ),
};

/** Valid values that no literal spells. */
const ODD: Partial<Record<NativeKind, fc.Arbitrary<Uint8Array>>> = {
  boolean: bytes(0, 1),
  float: bytes(4),
  double: bytes(8),
  varint: bytes(0, 4),
  decimal: bytes(5, 7),
  int: fc.constant(EMPTY),
  timestamp: fc.constant(EMPTY),
  uuid: fc.constant(EMPTY),
  timeuuid: fc.constant(EMPTY),
};

export function anyValue(type: CqlType, odd: boolean): fc.Arbitrary<Uint8Array> {
  const nested = nestedTypes(type).map((item) => anyValue(item, odd && type.kind !== 'vector'));
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return fc.array(fc.tuple(...nested), { maxLength: 3 }).map((items) => packerOf(type)(items.flat()));
    case 'vector':
      return fc.array(nested[0], { minLength: type.dimensions, maxLength: type.dimensions }).map(packerOf(type));
    case 'tuple':
    case 'udt':
      return fc
        .tuple(fc.tuple(...nested.map((field) => fc.option(field, { freq: 3 }))), fc.nat(2 * nested.length))
        .map(([fields, length]) => packerOf(type)(odd ? fields.slice(0, length) : fields));
    default: {
      const unusual = odd ? ODD[type.kind] : undefined;
      return unusual ? fc.oneof(USUAL[type.kind], unusual) : USUAL[type.kind];
    }
  }
}

export function typedValues(count: number, odd: boolean): fc.Arbitrary<{ type: CqlType; values: Uint8Array[] }> {
  return anyType.chain((type) =>
    fc.array(anyValue(type, odd), { minLength: count, maxLength: count }).map((values) => ({ type, values })),
  );
}
