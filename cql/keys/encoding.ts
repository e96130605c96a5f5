import type { ByteWriter } from '../bytes/byte-writer.ts';

// docs/keys.md specifies these bytes. They are a stored format.

/** The first byte of every encoded value, and the end of a sequence of them. */
export const END = 0x01;
export const NULL = 0x02;
export const EMPTY = 0x03;
export const PRESENT = 0x04;

/** Every byte is XORed with it: descending order is ascending order with all bits inverted. */
export type Mask = 0x00 | 0xff;

/** The encoding of one type in one direction. Encoded values sort as their type does, and none starts another. */
export interface Encoding {
  /** Whether two values can encode alike. */
  readonly lossy: boolean;
  /** Appends the encoding of the valid wire value in this range. */
  encode(value: Uint8Array, start: number, end: number, out: ByteWriter): void;
  /** Returns the end of the encoded value at `at`. */
  skip(bytes: Uint8Array, at: number): number;
  /** Appends the wire value, with no length, and returns the end of the encoded one. */
  decode(bytes: Uint8Array, at: number, out: ByteWriter): number;
}
