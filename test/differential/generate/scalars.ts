import type { NativeKind } from '../../../cql/types/type.ts';
import { DAY_MS, dateLiteral, decimalLiteral, timeLiteral } from '../../scripts/values/scalars.ts';
import { int, integer, long, signedVint } from '../wire/notation.ts';
import type { Random } from './random.ts';

/** Orders the values of one type as CQL does. Arrays compare element by element, and null comes first. */
export type Rank = null | number | bigint | string | readonly Rank[];

/** One value, in each form that a statement can carry it in. */
export interface Sample {
  readonly literal: string;
  readonly json: string;
  readonly bytes: Buffer | null;
  readonly rank: Rank;
  /** Of the wrong type, or holding such a value. It is never bound. */
  readonly mistyped?: boolean;
}

export function quote(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function bare(text: string, bytes: Buffer, rank: Rank): Sample {
  return { literal: text, json: text, bytes, rank };
}

function quotedInJson(text: string, bytes: Buffer, rank: Rank): Sample {
  return { literal: text, json: JSON.stringify(text), bytes, rank };
}

function quoted(text: string, bytes: Buffer, rank: Rank = bytes.toString('hex')): Sample {
  return { literal: quote(text), json: JSON.stringify(text), bytes, rank };
}

export function integerSample(value: number | bigint, width?: number): Sample {
  return bare(String(value), integer(BigInt(value), width), BigInt(value));
}

function anyInteger(random: Random, bits: number): bigint {
  const limit = 1n << BigInt(bits - 1);
  const wide = (): bigint => random.several(1, 4, () => BigInt(random.between(0, 2 ** 32))).reduce((a, b) => a * b);
  return random.weighted([
    [6, () => BigInt(random.between(-3, 9))],
    [1, () => random.pick([-limit, limit - 1n])],
    [1, () => BigInt.asIntN(bits, BigInt(random.pick([127, 128, 255, 256, -128, -129, 65_536])))],
    [2, () => BigInt.asIntN(bits, wide() * random.pick([1n, -1n]))],
  ]);
}

/** Avoided: digits-of-large-floats. */
function floating(random: Random, width: 4 | 8): Sample {
  const text = random.weighted([
    [5, () => String(random.between(-8, 40) / 4)],
    [3, () => `${random.between(-999, 999) / 100}e${random.between(-9, 4)}`],
    [1, () => random.pick(['0.1', '-0.0', '3.4e38', '1e-40', '16777217', '1e7', '0.001'])],
    [0.4, () => random.pick(['NaN', 'Infinity', '-Infinity'])],
  ]);
  const value = width === 4 ? Math.fround(Number(text)) : Number(text);
  const bytes = Buffer.alloc(width);
  if (width === 4) bytes.writeFloatBE(value);
  else bytes.writeDoubleBE(value);
  const rank = Number.isNaN(value) ? [1] : [0, value, Object.is(value, -0) ? 0 : 1];
  return (Number.isFinite(value) ? bare : quotedInJson)(text, bytes, rank);
}

function decimal(random: Random): Sample {
  const unscaled = anyInteger(random, 80);
  // Avoided: equal-keys-with-different-bytes. No digits end in a zero.
  const digits = unscaled % 10n === 0n && unscaled !== 0n ? unscaled + 1n : unscaled;
  const scale = digits === 0n ? 0 : random.pick([0, 0, 1, 2, 3, 9, -2]);
  const bytes = Buffer.concat([int(scale), integer(digits)]);
  return quotedInJson(decimalLiteral(digits, scale), bytes, digits * 10n ** BigInt(9 - scale));
}

function text(random: Random, alphabet: readonly string[]): Sample {
  const value = random.several(random.chance(0.1) ? 0 : 1, 3, () => random.pick(alphabet)).join('');
  return quoted(value, Buffer.from(value));
}

const ASCII = ['a', 'a', 'b', 'A', 'B', 'z', '0', ' ', "'", '"', '\\', '%', '\t'];
const UNICODE = [...ASCII, 'é', 'É', 'e\u0301', '山', '\uffee', '😀'];

function uuid(random: Random, version: 1 | 4): Sample & { readonly bytes: Buffer } {
  const bytes = Buffer.from(random.several(16, 16, () => random.pick([0, 0, 0, 0, 1, 0x7f, 0x80, 0xff])));
  if (version === 1 && random.chance(0.5)) bytes.fill(1, 0, 8);
  bytes[6] = (version << 4) | (bytes[6] & 1);
  const hex = bytes.toString('hex');
  const time = version === 1 ? hex.slice(12, 16) + hex.slice(8, 12) + hex.slice(0, 8) : hex.slice(0, 16);
  const literal = hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return { ...quotedInJson(literal, bytes, [version, time, hex.slice(16)]), bytes };
}

function timeuuid(random: Random): Sample {
  const sample = uuid(random, 1);
  return { ...sample, rank: [(sample.rank as Rank[])[1], ...new Int8Array(sample.bytes.subarray(8))] };
}

function timestamp(random: Random): Sample {
  const epochMs = random.pick([0, 1_700_000_000_000, 951_782_400_000]) + random.between(-3, 3) * random.pick(STEPS_MS);
  if (random.chance(0.3)) return quotedInJson(String(epochMs), long(epochMs), epochMs);
  const zone = random.pick(['Z', '+0000', '']);
  return quoted(new Date(epochMs).toISOString().replace('Z', zone), long(epochMs), epochMs);
}

const STEPS_MS = [1, 1000, 3_600_000, DAY_MS, 400 * DAY_MS];

function date(random: Random): Sample {
  const days = random.pick([0, 11_016, 19_700, -100_000]) + random.between(-3, 3);
  return quoted(dateLiteral(days), int((days + 2 ** 31) | 0), days);
}

function time(random: Random): Sample {
  const nanos = BigInt(
    random.pick([0, 1, 86_399_999_999_999, random.between(0, 23) * 3.6e12, random.between(0, 8e13)]),
  );
  return quoted(timeLiteral(nanos), long(nanos), nanos);
}

function duration(random: Random): Sample {
  const [months, days, minutes] = random.several(3, 3, () => random.pick([0, 0, 1, 14, 200]));
  const sign = random.chance(0.2) ? -1 : 1;
  const bytes = Buffer.concat([months, days, minutes * 6e10].map((part) => signedVint(BigInt(sign * part))));
  return quotedInJson(`${sign < 0 ? '-' : ''}${months}mo${days}d${minutes}m`, bytes, bytes.toString('hex'));
}

function inet(random: Random): Sample {
  const parts = (count: number): number[] => random.several(count, count, () => random.pick([0, 0, 1, 192, 254]));
  const bytes = Buffer.from(parts(random.chance(0.6) ? 4 : 16));
  return quoted(bytes.length === 4 ? bytes.join('.') : bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:'), bytes);
}

function blob(random: Random): Sample {
  const bytes = Buffer.from(random.several(0, 4, () => random.pick([0, 0, 1, 0x7f, 0x80, 0xfe, 0xff])));
  return quotedInJson(`0x${bytes.toString('hex')}`, bytes, bytes.toString('hex'));
}

function boolean(random: Random): Sample {
  const bit = random.between(0, 1);
  return bare(String(bit === 1), Buffer.of(bit), bit);
}

export const SCALARS: Record<NativeKind, (random: Random) => Sample> = {
  ascii: (random) => text(random, ASCII),
  bigint: (random) => integerSample(anyInteger(random, 64), 8),
  blob,
  boolean,
  counter: (random) => integerSample(random.between(-3, 9), 8),
  date,
  decimal,
  double: (random) => floating(random, 8),
  duration,
  float: (random) => floating(random, 4),
  inet,
  int: (random) => integerSample(anyInteger(random, 32), 4),
  smallint: (random) => integerSample(anyInteger(random, 16), 2),
  text: (random) => text(random, UNICODE),
  time,
  timestamp,
  timeuuid,
  tinyint: (random) => integerSample(anyInteger(random, 8), 1),
  uuid: (random) => uuid(random, random.pick([1, 4])),
  varint: (random) => integerSample(anyInteger(random, 100)),
};
