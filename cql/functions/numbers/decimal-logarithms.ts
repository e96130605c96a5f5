import { invalid } from '../../errors.ts';
import { compareDecimals, type Decimal, digitsOf, magnitudeOf, powerOfTen } from '../../types/numbers/decimal.ts';
import { absolute, MIN_DIGITS, roundToDigits, ZERO } from './decimal-arithmetic.ts';

// exp and log of decimals, to as many digits as the argument has and at least 32.

const ONE: Decimal = { unscaled: 1n, scale: 0 };
const GUARD_DIGITS = 40;
/** The work grows faster than the square of the digits, and this many take milliseconds. */
const MAX_DIGITS = 500;
/** e to a power of more digits than this has an exponent past 32 bits. */
const MAX_POWER_DIGITS = 10;

/** Numbers with a fixed count of binary places, held as integers. */
class FixedPoint {
  readonly bits: bigint;
  readonly one: bigint;

  constructor(private readonly places: number) {
    this.bits = BigInt(Math.ceil(places * Math.log2(10)));
    this.one = 1n << this.bits;
  }

  from({ unscaled, scale }: Decimal): bigint {
    return scale < 0 ? (unscaled * powerOfTen(-scale)) << this.bits : (unscaled << this.bits) / powerOfTen(scale);
  }

  /** The value times 10^`exponent`, rounded. */
  toDecimal(value: bigint, exponent: number, digits: number): Decimal {
    const unscaled = (value * powerOfTen(this.places)) >> this.bits;
    return roundToDigits({ unscaled, scale: this.places - exponent }, digits, 'half_even');
  }

  /** For a power below 3 in size. Halving it first shortens the series, and squaring undoes that. */
  exp(power: bigint): bigint {
    const halvings = BigInt(Math.ceil(Math.sqrt(Number(this.bits))));
    const bits = this.bits + halvings;
    let sum = 1n << bits;
    for (let term = power, index = 2n; term !== 0n; index++) {
      sum += term;
      term = ((term * power) >> bits) / index;
    }
    for (let step = 0n; step < halvings; step++) sum = (sum * sum) >> bits;
    return sum >> halvings;
  }

  /** For a value from 0.1 to 10: a double's estimate, corrected by the series of 2 atanh. */
  log(value: bigint): bigint {
    const estimate =
      BigInt(Math.round(Math.log(Number(value >> (this.bits - 60n)) / 2 ** 60) * 2 ** 60)) << (this.bits - 60n);
    const reached = this.exp(estimate);
    const ratio = (absolute(value - reached) << this.bits) / (value + reached);
    const square = (ratio * ratio) >> this.bits;
    let sum = 0n;
    for (let term = ratio, index = 1n; term !== 0n; index += 2n) {
      sum += term / index;
      term = (term * square) >> this.bits;
    }
    return estimate + (value < reached ? -2n : 2n) * sum;
  }

  logOfTen(): bigint {
    return this.log(10n * this.one);
  }
}

function precisionFor(value: Decimal): number {
  const digits = digitsOf(value.unscaled).length;
  if (digits > MAX_DIGITS) throw invalid(`exp, log and log10 take a number of at most ${MAX_DIGITS} digits.`);
  return Math.max(digits, MIN_DIGITS);
}

export function expOfDecimal(power: Decimal): Decimal {
  if (power.unscaled === 0n) return ONE;
  if (magnitudeOf(power) > MAX_POWER_DIGITS) throw invalid('The result of exp is outside the range of a decimal.');
  const digits = precisionFor(power);
  const fixed = new FixedPoint(digits + GUARD_DIGITS);
  const value = magnitudeOf(power) < -digits - GUARD_DIGITS ? 0n : fixed.from(power);
  const logOfTen = fixed.logOfTen();
  return fixed.toDecimal(fixed.exp(value % logOfTen), Number(value / logOfTen), digits);
}

export function logOfDecimal(value: Decimal, base: 'e' | 10): Decimal {
  if (value.unscaled <= 0n) throw invalid('A logarithm takes a decimal or varint above zero.');
  if (compareDecimals(value, ONE) === 0) return ZERO;
  const digits = precisionFor(value);
  // Near 1 the logarithm starts with as many zeros as the value has digits.
  const fixed = new FixedPoint(2 * digits + GUARD_DIGITS);
  const exponent = magnitudeOf(value) - 1;
  const logOfTen = fixed.logOfTen();
  const log =
    fixed.log(fixed.from({ unscaled: value.unscaled, scale: value.scale + exponent })) + BigInt(exponent) * logOfTen;
  return fixed.toDecimal(base === 'e' ? log : (log << fixed.bits) / logOfTen, 0, digits);
}
