import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';

const LONGEST_STRING_BYTES = 0xffff;

/** Text behind a 16-bit length. What does not fit is cut off at a character's edge. */
export function writeString(out: ByteWriter, text: string): void {
  const room = Math.min(text.length * 3, LONGEST_STRING_BYTES);
  const start = out.reserve(2 + room) + 2;
  const length = out.bytes.write(text, start, room);
  out.view.setUint16(start - 2, length);
  out.length = start + length;
}

export function writeStrings(out: ByteWriter, texts: readonly string[]): void {
  out.short(texts.length);
  for (const text of texts) writeString(out, text);
}

export function writeShortBytes(out: ByteWriter, bytes: Uint8Array): void {
  out.short(bytes.length);
  out.raw(bytes);
}
