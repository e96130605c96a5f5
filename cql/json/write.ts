import { ByteWriter } from '../bytes/byte-writer.ts';
import { readInt32 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { vectorElementEnd, vectorElementStart } from '../types/composite.ts';
import { copyOf, encodeText } from '../types/scalars.ts';
import { fixedLength, isStringLike, nestedTypes } from '../types/traits.ts';
import type { CqlType } from '../types/type.ts';
import { type Dialect, jsonKey } from './dialect.ts';
import { type JsonWriter, nativeWriter, QUOTE, writeAscii, writeText } from './write-scalars.ts';

export type { JsonWriter } from './write-scalars.ts';

const PUNCTUATION = {
  cassandra: { comma: ', ', colon: ': ', empty: '""' },
  http: { comma: ',', colon: ':', empty: 'null' },
};

export function writeJsonString(text: string, out: ByteWriter): void {
  const bytes = encodeText(text);
  writeText(bytes, 0, bytes.length, out);
}

export function jsonWriterOf(type: CqlType, dialect: Dialect): JsonWriter {
  const write = contentWriter(type, dialect);
  if (isStringLike(type) || type.kind === 'tuple' || type.kind === 'udt') return write;
  const { empty } = PUNCTUATION[dialect];
  return (bytes, start, end, out) => (start === end ? writeAscii(empty, out) : write(bytes, start, end, out));
}

function contentWriter(type: CqlType, dialect: Dialect): JsonWriter {
  const nested = nestedTypes(type).map((item) => jsonWriterOf(item, dialect));
  const { comma, colon } = PUNCTUATION[dialect];
  switch (type.kind) {
    case 'list':
    case 'set':
      return collectionWriter('[]', nested, [comma]);
    case 'map':
      return collectionWriter('{}', [keyWriter(nested[0]), nested[1]], [comma, colon]);
    case 'vector':
      return vectorWriter(nested[0], fixedLength(type.element), comma);
    case 'tuple':
      return fieldsWriter(
        '[]',
        nested,
        nested.map((_, index) => encodeText(index === 0 ? '' : comma)),
      );
    case 'udt': {
      const labels = type.fields.map(({ name }, index) => {
        const label = new ByteWriter(64);
        if (index > 0) writeAscii(comma, label);
        writeJsonString(dialect === 'http' ? name : jsonKey(name), label);
        writeAscii(colon, label);
        return label.copy();
      });
      return fieldsWriter('{}', nested, labels);
    }
    default:
      return nativeWriter(type, dialect);
  }
}

/** Takes the writers in turn, each behind its separator. */
function collectionWriter(brackets: string, writers: readonly JsonWriter[], separators: readonly string[]): JsonWriter {
  return (bytes, start, end, out) => {
    out.byte(brackets.charCodeAt(0));
    for (let at = start + 4, index = 0; at < end; index++) {
      if (index > 0) writeAscii(separators[index % writers.length], out);
      at = writeItem(writers[index % writers.length], bytes, at, out);
    }
    out.byte(brackets.charCodeAt(1));
  };
}

/** A key whose JSON is no string is put inside one. */
function keyWriter(write: JsonWriter): JsonWriter {
  return (bytes, start, end, out) => {
    const begun = out.length;
    write(bytes, start, end, out);
    if (out.bytes[begun] === QUOTE) return;
    // Each map that is the key of another doubles its backslashes.
    if (out.length - begun > LIMITS.valueBytes)
      throw invalid('A map key is too large for JSON: select the map without JSON.');
    const json = copyOf(out.bytes, begun, out.length);
    out.length = begun;
    writeText(json, 0, json.length, out);
  };
}

function vectorWriter(write: JsonWriter, width: number, comma: string): JsonWriter {
  return (bytes, start, end, out) => {
    writeAscii('[', out);
    for (let at = start; at < end; ) {
      if (at > start) writeAscii(comma, out);
      const next = vectorElementEnd(width, bytes, at);
      write(bytes, vectorElementStart(width, bytes, at), next, out);
      at = next;
    }
    writeAscii(']', out);
  };
}

function fieldsWriter(brackets: string, writers: readonly JsonWriter[], labels: readonly Uint8Array[]): JsonWriter {
  return (bytes, start, end, out) => {
    out.byte(brackets.charCodeAt(0));
    for (let at = start, index = 0; index < writers.length; index++) {
      out.raw(labels[index]);
      if (at < end) at = writeItem(writers[index], bytes, at, out);
      else writeAscii('null', out);
    }
    out.byte(brackets.charCodeAt(1));
  };
}

/** Writes the item behind the length at `at`, and returns its end. */
function writeItem(write: JsonWriter, bytes: Uint8Array, at: number, out: ByteWriter): number {
  const length = readInt32(bytes, at);
  if (length < 0) writeAscii('null', out);
  else write(bytes, at + 4, at + 4 + length, out);
  return at + 4 + Math.max(length, 0);
}
