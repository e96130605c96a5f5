import { readInt32 } from '../../bytes/int64.ts';
import { packFields, splitFields } from '../../types/composite.ts';
import { type Decimal, decodeDecimal, encodeDecimal, formatDecimal } from '../../types/numbers/decimal.ts';
import { decodeVarint, encodeVarint } from '../../types/numbers/varint.ts';
import { decodeDouble, decodeFloat, encodeDouble, encodeFloat } from '../../types/scalars.ts';
import type { NumericKind } from '../../types/traits.ts';
import type { Value } from '../../types/type.ts';
import type { Accumulator } from '../function.ts';
import {
  DECODE_SMALL,
  decimalFromDouble,
  decimalFromInteger,
  type IntegerKind,
  integerEncoder,
  isFloating,
  isSmall,
} from './convert.ts';
import { addDecimals, divideToScale, negateDecimal, ZERO } from './decimal-arithmetic.ts';

// sum and avg. Each skips empty values, gives 0 for no values, and has a result of its argument's type.

export type Total = 'sum' | 'avg';

export function startTotal(total: Total, kind: NumericKind, state: Uint8Array | null): Accumulator {
  const saved = state === null ? null : (splitFields(state) as Uint8Array[]);
  if (kind === 'decimal') return new DecimalTotal(total, saved);
  return isFloating(kind) ? new FloatingTotal(total, kind, saved) : new IntegerTotal(total, kind, saved);
}

/** Below this, adding 32 more bits to a double is exact. */
const EXACT_LIMIT = 2 ** 52;

/** Exact. The upper and lower 32 bits add up in doubles, which spill into a BigInt before they would round. */
class IntegerTotal implements Accumulator {
  private count = 0;
  private spilled = 0n;
  private high = 0;
  private low = 0;
  private readonly decodeSmall: typeof readInt32 | null;

  constructor(
    private readonly total: Total,
    private readonly kind: IntegerKind,
    saved: readonly Uint8Array[] | null,
  ) {
    this.decodeSmall = isSmall(kind) ? DECODE_SMALL[kind] : null;
    if (saved === null) return;
    this.count = decodeDouble(saved[0]);
    this.spilled = decodeVarint(saved[1]);
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    this.count++;
    if (this.decodeSmall !== null) this.low += this.decodeSmall(bytes, start);
    else if (this.kind === 'varint') this.spilled += decodeVarint(bytes, start, end);
    else {
      this.high += readInt32(bytes, start);
      this.low += readInt32(bytes, start + 4) >>> 0;
    }
    if (Math.abs(this.low) > EXACT_LIMIT || Math.abs(this.high) > EXACT_LIMIT) this.spill();
  }

  state(): Uint8Array {
    return packFields([encodeDouble(this.count), encodeVarint(this.spill())]);
  }

  result(): Value {
    const sum = this.spill();
    return integerEncoder(this.kind)(this.total === 'avg' && this.count > 0 ? sum / BigInt(this.count) : sum);
  }

  private spill(): bigint {
    this.spilled += (BigInt(this.high) << 32n) + BigInt(this.low);
    this.high = 0;
    this.low = 0;
    return this.spilled;
  }
}

/** Kahan's summation. An average whose sum leaves the range of a double goes on as a decimal. */
class FloatingTotal implements Accumulator {
  private count = 0;
  private sum = 0;
  private error = 0;
  /** The plain sum, which stays infinite where the compensated one turns into NaN. */
  private plain = 0;
  private overflowed: Decimal | null = null;

  constructor(
    private readonly total: Total,
    private readonly kind: 'float' | 'double',
    saved: readonly Uint8Array[] | null,
  ) {
    if (saved === null) return;
    [this.count, this.sum, this.error, this.plain] = saved.slice(0, 4).map((field) => decodeDouble(field));
    this.overflowed = saved[4] && decodeDecimal(saved[4]);
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    const value = this.kind === 'float' ? decodeFloat(bytes, start) : decodeDouble(bytes, start);
    const corrected = value - this.error;
    const sum = this.sum + corrected;
    if (!Number.isFinite(sum) && this.total === 'avg') this.addPastRange(value);
    this.count++;
    this.plain += value;
    this.error = sum - this.sum - corrected;
    this.sum = sum;
  }

  state(): Uint8Array {
    const doubles = [this.count, this.sum, this.error, this.plain].map(encodeDouble);
    return packFields([...doubles, this.overflowed && encodeDecimal(this.overflowed)]);
  }

  result(): Value {
    return (this.kind === 'float' ? encodeFloat : encodeDouble)(this.value());
  }

  private addPastRange(value: number): void {
    if (!Number.isFinite(value)) {
      if (this.overflowed !== null) this.plain = 0;
      this.overflowed = null;
      return;
    }
    const before = Number.isFinite(this.sum) ? decimalFromDouble(this.sum) : this.overflowed;
    this.overflowed = before && addDecimals(before, decimalFromDouble(value));
  }

  private value(): number {
    if (this.overflowed !== null) return Number(formatDecimal(share(this.overflowed, this.count)));
    const compensated = this.sum + this.error;
    const sum =
      Number.isNaN(compensated) && Math.abs(this.plain) === Number.POSITIVE_INFINITY ? this.plain : compensated;
    return this.total === 'avg' && this.count > 0 ? sum / this.count : sum;
  }
}

/** As in Cassandra, the average is a running one, rounded at each step to the scale of its values. */
class DecimalTotal implements Accumulator {
  private count = 0;
  private value = ZERO;

  constructor(
    private readonly total: Total,
    saved: readonly Uint8Array[] | null,
  ) {
    if (saved === null) return;
    this.count = decodeDouble(saved[0]);
    this.value = decodeDecimal(saved[1]);
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    this.count++;
    const value = decodeDecimal(bytes, start, end);
    const change = this.total === 'sum' ? value : share(addDecimals(value, negateDecimal(this.value)), this.count);
    this.value = addDecimals(this.value, change);
  }

  state(): Uint8Array {
    return packFields([encodeDouble(this.count), this.result()]);
  }

  result(): Value {
    return encodeDecimal(this.value);
  }
}

function share(value: Decimal, count: number): Decimal {
  return divideToScale(value, decimalFromInteger(BigInt(count)), value.scale, 'half_even');
}
