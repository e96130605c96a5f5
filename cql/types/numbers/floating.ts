import { compareDecimals, type Decimal, parseDecimal } from './decimal.ts';

/** The powers of ten that a double holds exactly. */
export const EXACT_POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

const FLOATING = /^([+-]?(?:NaN|Infinity))$|^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)[fFdD]?$/;

export function parseDouble(text: string): number | null {
  const match = FLOATING.exec(text.trim());
  return match === null ? null : Number(match[1] ?? match[2]);
}

/** The float nearest to the text. Going through a double alone would round twice. */
export function parseFloat32(text: string): number | null {
  const double = parseDouble(text);
  if (double === null) return null;
  const rounded = Math.fround(double);
  const other = 2 * double - rounded;
  if (rounded === double || !Number.isFinite(other) || Math.fround(other) !== other) return rounded;
  // The double lies just between two floats, so the digits that it lost decide.
  const exact = parseDecimal(text.trim().replace(/[fFdD]$/, '')) as Decimal;
  const side = compareDecimals(exact, parseDecimal(double.toExponential(100)) as Decimal);
  return side === 0 ? rounded : side > 0 ? Math.max(rounded, other) : Math.min(rounded, other);
}

/** The double with the fewest digits that still rounds to this float: 0.1 for 0.100000001490116. */
export function shortestForFloat(float: number): number {
  if (float === 0 || !Number.isFinite(float)) return float;
  const sixDigits = 5 - Math.floor(Math.log10(Math.abs(float)));
  if (sixDigits >= 0 && sixDigits + 3 < EXACT_POWERS_OF_TEN.length) {
    for (let places = sixDigits; places <= sixDigits + 3; places++) {
      const scaled = float * EXACT_POWERS_OF_TEN[places];
      const rounded = Math.round(scaled);
      const even = rounded - scaled === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
      const candidate = even / EXACT_POWERS_OF_TEN[places];
      if (Math.fround(candidate) === float) return candidate;
    }
  }
  for (let digits = 2; ; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
}

/** As Java prints it: always with a fraction, and with an exponent outside 10^-3 to 10^7. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits, exponent] = value.toExponential(size === Number.MIN_VALUE ? 1 : undefined).split('e');
  return `${digits}${digits.includes('.') ? '' : '.0'}E${Number(exponent)}`;
}

export function formatFloat(value: number): string {
  return formatDouble(shortestForFloat(value));
}
