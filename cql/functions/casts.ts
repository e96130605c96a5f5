import { encodeDecimal } from '../types/numbers/decimal.ts';
import { shortestForFloat } from '../types/numbers/floating.ts';
import { decodeDouble, decodeFloat, encodeDouble, encodeFloat, encodeText } from '../types/scalars.ts';
import { formatValue } from '../types/text.ts';
import { NUMERIC_KINDS, type NumericKind } from '../types/traits.ts';
import { type CqlType, NATIVE, type NativeKind } from '../types/type.ts';
import { type PureFunction, strict } from './function.ts';
import {
  decimalFromDouble,
  decimalFromInteger,
  doubleReader,
  ENCODE_SMALL,
  floatReader,
  integerEncoder,
  integerReader,
  intReader,
  isSmall,
  type Reader,
} from './numbers/convert.ts';
import { conversion } from './time.ts';

const PRINTABLE: readonly NativeKind[] = [
  ...NUMERIC_KINDS,
  'inet',
  'boolean',
  'timeuuid',
  'timestamp',
  'date',
  'time',
  'uuid',
];

function cast<T>(from: NativeKind, to: NativeKind, read: Reader<T>, encode: (value: T) => Uint8Array): PureFunction {
  return strict(`cast_as_${to}`, [NATIVE[from]], NATIVE[to], (args) => encode(read(args[0])));
}

function numericCast(from: NumericKind, to: NumericKind): PureFunction {
  if (isSmall(to)) return cast(from, to, intReader(from), ENCODE_SMALL[to]);
  if (to === 'float') return cast(from, to, floatReader(from), encodeFloat);
  if (to === 'double') return cast(from, to, doubleReader(from), encodeDouble);
  if (to !== 'decimal') return cast(from, to, integerReader(from), integerEncoder(to));
  if (from === 'float')
    return cast(from, to, (value) => decimalFromDouble(shortestForFloat(decodeFloat(value))), encodeDecimal);
  if (from === 'double') return cast(from, to, (value) => decimalFromDouble(decodeDouble(value)), encodeDecimal);
  return cast(from, to, integerReader(from), (value) => encodeDecimal(decimalFromInteger(value)));
}

export const CASTS: readonly PureFunction[] = [
  ...NUMERIC_KINDS.flatMap((from) =>
    NUMERIC_KINDS.filter((to) => to !== from && to !== 'counter').map((to) => numericCast(from, to)),
  ),
  ...PRINTABLE.flatMap((from) =>
    (['ascii', 'text'] as const).map((to) => cast(from, to, (value) => formatValue(NATIVE[from], value), encodeText)),
  ),
  strict('cast_as_text', [NATIVE.ascii], NATIVE.text, (args) => args[0]),
  conversion('cast_as_date', 'timeuuid', 'date'),
  conversion('cast_as_date', 'timestamp', 'date'),
  conversion('cast_as_timestamp', 'timeuuid', 'timestamp'),
  conversion('cast_as_timestamp', 'date', 'timestamp'),
];

export function castsTo(type: CqlType): readonly PureFunction[] {
  return CASTS.filter(({ returns }) => returns.kind === type.kind);
}
