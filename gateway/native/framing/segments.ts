// Protocol 5 carries frames in checksummed segments: a little-endian header, its CRC24, the payload, and its CRC32.
// The header is a 17-bit length, with LZ4 a second one (the plain length, or 0 if stored), and a self-contained bit.
import { crc32 } from '@node-rs/crc32';
import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import { HEADER_BYTES, protocolError } from '../protocol.ts';
import { compressBlock, decompressBlock, SMALLEST_COMPRESSED_BYTES } from './compression.ts';
import type { Inbox } from './inbox.ts';

const LENGTH_RANGE = 2 ** 17;
const LARGEST_PAYLOAD_BYTES = LENGTH_RANGE - 1;
const CRC24_BYTES = 3;
const CRC32_BYTES = 4;
const CRC32_SEED = crc32(Buffer.of(0xfa, 0x2d, 0x55, 0xca));

export class Segments {
  private readonly headerBytes: number;

  constructor(private readonly compressed: boolean) {
    this.headerBytes = compressed ? 5 : 3;
  }

  /** Takes the next payload, if its whole segment has arrived. */
  read(inbox: Inbox): Buffer | null {
    const { headerBytes } = this;
    if (!inbox.has(headerBytes + CRC24_BYTES)) return null;
    const { bytes, at } = inbox;
    if (bytes.readUIntLE(at + headerBytes, CRC24_BYTES) !== crc24(bytes, at, at + headerBytes)) {
      throw protocolError('The header of a segment does not match its CRC24');
    }
    const header = bytes.readUIntLE(at, headerBytes);
    const start = at + headerBytes + CRC24_BYTES;
    const end = start + (header % LENGTH_RANGE);
    if (end + CRC32_BYTES > inbox.end) return null;
    const payload = bytes.subarray(start, end);
    if (bytes.readUInt32LE(end) !== crc32(payload, CRC32_SEED)) {
      throw protocolError('The payload of a segment does not match its CRC32');
    }
    inbox.at = end + CRC32_BYTES;
    const plainBytes = this.compressed ? Math.floor(header / LENGTH_RANGE) % LENGTH_RANGE : 0;
    return plainBytes === 0 ? payload : decompressBlock(payload, plainBytes);
  }

  /** Packs whole frames several to a segment, and spreads one that is too large over segments of its own. */
  write(frames: ByteWriter, out: ByteWriter): void {
    const frameEnd = (start: number): number => start + HEADER_BYTES + frames.view.getInt32(start + HEADER_BYTES - 4);
    for (let start = 0; start < frames.length; ) {
      let end = frameEnd(start);
      while (end < frames.length && frameEnd(end) - start <= LARGEST_PAYLOAD_BYTES) end = frameEnd(end);
      const selfContained = end - start <= LARGEST_PAYLOAD_BYTES;
      for (; start < end; start = Math.min(start + LARGEST_PAYLOAD_BYTES, end)) {
        this.writeOne(frames.bytes.subarray(start, Math.min(start + LARGEST_PAYLOAD_BYTES, end)), selfContained, out);
      }
    }
  }

  private writeOne(plain: Buffer, selfContained: boolean, out: ByteWriter): void {
    const { headerBytes } = this;
    const block = this.compressed && plain.length >= SMALLEST_COMPRESSED_BYTES ? compressBlock(plain) : plain;
    const payload = block.length < plain.length ? block : plain;
    let header = selfContained ? 1 : 0;
    if (this.compressed) header = header * LENGTH_RANGE + (payload === plain ? 0 : plain.length);
    header = header * LENGTH_RANGE + payload.length;

    const at = out.reserve(headerBytes + CRC24_BYTES + payload.length + CRC32_BYTES);
    out.bytes.writeUIntLE(header, at, headerBytes);
    out.bytes.writeUIntLE(crc24(out.bytes, at, at + headerBytes), at + headerBytes, CRC24_BYTES);
    out.bytes.set(payload, at + headerBytes + CRC24_BYTES);
    out.view.setUint32(out.length - CRC32_BYTES, crc32(payload, CRC32_SEED), true);
  }
}

function crc24(bytes: Uint8Array, start: number, end: number): number {
  let crc = 0x87_5060;
  for (let at = start; at < end; at++) {
    crc ^= bytes[at] << 16;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x80_0000 ? (crc << 1) ^ 0x197_4f0b : crc << 1;
  }
  return crc;
}
