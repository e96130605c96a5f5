import type { ArithmeticOperator } from '../syntax/ast.ts';
import { type Decimal, decodeDecimal, encodeDecimal } from '../types/numbers/decimal.ts';
import { decodeVarint } from '../types/numbers/varint.ts';
import { encodeDouble, encodeFloat } from '../types/scalars.ts';
import { NUMERIC_KINDS, type NumericKind } from '../types/traits.ts';
import { NATIVE } from '../types/type.ts';
import { checkValueSize } from '../types/validate.ts';
import { type PureFunction, reportingFailure, strict } from './function.ts';
import {
  decimalFromDouble,
  decimalFromInteger,
  doubleReader,
  ENCODE_SMALL,
  floatReader,
  integerEncoder,
  integerReader,
  isFloating,
  isSmall,
  type Reader,
} from './numbers/convert.ts';
import {
  addDecimals,
  divideDecimals,
  divisionByZero,
  multiplyDecimals,
  negateDecimal,
  remainderOfDecimals,
} from './numbers/decimal-arithmetic.ts';
import { durationOperation } from './time.ts';

type Arithmetic<T> = Record<ArithmeticOperator, (a: T, b: T) => T> & { negate(a: T): T };

const FLOATING: Arithmetic<number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  negate: (a) => -a,
};

/** Encoding cuts the result to a whole number of its size. */
const SMALL: Arithmetic<number> = {
  ...FLOATING,
  '*': Math.imul,
  '/': (a, b) => a / nonZero(b),
  '%': (a, b) => a % nonZero(b),
};

const INTEGER: Arithmetic<bigint> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / nonZero(b),
  '%': (a, b) => a % nonZero(b),
  negate: (a) => -a,
};

const DECIMAL: Arithmetic<Decimal> = {
  '+': addDecimals,
  '-': (a, b) => addDecimals(a, negateDecimal(b)),
  '*': multiplyDecimals,
  '/': divideDecimals,
  '%': remainderOfDecimals,
  negate: negateDecimal,
};

function nonZero<T extends number | bigint>(divisor: T): T {
  if (!divisor) throw divisionByZero();
  return divisor;
}

type Compute = (args: readonly Uint8Array[]) => Uint8Array;

/** Computing in one type of result, from operands of any type that widens to it. */
interface Domain {
  operation(operator: ArithmeticOperator, left: NumericKind, right: NumericKind): Compute;
  negation(operand: NumericKind): Compute;
}

function domain<T>(
  arithmetic: Arithmetic<T>,
  readerOf: (kind: NumericKind) => Reader<T>,
  encode: (result: T) => Uint8Array,
): Domain {
  return {
    operation(operator, left, right) {
      const [operate, readLeft, readRight] = [arithmetic[operator], readerOf(left), readerOf(right)];
      return (args) => encode(operate(readLeft(args[0]), readRight(args[1])));
    },
    negation(operand) {
      const read = readerOf(operand);
      return (args) => encode(arithmetic.negate(read(args[0])));
    },
  };
}

/** As in Cassandra, an operand of fixed size reaches a decimal by way of a double. */
function decimalOperand(kind: NumericKind): Reader<Decimal> {
  if (kind === 'decimal') return decodeDecimal;
  if (kind === 'varint') return (value) => decimalFromInteger(decodeVarint(value));
  const read = doubleReader(kind);
  return (value) => decimalFromDouble(read(value));
}

function domainOf(kind: NumericKind): Domain {
  if (isSmall(kind)) return domain(SMALL, doubleReader, ENCODE_SMALL[kind]);
  if (kind === 'float') return domain(FLOATING, floatReader, encodeFloat);
  if (kind === 'double') return domain(FLOATING, doubleReader, encodeDouble);
  if (kind === 'decimal') return domain(DECIMAL, decimalOperand, encodeDecimal);
  return domain(INTEGER, integerReader, integerEncoder(kind));
}

const RANKS: Record<NumericKind, number> = {
  tinyint: 0,
  smallint: 1,
  int: 2,
  float: 2,
  bigint: 3,
  counter: 3,
  double: 3,
  varint: 4,
  decimal: 4,
};

/** As wide as the wider operand, and with a fraction if either has one. */
function resultKind(left: NumericKind, right: NumericKind): NumericKind {
  const rank = Math.max(RANKS[left], RANKS[right]);
  if ([left, right].some((kind) => isFloating(kind) || kind === 'decimal'))
    return (['float', 'double', 'decimal'] as const)[rank - RANKS.float];
  return (['tinyint', 'smallint', 'int', 'bigint', 'varint'] as const)[rank];
}

function concatenation(left: 'text' | 'ascii', right: 'text' | 'ascii'): PureFunction {
  return strict('+', [NATIVE[left], NATIVE[right]], NATIVE[left === right ? left : 'text'], ([first, second]) => {
    checkValueSize(first.length + second.length);
    const joined = new Uint8Array(first.length + second.length);
    joined.set(first);
    joined.set(second, first.length);
    return joined;
  });
}

const overloads = new Map<ArithmeticOperator, readonly PureFunction[]>();

/** There are hundreds in all, so each operator's are made when it is first used. */
export function overloadsOf(operator: ArithmeticOperator): readonly PureFunction[] {
  const made = overloads.get(operator) ?? makeOverloads(operator).map(reportingFailure);
  overloads.set(operator, made);
  return made;
}

function makeOverloads(operator: ArithmeticOperator): PureFunction[] {
  const made = NUMERIC_KINDS.flatMap((left) =>
    NUMERIC_KINDS.map((right) => {
      const result = resultKind(left, right);
      return strict(
        operator,
        [NATIVE[left], NATIVE[right]],
        NATIVE[result],
        domainOf(result).operation(operator, left, right),
      );
    }),
  );
  if (operator === '+' || operator === '-')
    made.push(durationOperation(operator, 'timestamp'), durationOperation(operator, 'date'));
  if (operator === '+') {
    made.push(
      concatenation('text', 'text'),
      concatenation('ascii', 'ascii'),
      concatenation('ascii', 'text'),
      concatenation('text', 'ascii'),
    );
  }
  return made;
}

export const NEGATIONS: readonly PureFunction[] = NUMERIC_KINDS.map((kind) =>
  strict('-', [NATIVE[kind]], NATIVE[kind], domainOf(kind).negation(kind)),
);
