import { readInt32 } from '../bytes/int64.ts';
import { UUID_TIME_ORDER } from '../types/compare.ts';
import { decodeDecimal, digitsOf, signOf } from '../types/numbers/decimal.ts';
import { encodeVarint, significantStart } from '../types/numbers/varint.ts';
import { decodeDouble, decodeFloat, encodeDouble, encodeFloat } from '../types/scalars.ts';
import type { NativeKind } from '../types/type.ts';
import type { Encoding, Mask } from './encoding.ts';

// What follows the byte PRESENT for each native type. No value here is empty.

/** The bytes as they are, with `sign` flipped in the first. */
function fixed(width: number, sign: 0x00 | 0x80, mask: Mask): Encoding {
  const copy: Encoding['decode'] = (source, from, out) => {
    const to = out.reserve(width);
    const target = out.bytes;
    target[to] = source[from] ^ sign ^ mask;
    for (let index = 1; index < width; index++) target[to + index] = source[from + index] ^ mask;
    return from + width;
  };
  return {
    lossy: false,
    encode: (value, start, _end, out) => copy(value, start, out),
    skip: (_bytes, at) => at + width,
    decode: copy,
  };
}

function boolean(mask: Mask): Encoding {
  return {
    ...fixed(1, 0, mask),
    lossy: true,
    encode: (value, start, _end, out) => out.byte(Math.sign(value[start]) ^ mask),
  };
}

/** A positive number has its sign flipped, a negative one all its bits. Every NaN becomes the usual one. */
function floating(width: 4 | 8, mask: Mask): Encoding {
  const [positive, negative] = [fixed(width, 0x80, mask), fixed(width, 0, mask ? 0x00 : 0xff)];
  const read = width === 4 ? decodeFloat : decodeDouble;
  const nan = width === 4 ? encodeFloat(Number.NaN) : encodeDouble(Number.NaN);
  return {
    lossy: true,
    encode(value, start, end, out) {
      if (Number.isNaN(read(value, start))) positive.encode(nan, 0, width, out);
      else (value[start] < 0x80 ? positive : negative).encode(value, start, end, out);
    },
    skip: positive.skip,
    decode: (bytes, at, out) => ((bytes[at] ^ mask) < 0x80 ? negative : positive).decode(bytes, at, out),
  };
}

const TERMINATOR = 0x00;
const ESCAPE = 0x01;

/** 00 becomes 01 01, 01 becomes 01 02, and 00 ends the value. */
function escaped(mask: Mask): Encoding {
  const skip: Encoding['skip'] = (bytes, start) => {
    let at = start;
    while (at < bytes.length && bytes[at] !== (TERMINATOR ^ mask)) at++;
    return at + 1;
  };
  return {
    lossy: false,
    encode(value, start, end, out) {
      let to = out.reserve(2 * (end - start) + 1);
      const target = out.bytes;
      for (let at = start; at < end; at++) {
        const byte = value[at];
        if (byte <= ESCAPE) target[to++] = ESCAPE ^ mask;
        target[to++] = (byte <= ESCAPE ? byte + 1 : byte) ^ mask;
      }
      target[to] = TERMINATOR ^ mask;
      out.length = to + 1;
    },
    skip,
    decode(bytes, start, out) {
      const last = skip(bytes, start) - 1;
      let to = out.reserve(last - start);
      const target = out.bytes;
      for (let at = start; at < last; at++) {
        const byte = bytes[at] ^ mask;
        target[to++] = byte === ESCAPE ? (bytes[++at] ^ mask) - 1 : byte;
      }
      out.length = to;
      return last + 1;
    },
  };
}

/** Sixteen bytes with the time first, and `tailSign` flipped in each of the last eight. */
function timeOrdered(tailSign: 0x00 | 0x80, mask: Mask): Encoding {
  return {
    lossy: false,
    encode(value, start, _end, out) {
      const to = out.reserve(16);
      const target = out.bytes;
      for (let index = 0; index < 8; index++) {
        target[to + index] = value[start + UUID_TIME_ORDER[index]] ^ mask;
        target[to + 8 + index] = value[start + 8 + index] ^ tailSign ^ mask;
      }
    },
    skip: (_bytes, at) => at + 16,
    decode(bytes, at, out) {
      const to = out.reserve(16);
      const target = out.bytes;
      for (let index = 0; index < 8; index++) {
        target[to + UUID_TIME_ORDER[index]] = bytes[at + index] ^ mask;
        target[to + 8 + index] = bytes[at + 8 + index] ^ tailSign ^ mask;
      }
      return at + 16;
    },
  };
}

function uuid(mask: Mask): Encoding {
  const [byTime, byBytes] = [timeOrdered(0, mask), fixed(16, 0, mask)];
  return {
    lossy: false,
    encode(value, start, end, out) {
      const version = value[start + 6] >> 4;
      out.byte(version ^ mask);
      (version === 1 ? byTime : byBytes).encode(value, start, end, out);
    },
    skip: (_bytes, at) => at + 17,
    decode: (bytes, at, out) => ((bytes[at] ^ mask) === 1 ? byTime : byBytes).decode(bytes, at + 1, out),
  };
}

const LENGTH_BIAS = 0x8000;

/** The length, negated for a negative number, then the shortest two's complement. */
function varint(mask: Mask): Encoding {
  const skip: Encoding['skip'] = (bytes, at) =>
    at + 2 + Math.abs((((bytes[at] ^ mask) << 8) | (bytes[at + 1] ^ mask)) - LENGTH_BIAS);
  return {
    lossy: true,
    encode(value, start, end, out) {
      const first = significantStart(value, start, end);
      out.short((LENGTH_BIAS + (value[first] < 0x80 ? end - first : first - end)) ^ (mask * 0x101));
      for (let at = first; at < end; at++) out.byte(value[at] ^ mask);
    },
    skip,
    decode(bytes, start, out) {
      const end = skip(bytes, start);
      for (let at = start + 2; at < end; at++) out.byte(bytes[at] ^ mask);
      return end;
    },
  };
}

const SIGN_BIAS = 2;
const MAGNITUDE_BIAS = 2 ** 39;

/** The sign; then, inverted if it is negative, the magnitude and the digits in pairs, without trailing zeros. */
function decimal(mask: Mask): Encoding {
  const maskOf = (sign: number): number => (sign < 0 ? mask ^ 0xff : mask);
  const skip: Encoding['skip'] = (bytes, at) => {
    const sign = (bytes[at] ^ mask) - SIGN_BIAS;
    return sign === 0 ? at + 1 : bytes.indexOf(TERMINATOR ^ maskOf(sign), at + 6) + 1;
  };
  return {
    lossy: true,
    encode(value, start, end, out) {
      const { unscaled, scale } = decodeDecimal(value, start, end);
      const sign = signOf(unscaled);
      out.byte((sign + SIGN_BIAS) ^ mask);
      if (sign === 0) return;
      const inner = maskOf(sign);
      const digits = digitsOf(unscaled);
      const magnitude = digits.length - scale + MAGNITUDE_BIAS;
      out.byte((magnitude / 2 ** 32) ^ inner);
      out.int(magnitude ^ (inner ? -1 : 0));
      let count = digits.length;
      while (digits[count - 1] === '0') count--;
      for (let index = 0; index < count; index += 2)
        out.byte((1 + Number(digits[index] + (digits[index + 1] ?? '0'))) ^ inner);
      out.byte(TERMINATOR ^ inner);
    },
    skip,
    decode(bytes, start, out) {
      const sign = (bytes[start] ^ mask) - SIGN_BIAS;
      const end = skip(bytes, start);
      const inner = maskOf(sign);
      let digits = '';
      for (let at = start + 6; at < end - 1; at++) digits += String((bytes[at] ^ inner) - 1).padStart(2, '0');
      if (digits.endsWith('0')) digits = digits.slice(0, -1);
      // A scale has 32 bits, so the magnitude's top byte only matters to the order.
      out.int(sign === 0 ? 0 : digits.length - (readInt32(bytes, start + 2) ^ (inner ? -1 : 0)));
      out.raw(encodeVarint(BigInt(sign) * BigInt(digits)));
      return end;
    },
  };
}

export const SCALAR_ENCODINGS: Record<NativeKind, (mask: Mask) => Encoding> = {
  ascii: escaped,
  bigint: (mask) => fixed(8, 0x80, mask),
  blob: escaped,
  boolean,
  counter: (mask) => fixed(8, 0x80, mask),
  date: (mask) => fixed(4, 0, mask),
  decimal,
  double: (mask) => floating(8, mask),
  duration: escaped,
  float: (mask) => floating(4, mask),
  inet: escaped,
  int: (mask) => fixed(4, 0x80, mask),
  smallint: (mask) => fixed(2, 0x80, mask),
  text: escaped,
  time: (mask) => fixed(8, 0, mask),
  timestamp: (mask) => fixed(8, 0x80, mask),
  timeuuid: (mask) => timeOrdered(0x80, mask),
  tinyint: (mask) => fixed(1, 0x80, mask),
  uuid,
  varint,
};
