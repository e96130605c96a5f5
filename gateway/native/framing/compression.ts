import { createRequire } from 'node:module';
import * as lz4 from 'lz4-napi';
import { protocolError } from '../protocol.ts';

/** Below this, the call into the library costs more than the bytes that it saves. */
export const SMALLEST_COMPRESSED_BYTES = 512;

/** How protocols 3 and 4 compress the body of a frame. */
export interface Compression {
  compress(body: Buffer): Buffer;
  /** Checks the size that the body states before any memory is spent on it. */
  decompress(body: Buffer, limitBytes: number): Buffer;
}

/** The library puts a little-endian length before a block; the protocol wants it big-endian, or not at all. */
const LZ4_LENGTH_BYTES = 4;

export function compressBlock(plain: Buffer): Buffer {
  return lz4.compressSync(plain).subarray(LZ4_LENGTH_BYTES);
}

export function decompressBlock(block: Buffer, plainBytes: number): Buffer {
  const prefixed = Buffer.allocUnsafe(LZ4_LENGTH_BYTES + block.length);
  prefixed.writeUInt32LE(plainBytes);
  prefixed.set(block, LZ4_LENGTH_BYTES);
  return expand('LZ4', plainBytes, () => lz4.uncompressSync(prefixed));
}

export const COMPRESSIONS: ReadonlyMap<string, Compression> = new Map<string, Compression>([
  [
    'snappy',
    {
      compress: (body) => snappy().compressSync(body),
      decompress: (body, limitBytes) =>
        expand('Snappy', within(snappyLength(body), limitBytes), () => snappy().uncompressSync(body) as Buffer),
    },
  ],
  [
    'lz4',
    {
      compress(body: Buffer): Buffer {
        const compressed = lz4.compressSync(body);
        compressed.writeUInt32BE(body.length);
        return compressed;
      },
      decompress(body: Buffer, limitBytes: number): Buffer {
        if (body.length < LZ4_LENGTH_BYTES) throw protocolError('An LZ4 body must begin with its plain length');
        return decompressBlock(body.subarray(LZ4_LENGTH_BYTES), within(body.readUInt32BE(), limitBytes));
      },
    },
  ],
]);

let loadedSnappy: typeof import('snappy') | undefined;

/** Few clients ask for it, so the server does not load it to start. */
function snappy(): typeof import('snappy') {
  loadedSnappy ??= createRequire(import.meta.url)('snappy') as typeof import('snappy');
  return loadedSnappy;
}

function snappyLength(body: Buffer): number {
  let length = 0;
  for (let index = 0; index < Math.min(body.length, 5); index++) {
    length += (body[index] & 0x7f) * 128 ** index;
    if (body[index] < 0x80) return length;
  }
  throw protocolError('A Snappy body must begin with its plain length');
}

function within(plainBytes: number, limitBytes: number): number {
  if (plainBytes <= limitBytes) return plainBytes;
  throw protocolError(`The frame decompresses to ${plainBytes} bytes, and the limit is ${limitBytes}: send less`);
}

function expand(algorithm: string, plainBytes: number, decompress: () => Buffer): Buffer {
  let plain: Buffer;
  try {
    plain = decompress();
  } catch {
    throw protocolError(`The compressed bytes are not valid ${algorithm}`);
  }
  if (plain.length === plainBytes) return plain;
  throw protocolError(`The ${algorithm} bytes decompress to ${plain.length} bytes, not to the stated ${plainBytes}`);
}
