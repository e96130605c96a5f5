import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { crc32 } from 'node:zlib';
import * as lz4 from 'lz4-napi';
import * as snappy from 'snappy';
import {
  Answer,
  type Bound,
  byte,
  frame,
  int,
  join,
  list,
  OP,
  type Parameters,
  parameters,
  type Statement,
  shortBytes,
  string,
  stringMap,
  value,
} from './messages.ts';

const SEGMENT_BYTES = 131_071;

const swapLength = (block: Buffer): Buffer => join(Buffer.from(block.subarray(0, 4)).reverse(), block.subarray(4));
const CODECS = {
  lz4: {
    pack: (plain: Buffer) => swapLength(lz4.compressSync(plain)),
    unpack: (packed: Buffer) => lz4.uncompressSync(swapLength(packed)),
  },
  snappy: {
    pack: (plain: Buffer) => snappy.compressSync(plain),
    unpack: (packed: Buffer) => snappy.uncompressSync(packed) as Buffer,
  },
};

export type CompressionName = keyof typeof CODECS;

function littleEndian(number: bigint | number, length: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(number));
  return bytes.subarray(0, length);
}

function withCrc24(header: Buffer): Buffer {
  let crc = 0x875060;
  for (const octet of header) {
    crc ^= octet << 16;
    for (let bit = 0; bit < 8; bit++) {
      crc <<= 1;
      if (crc & 0x1000000) crc ^= 0x1974f0b;
    }
  }
  return join(header, littleEndian(crc, 3));
}

function withCrc32(payload: Buffer): Buffer {
  return join(payload, littleEndian(crc32(join(Buffer.from('fa2d55ca', 'hex'), payload)), 4));
}

/** A client that sends exactly what a test tells it to. */
export class RawClient {
  readonly socket: Socket;
  readonly closed: Promise<void>;
  bytesReceived = 0;
  private compression: CompressionName | undefined;
  private segmented = false;
  private segments = join();
  private frames = join();

  constructor(
    port: number,
    readonly version: number,
  ) {
    this.socket = connect({ host: '127.0.0.1', port, noDelay: true });
    this.closed = new Promise((resolve) => this.socket.on('close', resolve).on('error', resolve));
    this.socket.on('data', (chunk: Buffer) => {
      this.bytesReceived += chunk.length;
      if (this.segmented) this.segments = join(this.segments, chunk);
      else this.frames = join(this.frames, chunk);
    });
  }

  async startUp(compression?: CompressionName, more: Record<string, string> = {}): Promise<Answer> {
    const options = { CQL_VERSION: '3.4.7', ...(compression && { COMPRESSION: compression }), ...more };
    const answer = await this.call(OP.startup, stringMap(options));
    if (answer.opcode === OP.error) return answer;
    this.compression = compression;
    this.segmented = this.version >= 5;
    return answer;
  }

  logIn(user: string, password: string): Promise<Answer> {
    return this.call(OP.authResponse, value(`\0${user}\0${password}`));
  }

  query(cql: string, given: Parameters = {}, flags = 0): Promise<Answer> {
    return this.call(OP.query, this.queryBody(cql, given), flags);
  }

  queryBody(cql: string, given: Parameters = {}): Buffer {
    return join(value(cql), parameters(this.version, given));
  }

  async prepare(cql: string, keyspace?: string): Promise<Statement> {
    const flags = this.version < 5 ? join() : keyspace ? join(int(1), string(keyspace)) : int(0);
    return (await this.call(OP.prepare, join(value(cql), flags))).prepared();
  }

  execute({ id, metadataId }: Pick<Statement, 'id' | 'metadataId'>, given: Parameters = {}): Promise<Answer> {
    const ids = this.version >= 5 ? [id, metadataId ?? join()] : [id];
    return this.call(OP.execute, join(...ids.map(shortBytes), parameters(this.version, given)));
  }

  batch(type: number, parts: [string | Statement, ...Bound[]][], given: Parameters = {}): Promise<Answer> {
    const encoded = parts.map(([statement, ...values]) => {
      const head =
        typeof statement === 'string' ? join(byte(0), value(statement)) : join(byte(1), shortBytes(statement.id));
      return join(head, list(values.map(value)));
    });
    return this.call(OP.batch, join(byte(type), list(encoded), parameters(this.version, given)));
  }

  call(opcode: number, body = join(), flags = 0): Promise<Answer> {
    this.socket.write(this.wrap(this.frame(1, opcode, body, flags)));
    return this.next();
  }

  frame(stream: number, opcode: number, body = join(), flags = 0): Buffer {
    if (this.compression === undefined || this.segmented) return frame(this.version, flags, stream, opcode, body);
    return frame(this.version, flags | 0x01, stream, opcode, CODECS[this.compression].pack(body));
  }

  /** Frames as they travel: in segments, once protocol 5 has started. */
  wrap(frames: Buffer): Buffer {
    if (!this.segmented) return frames;
    const whole = BigInt(frames.length <= SEGMENT_BYTES);
    const segments: Buffer[] = [];
    for (let at = 0; at < frames.length; at += SEGMENT_BYTES) {
      const plain = frames.subarray(at, at + SEGMENT_BYTES);
      const block = this.compression ? lz4.compressSync(plain).subarray(4) : plain;
      const [payload, plainLength] = block.length < plain.length ? [block, plain.length] : [plain, 0];
      const header = this.compression
        ? littleEndian((whole << 34n) | (BigInt(plainLength) << 17n) | BigInt(payload.length), 5)
        : littleEndian((whole << 17n) | BigInt(payload.length), 3);
      segments.push(withCrc24(header), withCrc32(payload));
    }
    return join(...segments);
  }

  async next(): Promise<Answer> {
    while (this.frames.length < 9 || this.frames.length < 9 + this.frames.readInt32BE(5)) {
      if (this.unwrap()) continue;
      if (this.socket.destroyed) throw new Error('The server closed the connection');
      await Promise.race([once(this.socket, 'data'), this.closed]);
    }
    const { frames } = this;
    const body = frames.subarray(9, 9 + frames.readInt32BE(5));
    this.frames = frames.subarray(9 + body.length);
    const plain = this.compression && frames[1] & 0x01 ? CODECS[this.compression].unpack(body) : body;
    return new Answer(frames[0] - 0x80, frames[1], frames.readInt16BE(2), frames[4], plain);
  }

  private unwrap(): boolean {
    const { segments } = this;
    const start = this.compression ? 8 : 6;
    if (segments.length < start) return false;
    const end = start + (segments.readUInt32LE() & SEGMENT_BYTES);
    if (segments.length < end + 4) return false;
    const payload = segments.subarray(start, end);
    const expected = join(withCrc24(segments.subarray(0, start - 3)), withCrc32(payload));
    if (!expected.equals(segments.subarray(0, end + 4))) throw new Error('A segment has a wrong checksum');
    const plainLength = this.compression ? (segments.readUInt32LE(1) >>> 9) & SEGMENT_BYTES : 0;
    this.frames = join(this.frames, plainLength > 0 ? CODECS.lz4.unpack(join(int(plainLength), payload)) : payload);
    this.segments = segments.subarray(end + 4);
    return true;
  }
}

export async function connected(port: number, version: number, compression?: CompressionName): Promise<RawClient> {
  const client = new RawClient(port, version);
  const answer = await client.startUp(compression);
  if (answer.opcode === OP.error) throw new Error(answer.error().message);
  return client;
}
