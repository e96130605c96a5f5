import { type Decimal, decodeDecimal, encodeDecimal } from '../types/numbers/decimal.ts';
import { decodeVarint, encodeVarint } from '../types/numbers/varint.ts';
import { encodeBigint, encodeDouble, encodeFloat } from '../types/scalars.ts';
import { NUMERIC_KINDS, type NumericKind } from '../types/traits.ts';
import { NATIVE } from '../types/type.ts';
import { type PureFunction, strict } from './function.ts';
import {
  decimalFromInteger,
  doubleReader,
  ENCODE_SMALL,
  integerEncoder,
  integerReader,
  isFloating,
  isSmall,
  type Reader,
  saturateToBigint,
  saturateToInt,
} from './numbers/convert.ts';
import { absolute, divideToScale, wholePart } from './numbers/decimal-arithmetic.ts';
import { expOfDecimal, logOfDecimal } from './numbers/decimal-logarithms.ts';

// Each function gives a result of its argument's type.

type Operation = (kind: NumericKind) => Reader<Uint8Array>;

function onDecimals(compute: (value: Decimal) => Decimal): Reader<Uint8Array> {
  return (value) => encodeDecimal(compute(decodeDecimal(value)));
}

function onDoubles(kind: NumericKind, compute: (value: number) => number): Reader<Uint8Array> {
  const read = doubleReader(kind);
  if (isFloating(kind)) return (value) => (kind === 'float' ? encodeFloat : encodeDouble)(compute(read(value)));
  if (isSmall(kind)) return (value) => ENCODE_SMALL[kind](saturateToInt(compute(read(value))));
  return (value) => encodeBigint(saturateToBigint(compute(read(value))));
}

function transcendental(ofDouble: (value: number) => number, ofDecimal: (value: Decimal) => Decimal): Operation {
  return (kind) => {
    if (kind === 'varint')
      return (value) => encodeVarint(wholePart(ofDecimal(decimalFromInteger(decodeVarint(value)))));
    return kind === 'decimal' ? onDecimals(ofDecimal) : onDoubles(kind, ofDouble);
  };
}

const OPERATIONS: Record<string, Operation> = {
  exp: transcendental(Math.exp, expOfDecimal),
  log: transcendental(Math.log, (value) => logOfDecimal(value, 'e')),
  log10: transcendental(Math.log10, (value) => logOfDecimal(value, 10)),
  abs(kind) {
    if (kind === 'decimal') return onDecimals(({ unscaled, scale }) => ({ unscaled: absolute(unscaled), scale }));
    if (isFloating(kind)) return onDoubles(kind, Math.abs);
    const [read, encode] = [integerReader(kind), integerEncoder(kind)];
    return (value) => encode(absolute(read(value)));
  },
  round(kind) {
    if (kind === 'decimal') return onDecimals((value) => divideToScale(value, decimalFromInteger(1n), 0, 'half_up'));
    // As in Cassandra, the result passes through an integer of the same size.
    if (kind === 'float') return onDoubles(kind, (value) => saturateToInt(Math.round(value)));
    return kind === 'double'
      ? onDoubles(kind, (value) => Number(saturateToBigint(Math.round(value))))
      : (value) => value;
  },
};

export const MATH_FUNCTIONS: readonly PureFunction[] = Object.entries(OPERATIONS).flatMap(([name, operation]) =>
  NUMERIC_KINDS.map((kind) => {
    const compute = operation(kind);
    return strict(name, [NATIVE[kind]], NATIVE[kind], (args) => compute(args[0]));
  }),
);
