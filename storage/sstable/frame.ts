import { crc32 } from '@node-rs/crc32';
import { compressSync, uncompressSync } from 'lz4-napi';
import { type Output, pageOf } from '../rows/output.ts';

// A frame is: codec, payload, and the CRC32 of both.
const PLAIN = 0;
const LZ4 = 1;
/** Compression that saves less than this is not worth undoing on each read. */
const WORTHWHILE_RATIO = 0.9;

export function writeFrame(out: Output, plain: Uint8Array, compress: boolean): void {
  const start = out.length;
  const packed = compress ? compressSync(Buffer.from(plain.buffer, plain.byteOffset, plain.length)) : plain;
  const isPacked = packed.length < plain.length * WORTHWHILE_RATIO;
  out.u8(isPacked ? LZ4 : PLAIN);
  out.raw(isPacked ? packed : plain);
  out.i32(crc32(out.bytes.subarray(start, out.length)));
}

/** The payload, in memory of its own, or null if the frame is damaged. */
export function readFrame(frame: Uint8Array): Uint8Array | null {
  const end = frame.length - 4;
  if (end < 1 || crc32(frame.subarray(0, end)) !== pageOf(frame).view.getUint32(end, true)) return null;
  const payload = frame.subarray(1, end);
  return frame[0] === LZ4 ? uncompressSync(payload) : new Uint8Array(payload);
}
