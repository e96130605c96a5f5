import { type CqlError, invalid } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import {
  compareDecimals,
  type Decimal,
  digitsOf,
  magnitudeOf,
  powerOfTen,
  signOf,
} from '../../types/numbers/decimal.ts';
import { tooManyDigits } from '../../types/numbers/varint.ts';

// Results have the digits and the scale that Java's BigDecimal gives them. No step costs more than its operands'
// digits allow, however large their exponents are.

export type Rounding = 'half_up' | 'half_even';

export const ZERO: Decimal = { unscaled: 0n, scale: 0 };

/** A quotient has at least this many digits, and as many after the point. */
export const MIN_DIGITS = 32;
const MAX_QUOTIENT_SCALE = 1000;
/** Operands whose scales are this close are aligned without a look at their digits. */
const NEAR_SCALES = 64;
const SURELY_SHORT = 10n ** 30n;

export function divisionByZero(): CqlError {
  return invalid('The divisor is zero.');
}

export function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function negateDecimal({ unscaled, scale }: Decimal): Decimal {
  return { unscaled: -unscaled, scale };
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  const [left, right] = Math.abs(a.scale - b.scale) <= NEAR_SCALES ? [a, b] : [nearTo(b, a), nearTo(a, b)];
  const scale = Math.max(left.scale, right.scale);
  return roundToDigits(
    { unscaled: unscaledAt(left, scale) + unscaledAt(right, scale), scale },
    LIMITS.numberDigits,
    'half_up',
  );
}

/** Stands in for an addend that lies wholly below the digits that a sum with `other` can keep. */
function nearTo(other: Decimal, addend: Decimal): Decimal {
  if (addend.unscaled === 0n && addend.scale < other.scale) return { unscaled: 0n, scale: other.scale };
  if (other.unscaled === 0n) return addend;
  const scale = Math.max(other.scale, LIMITS.numberDigits - magnitudeOf(other)) + 3;
  return -magnitudeOf(addend) >= scale ? { unscaled: BigInt(signOf(addend.unscaled)), scale } : addend;
}

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  return roundToDigits({ unscaled: a.unscaled * b.unscaled, scale: a.scale + b.scale }, LIMITS.numberDigits, 'half_up');
}

export function divideDecimals(a: Decimal, b: Decimal): Decimal {
  const wanted = Math.max(MIN_DIGITS - (magnitudeOf(a) - magnitudeOf(b)), a.scale, b.scale, MIN_DIGITS);
  const { unscaled, scale } = divideToScale(a, b, Math.min(wanted, MAX_QUOTIENT_SCALE), 'half_up');
  const zeros = trailingZeros(unscaled);
  return unscaled === 0n ? ZERO : { unscaled: unscaled / powerOfTen(zeros), scale: scale - zeros };
}

export function divideToScale(a: Decimal, b: Decimal, scale: number, rounding: Rounding): Decimal {
  if (b.unscaled === 0n) throw divisionByZero();
  const shift = scale - a.scale + b.scale;
  if (Math.abs(shift) > NEAR_SCALES) {
    const digits = magnitudeOf(a) - magnitudeOf(b) + scale;
    if (a.unscaled === 0n || digits < -1) return { unscaled: 0n, scale };
    if (digits > LIMITS.numberDigits + MAX_QUOTIENT_SCALE) throw tooManyDigits();
  }
  const dividend = a.unscaled * powerOfTen(Math.max(shift, 0));
  return { unscaled: roundedQuotient(dividend, b.unscaled * powerOfTen(Math.max(-shift, 0)), rounding), scale };
}

export function remainderOfDecimals(a: Decimal, b: Decimal): Decimal {
  if (b.unscaled === 0n) throw divisionByZero();
  if (compareDecimals({ ...a, unscaled: absolute(a.unscaled) }, { ...b, unscaled: absolute(b.unscaled) }) < 0) return a;
  if (magnitudeOf(a) - magnitudeOf(b) > LIMITS.numberDigits) throw tooManyDigits();
  const scale = Math.max(a.scale, b.scale);
  const [dividend, divisor] = [unscaledAt(a, scale), unscaledAt(b, scale)];
  const spare = Math.min(scale - a.scale, trailingZeros(dividend / divisor));
  return { unscaled: (dividend % divisor) / powerOfTen(spare), scale: scale - spare };
}

export function roundToDigits(value: Decimal, digits: number, rounding: Rounding): Decimal {
  const excess = absolute(value.unscaled) < SURELY_SHORT ? 0 : digitsOf(value.unscaled).length - digits;
  if (excess <= 0) return value;
  const unscaled = roundedQuotient(value.unscaled, powerOfTen(excess), rounding);
  // Rounding 999 up gives one digit too many again.
  return roundToDigits({ unscaled, scale: value.scale - excess }, digits, rounding);
}

/** Without its fraction. */
export function wholePart(value: Decimal): bigint {
  if (value.unscaled === 0n || magnitudeOf(value) <= 0) return 0n;
  if (magnitudeOf(value) > 2 * LIMITS.numberDigits) throw tooManyDigits();
  return value.scale > 0 ? value.unscaled / powerOfTen(value.scale) : unscaledAt(value, 0);
}

function unscaledAt({ unscaled, scale }: Decimal, greaterScale: number): bigint {
  return scale === greaterScale ? unscaled : unscaled * powerOfTen(greaterScale - scale);
}

function roundedQuotient(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const quotient = dividend / divisor;
  const pastHalf = 2n * absolute(dividend % divisor) - absolute(divisor);
  const away = pastHalf > 0n || (pastHalf === 0n && (rounding === 'half_up' || quotient % 2n !== 0n));
  return away ? quotient + BigInt(signOf(dividend) * signOf(divisor)) : quotient;
}

function trailingZeros(value: bigint): number {
  const digits = digitsOf(value);
  let count = 0;
  while (digits[digits.length - 1 - count] === '0') count++;
  return count;
}
