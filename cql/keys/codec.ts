import { ByteWriter } from '../bytes/byte-writer.ts';
import { readInt32 } from '../bytes/int64.ts';
import { writeUnsignedVint } from '../bytes/vint.ts';
import { compareBytes } from '../types/compare.ts';
import { vectorElementEnd, vectorElementStart } from '../types/composite.ts';
import { fixedLength, nestedTypes } from '../types/traits.ts';
import type { CqlType, VectorType } from '../types/type.ts';
import { EMPTY, END, type Encoding, type Mask, NULL, PRESENT } from './encoding.ts';
import { SCALAR_ENCODINGS } from './scalar-encodings.ts';

/** Encodes values so that byte order is CQL order. No encoded value starts with 0x00 or 0xff, or starts another. */
export interface KeyCodec extends Omit<Encoding, 'encode'> {
  encode(value: Uint8Array, out: ByteWriter): void;
  /** Whether decoding gives other bytes than these, which must then be kept in a note. */
  loses(value: Uint8Array): boolean;
}

const encoded = new ByteWriter();
const decoded = new ByteWriter();

export function keyCodecOf(type: CqlType, descending = false): KeyCodec {
  const { lossy, encode, skip, decode } = encodingOf(type, descending ? 0xff : 0x00);
  return {
    lossy,
    encode: (value, out) => encode(value, 0, value.length, out),
    skip,
    decode,
    loses(value) {
      if (!lossy) return false;
      encoded.length = 0;
      decoded.length = 0;
      encode(value, 0, value.length, encoded);
      decode(encoded.bytes, 0, decoded);
      return compareBytes(value, 0, value.length, decoded.bytes, 0, decoded.length) !== 0;
    },
  };
}

function encodingOf(type: CqlType, mask: Mask): Encoding {
  const { lossy, encode, skip, decode } = contentEncodingOf(type, mask);
  return {
    lossy,
    encode(value, start, end, out) {
      out.byte((start === end ? EMPTY : PRESENT) ^ mask);
      if (start < end) encode(value, start, end, out);
    },
    skip: (bytes, at) => ((bytes[at] ^ mask) === PRESENT ? skip(bytes, at + 1) : at + 1),
    decode: (bytes, at, out) => ((bytes[at] ^ mask) === PRESENT ? decode(bytes, at + 1, out) : at + 1),
  };
}

function contentEncodingOf(type: CqlType, mask: Mask): Encoding {
  const nested = nestedTypes(type).map((item) => encodingOf(item, mask));
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return sequence(nested, true, mask);
    case 'tuple':
    case 'udt':
      return sequence(nested, false, mask);
    case 'vector':
      return vector(type, nested[0]);
    default:
      return SCALAR_ENCODINGS[type.kind](mask);
  }
}

/** The items, taking the encodings in turn, then END. Trailing nulls are left out, so a type can gain fields. */
function sequence(items: readonly Encoding[], counted: boolean, mask: Mask): Encoding {
  return {
    lossy: !counted || items.some((item) => item.lossy),
    encode(value, start, end, out) {
      let kept = out.length;
      for (let at = counted ? start + 4 : start, index = 0; at < end; index++) {
        const length = readInt32(value, at);
        at += 4;
        if (length < 0) {
          out.byte(NULL ^ mask);
          continue;
        }
        items[index % items.length].encode(value, at, at + length, out);
        at += length;
        kept = out.length;
      }
      out.length = kept;
      out.byte(END ^ mask);
    },
    skip(bytes, start) {
      let at = start;
      for (let index = 0; at < bytes.length && (bytes[at] ^ mask) !== END; index++)
        at = items[index % items.length].skip(bytes, at);
      return at + 1;
    },
    decode(bytes, start, out) {
      const countAt = counted ? out.reserve(4) : -1;
      let at = start;
      let index = 0;
      for (; at < bytes.length && (bytes[at] ^ mask) !== END; index++) {
        if ((bytes[at] ^ mask) === NULL) {
          out.int(-1);
          at++;
          continue;
        }
        const begun = out.beginValue();
        at = items[index % items.length].decode(bytes, at, out);
        out.endValue(begun);
      }
      if (counted) out.view.setInt32(countAt, index / items.length);
      return at + 1;
    },
  };
}

function vector(type: VectorType, element: Encoding): Encoding {
  const width = fixedLength(type.element);
  return {
    lossy: element.lossy || width < 0,
    encode(value, start, end, out) {
      for (let at = start; at < end; at = vectorElementEnd(width, value, at)) {
        element.encode(value, vectorElementStart(width, value, at), vectorElementEnd(width, value, at), out);
      }
    },
    skip(bytes, start) {
      let at = start;
      for (let index = 0; index < type.dimensions; index++) at = element.skip(bytes, at);
      return at;
    },
    decode(bytes, start, out) {
      const unsized = width < 0 ? new ByteWriter() : null;
      let at = start;
      for (let index = 0; index < type.dimensions; index++) {
        at = element.decode(bytes, at, unsized ?? out);
        if (unsized === null) continue;
        writeUnsignedVint(BigInt(unsized.length), out);
        out.raw(unsized.peek());
        unsized.length = 0;
      }
      return at;
    },
  };
}
