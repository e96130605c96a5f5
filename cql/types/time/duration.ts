import { ByteWriter } from '../../bytes/byte-writer.ts';
import { readSignedVint, vintLength, writeSignedVint } from '../../bytes/vint.ts';
import { invalid } from '../../errors.ts';

/** No two parts have opposite signs. */
export interface Duration {
  readonly months: number;
  readonly days: number;
  readonly nanoseconds: bigint;
}

const MONTHS = 0;
const DAYS = 1;
const NANOSECONDS = 2;

/** From the largest to the smallest, which is the order that they must be written in. */
const UNITS = [
  { symbol: 'y', part: MONTHS, size: 12n },
  { symbol: 'mo', part: MONTHS, size: 1n },
  { symbol: 'w', part: DAYS, size: 7n },
  { symbol: 'd', part: DAYS, size: 1n },
  { symbol: 'h', part: NANOSECONDS, size: 3_600_000_000_000n },
  { symbol: 'm', part: NANOSECONDS, size: 60_000_000_000n },
  { symbol: 's', part: NANOSECONDS, size: 1_000_000_000n },
  { symbol: 'ms', part: NANOSECONDS, size: 1_000_000n },
  { symbol: 'us', part: NANOSECONDS, size: 1_000n },
  { symbol: 'ns', part: NANOSECONDS, size: 1n },
];

/** Longer than any duration that fits. */
const MAX_TEXT_LENGTH = 256;

const ISO_FORMS = [
  { pattern: /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/, symbols: 'y mo d h m s' },
  { pattern: /^P(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)$/, symbols: 'y mo d h m s' },
  { pattern: /^P(\d+)W$/, symbols: 'w' },
];

export function encodeDuration({ months, days, nanoseconds }: Duration): Uint8Array {
  const out = new ByteWriter(32);
  for (const part of [BigInt(months), BigInt(days), nanoseconds]) writeSignedVint(part, out);
  return out.copy();
}

export function decodeDuration(bytes: Uint8Array, start = 0): Duration {
  const daysAt = start + vintLength(bytes[start]);
  return {
    months: Number(readSignedVint(bytes, start)),
    days: Number(readSignedVint(bytes, daysAt)),
    nanoseconds: readSignedVint(bytes, daysAt + vintLength(bytes[daysAt])),
  };
}

export function checkDuration(bytes: Uint8Array, start: number, end: number): void {
  let at = start;
  for (let part = MONTHS; part <= NANOSECONDS; part++) at += vintLength(bytes[at]);
  if (at > end) throw invalid('A value of type duration takes three variable-length integers.');
  const { months, days, nanoseconds } = decodeDuration(bytes, start);
  if (months !== (months | 0) || days !== (days | 0)) {
    throw invalid('The months and the days of a duration must each fit in 32 bits.');
  }
  if ((months < 0 || days < 0 || nanoseconds < 0n) && (months > 0 || days > 0 || nanoseconds > 0n)) {
    throw invalid('The months, days and nanoseconds of a duration must have the same sign.');
  }
}

/** Reads 1h30m and the three forms of ISO 8601. Null if the text is none of them. */
export function parseDuration(text: string): Duration | null {
  const negative = text.startsWith('-');
  const quantities = text.length > MAX_TEXT_LENGTH ? null : quantitiesOf(negative ? text.slice(1) : text);
  if (quantities === null) return null;
  const parts = [0n, 0n, 0n];
  let previous = -1;
  for (const [digits, symbol] of quantities) {
    const index = UNITS.findIndex((unit) => unit.symbol === symbol);
    if (index <= previous)
      throw invalid(`Write each unit of the duration ${text} once, from the largest to the smallest.`);
    previous = index;
    parts[UNITS[index].part] += BigInt(digits) * UNITS[index].size;
  }
  if (parts[MONTHS] >= 2n ** 31n || parts[DAYS] >= 2n ** 31n || parts[NANOSECONDS] >= 2n ** 63n) {
    throw invalid(`The duration ${text} is too long: months and days must fit in 32 bits, and nanoseconds in 64.`);
  }
  const [months, days, nanoseconds] = negative ? parts.map((part) => -part) : parts;
  return { months: Number(months), days: Number(days), nanoseconds };
}

function quantitiesOf(text: string): (readonly [digits: string, symbol: string])[] | null {
  for (const { pattern, symbols } of ISO_FORMS) {
    const match = pattern.exec(text);
    if (match !== null) return symbols.split(' ').map((symbol, index) => [match[index + 1] ?? '0', symbol]);
  }
  const matches = [
    ...text
      .toLowerCase()
      .replaceAll('µ', 'u')
      .matchAll(/(\d+)(mo|[mun]s|[ywdhms])/gy),
  ];
  const length = matches.reduce((sum, match) => sum + match[0].length, 0);
  return length > 0 && length === text.length ? matches.map((match) => [match[1], match[2]]) : null;
}

/** Empty for a duration of no length, as in Cassandra. */
export function formatDuration({ months, days, nanoseconds }: Duration): string {
  const negative = months < 0 || days < 0 || nanoseconds < 0n;
  const parts = [BigInt(months), BigInt(days), nanoseconds].map((part) => (negative ? -part : part));
  let text = negative ? '-' : '';
  for (const { symbol, part, size } of UNITS) {
    if (symbol === 'w' || parts[part] < size) continue;
    text += `${parts[part] / size}${symbol}`;
    parts[part] %= size;
  }
  return text;
}
