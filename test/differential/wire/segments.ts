import { crc32 } from 'node:zlib';

const MAX_PAYLOAD_BYTES = 131_071;
const SELF_CONTAINED = 1 << 17;
const HEADER_BYTES = 6;
const TRAILER_BYTES = 4;
const CRC32_SEED = crc32(Buffer.from([0xfa, 0x2d, 0x55, 0xca]));

function crc24(bytes: Buffer): number {
  let crc = 0x875060;
  for (const byte of bytes) {
    crc ^= byte << 16;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x800000 ? (crc << 1) ^ 0x1974f0b : crc << 1;
  }
  return crc;
}

/** Wraps one frame of protocol 5 in uncompressed segments. */
export function toSegments(frame: Buffer): Buffer {
  const pieces: Buffer[] = [];
  for (let start = 0; start < frame.length; start += MAX_PAYLOAD_BYTES) {
    const payload = frame.subarray(start, start + MAX_PAYLOAD_BYTES);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntLE(payload.length | (payload.length === frame.length ? SELF_CONTAINED : 0), 0, 3);
    header.writeUIntLE(crc24(header.subarray(0, 3)), 3, 3);
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32LE(crc32(payload, CRC32_SEED));
    pieces.push(header, payload, trailer);
  }
  return Buffer.concat(pieces);
}

/** Turns a stream of segments back into a stream of frames. */
export class SegmentReader {
  private pending: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): Buffer[] {
    this.pending = Buffer.concat([this.pending, chunk]);
    const payloads: Buffer[] = [];
    while (this.pending.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + (this.pending.readUIntLE(0, 3) & MAX_PAYLOAD_BYTES);
      if (this.pending.length < end + TRAILER_BYTES) break;
      const payload = this.pending.subarray(HEADER_BYTES, end);
      if (crc32(payload, CRC32_SEED) !== this.pending.readUInt32LE(end)) throw new Error('A segment is corrupt');
      payloads.push(payload);
      this.pending = this.pending.subarray(end + TRAILER_BYTES);
    }
    return payloads;
  }
}
