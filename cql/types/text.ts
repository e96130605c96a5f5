import { invalid } from '../errors.ts';
import { splitElements, splitEntries, splitFields, splitVector } from './composite.ts';
import { formatInet, parseInet } from './inet.ts';
import { abbreviate, quoteIdentifier, quoteString } from './name.ts';
import { decodeDecimal, encodeDecimal, formatDecimal, parseDecimal } from './numbers/decimal.ts';
import { formatDouble, formatFloat, parseDouble, parseFloat32 } from './numbers/floating.ts';
import { decodeVarint, encodeVarint, parseInteger } from './numbers/varint.ts';
import {
  bytesFromHex,
  decodeBigint,
  decodeBigintAsNumber,
  decodeBoolean,
  decodeDouble,
  decodeFloat,
  decodeInt,
  decodeSmallint,
  decodeText,
  decodeTinyint,
  EMPTY,
  encodeBigint,
  encodeBoolean,
  encodeDouble,
  encodeFloat,
  encodeInt,
  encodeSmallint,
  encodeText,
  encodeTinyint,
  hexOf,
} from './scalars.ts';
import { formatDays } from './time/calendar.ts';
import { decodeDate, encodeDate, parseDate } from './time/date.ts';
import { decodeDuration, encodeDuration, formatDuration, parseDuration } from './time/duration.ts';
import { formatTime, parseTime } from './time/time-of-day.ts';
import { formatTimestamp, parseTimestamp } from './time/timestamp.ts';
import { isStringLike } from './traits.ts';
import type { CqlType, NativeKind, NativeType, Value } from './type.ts';
import { formatUuid, parseUuid } from './uuid.ts';

/** Prints a value that is not empty. */
export type Formatter = (bytes: Uint8Array, start: number, end: number) => string;

interface TextForm {
  /** Null if the text is no such value. */
  parse(text: string): Uint8Array | null;
  readonly format: Formatter;
  /** What to write instead, for the error message. */
  readonly expected: string;
}

function parser<T>(parse: (text: string) => T | null, encode: (parsed: T) => Uint8Array): TextForm['parse'] {
  return (text) => {
    const parsed = parse(text);
    return parsed === null ? null : encode(parsed);
  };
}

function smallInteger(bits: number, encode: typeof encodeInt, decode: typeof decodeInt): TextForm {
  const limit = 2 ** (bits - 1);
  return {
    parse(text) {
      const value = /^[+-]?\d+$/.test(text) ? Number(text) : Number.NaN;
      return value >= -limit && value < limit ? encode(value) : null;
    },
    format: (bytes, start) => String(decode(bytes, start)),
    expected: `a whole number from ${-limit} to ${limit - 1}`,
  };
}

const BIGINT: TextForm = {
  parse(text) {
    const value = parseInteger(text);
    return value !== null && value === BigInt.asIntN(64, value) ? encodeBigint(value) : null;
  },
  format(bytes, start) {
    const value = decodeBigintAsNumber(bytes, start);
    return String(Number.isSafeInteger(value) ? value : decodeBigint(bytes, start));
  },
  expected: 'a whole number that fits in 64 bits',
};

const FORMS: Record<NativeKind, TextForm> = {
  tinyint: smallInteger(8, encodeTinyint, decodeTinyint),
  smallint: smallInteger(16, encodeSmallint, decodeSmallint),
  int: smallInteger(32, encodeInt, decodeInt),
  bigint: BIGINT,
  counter: BIGINT,
  varint: {
    parse: parser(parseInteger, encodeVarint),
    format: (bytes, start, end) => String(decodeVarint(bytes, start, end)),
    expected: 'a whole number',
  },
  decimal: {
    parse: parser(parseDecimal, encodeDecimal),
    format: (bytes, start, end) => formatDecimal(decodeDecimal(bytes, start, end)),
    expected: 'a finite number',
  },
  float: {
    parse: parser(parseFloat32, encodeFloat),
    format: (bytes, start) => formatFloat(decodeFloat(bytes, start)),
    expected: 'a number',
  },
  double: {
    parse: parser(parseDouble, encodeDouble),
    format: (bytes, start) => formatDouble(decodeDouble(bytes, start)),
    expected: 'a number',
  },
  boolean: {
    parse: (text) => (/^(true|false|)$/i.test(text) ? encodeBoolean(text.toLowerCase() === 'true') : null),
    format: (bytes, start) => String(decodeBoolean(bytes, start)),
    expected: 'true or false',
  },
  text: { parse: encodeText, format: decodeText, expected: 'text' },
  ascii: {
    parse(text) {
      const bytes = encodeText(text);
      return bytes.length === text.length ? bytes : null;
    },
    format: decodeText,
    expected: 'only ASCII characters, or use the type text',
  },
  blob: {
    parse: (text) => (text.length % 2 === 0 && /^0x[0-9a-f]*$/i.test(text) ? bytesFromHex(text.slice(2)) : null),
    format: (bytes, start, end) => `0x${hexOf(bytes, start, end)}`,
    expected: '0x and an even number of hexadecimal digits',
  },
  uuid: { parse: parseUuid, format: formatUuid, expected: 'hexadecimal digits in groups of 8-4-4-4-12' },
  timeuuid: {
    parse: (text) => (text[14] === '1' ? parseUuid(text) : null),
    format: formatUuid,
    expected: 'a version 1 UUID, or call now()',
  },
  inet: { parse: parseInet, format: formatInet, expected: 'an IPv4 or IPv6 address' },
  timestamp: {
    parse: parser(parseTimestamp, encodeBigint),
    format: (bytes, start) => formatTimestamp(bytes, start, 'T'),
    expected: 'yyyy-mm-dd with an optional hh:mm:ss.fff and zone, or milliseconds since 1970',
  },
  date: {
    parse: parser(parseDate, encodeDate),
    format: (bytes, start) => formatDays(decodeDate(bytes, start)),
    expected: 'yyyy-mm-dd',
  },
  time: {
    parse: parser(parseTime, encodeBigint),
    format: formatTime,
    expected: 'hh:mm:ss with an optional fraction, or nanoseconds since midnight',
  },
  duration: {
    parse: parser(parseDuration, encodeDuration),
    format: (bytes, start) => formatDuration(decodeDuration(bytes, start)),
    expected: 'quantities with units, such as 1h30m, or ISO 8601, such as PT1H30M',
  },
};

/** For the other types, empty text is the empty value. */
const NEVER_EMPTY: readonly NativeKind[] = ['boolean', 'date', 'time', 'duration', 'smallint', 'tinyint'];

const QUOTED: readonly NativeKind[] = ['ascii', 'text', 'inet', 'timestamp', 'date', 'time'];

export function parseValue(type: NativeType, text: string): Uint8Array {
  if (text === '' && !NEVER_EMPTY.includes(type.kind)) return EMPTY;
  const form = FORMS[type.kind];
  const value = form.parse(text);
  if (value === null)
    throw invalid(`${quoteString(abbreviate(text))} is not a valid ${type.kind}: write ${form.expected}.`);
  return value;
}

export function formatterOf(type: NativeType): Formatter {
  return FORMS[type.kind].format;
}

export function formatValue(type: NativeType, value: Uint8Array): string {
  return value.length === 0 && type.kind !== 'blob' ? '' : FORMS[type.kind].format(value, 0, value.length);
}

/** CQL that reads back as the value. */
export function formatLiteral(type: CqlType, value: Value): string {
  if (value === null || (value.length === 0 && !isStringLike(type))) return 'NULL';
  const all = (element: CqlType, values: readonly Value[]): string =>
    values.map((item) => formatLiteral(element, item)).join(', ');
  switch (type.kind) {
    case 'list':
      return `[${all(type.element, splitElements(value))}]`;
    case 'vector':
      return `[${all(type.element, splitVector(type, value))}]`;
    case 'set':
      return `{${all(type.element, splitElements(value))}}`;
    case 'map': {
      const entries = splitEntries(value).map(
        ([key, item]) => `${formatLiteral(type.key, key)}: ${formatLiteral(type.value, item)}`,
      );
      return `{${entries.join(', ')}}`;
    }
    case 'tuple':
      return `(${splitFields(value)
        .map((field, index) => formatLiteral(type.elements[index], field))
        .join(', ')})`;
    case 'udt': {
      const fields = splitFields(value).map(
        (field, index) =>
          `${quoteIdentifier(type.fields[index].name)}: ${formatLiteral(type.fields[index].type, field)}`,
      );
      return `{${fields.join(', ')}}`;
    }
    case 'duration':
      return formatValue(type, value) || '0s';
    default:
      return QUOTED.includes(type.kind) ? quoteString(formatValue(type, value)) : formatValue(type, value);
  }
}
