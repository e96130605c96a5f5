import type { ByteWriter } from '../bytes/byte-writer.ts';
import { formatDouble, shortestForFloat } from '../types/numbers/floating.ts';
import { decodeDouble, decodeFloat, encodeText } from '../types/scalars.ts';
import { formatterOf } from '../types/text.ts';
import { formatTimestamp } from '../types/time/timestamp.ts';
import type { NativeType } from '../types/type.ts';
import type { Dialect } from './dialect.ts';

/** Appends the JSON, in UTF-8, of the valid value in a range of bytes. */
export type JsonWriter = (bytes: Uint8Array, start: number, end: number, out: ByteWriter) => void;

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const HEX_DIGITS = encodeText('0123456789abcdef');

/** For the bytes up to the backslash. */
const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code))
    .slice(1, -1)
    .replace(/(?<=\\u00).*/, (digits) => digits.toUpperCase()),
);

export function writeAscii(text: string, out: ByteWriter): void {
  const at = out.reserve(text.length);
  const target = out.bytes;
  for (let index = 0; index < text.length; index++) target[at + index] = text.charCodeAt(index);
}

function writeQuotedAscii(text: string, out: ByteWriter): void {
  out.byte(QUOTE);
  writeAscii(text, out);
  out.byte(QUOTE);
}

export const writeText: JsonWriter = (bytes, start, end, out) => {
  let to = out.reserve(end - start + 2);
  let target = out.bytes;
  target[to++] = QUOTE;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) {
      target[to++] = byte;
      continue;
    }
    const escaped = ESCAPES[byte];
    out.reserve(escaped.length - 1);
    target = out.bytes;
    for (let index = 0; index < escaped.length; index++) target[to++] = escaped.charCodeAt(index);
  }
  target[to] = QUOTE;
};

function writeHex(bytes: Uint8Array, start: number, end: number, out: ByteWriter): void {
  let to = out.reserve(2 * (end - start));
  const target = out.bytes;
  for (let at = start; at < end; at++) {
    target[to++] = HEX_DIGITS[bytes[at] >> 4];
    target[to++] = HEX_DIGITS[bytes[at] & 0x0f];
  }
}

const writeBlob: JsonWriter = (bytes, start, end, out) => {
  writeAscii('"0x', out);
  writeHex(bytes, start, end, out);
  out.byte(QUOTE);
};

const writeUuid: JsonWriter = (bytes, start, _end, out) => {
  let to = out.reserve(38);
  const target = out.bytes;
  target[to++] = QUOTE;
  for (let index = 0; index < 16; index++) {
    if (index === 4 || index === 6 || index === 8 || index === 10) target[to++] = 0x2d;
    target[to++] = HEX_DIGITS[bytes[start + index] >> 4];
    target[to++] = HEX_DIGITS[bytes[start + index] & 0x0f];
  }
  target[to] = QUOTE;
};

function floatingText(value: number, dialect: Dialect): string {
  if (!Number.isFinite(value)) return dialect === 'http' ? `"${value}"` : 'null';
  return dialect === 'http' && !Object.is(value, -0) ? String(value) : formatDouble(value);
}

/** Only text and blobs may be empty here. */
export function nativeWriter(type: NativeType, dialect: Dialect): JsonWriter {
  const format = formatterOf(type);
  const bare: JsonWriter = (bytes, start, end, out) => writeAscii(format(bytes, start, end), out);
  const quoted: JsonWriter = (bytes, start, end, out) => writeQuotedAscii(format(bytes, start, end), out);
  const http = dialect === 'http';
  switch (type.kind) {
    case 'text':
    case 'ascii':
      return writeText;
    case 'blob':
      return writeBlob;
    case 'uuid':
    case 'timeuuid':
      return writeUuid;
    case 'boolean':
    case 'tinyint':
    case 'smallint':
    case 'int':
      return bare;
    case 'bigint':
    case 'counter':
    case 'varint':
    case 'decimal':
      return http ? quoted : bare;
    case 'float':
      return (bytes, start, _end, out) =>
        writeAscii(floatingText(shortestForFloat(decodeFloat(bytes, start)), dialect), out);
    case 'double':
      return (bytes, start, _end, out) => writeAscii(floatingText(decodeDouble(bytes, start), dialect), out);
    case 'timestamp':
      return (bytes, start, _end, out) => writeQuotedAscii(formatTimestamp(bytes, start, http ? 'T' : ' '), out);
    case 'duration':
      return http ? (bytes, start, end, out) => writeQuotedAscii(format(bytes, start, end) || '0s', out) : quoted;
    case 'date':
    case 'time':
    case 'inet':
      return quoted;
  }
}
