import type { Writable } from 'node:stream';
import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import { releaseRows, takeRows } from '../../coordinator/row-buffers.ts';
import { FRAME_FLAG, FROM_SERVER, HEADER_BYTES, OLDEST_VERSION } from '../protocol.ts';
import { SMALLEST_COMPRESSED_BYTES } from './compression.ts';
import type { Format } from './format.ts';

/** A system call is worth this many bytes, so they do not wait for the end of the tick. */
const EAGER_FLUSH_BYTES = 256 * 1024;

/** Gathers a connection's frames into one write. It borrows its buffer, so an idle connection holds none. */
export class FrameWriter {
  private frames: ByteWriter | null = null;
  /** Where the last finished frame ends. One that was begun and failed is overwritten. */
  private finishedBytes = 0;

  constructor(
    private readonly socket: Writable,
    private readonly format: Format,
  ) {}

  /** Starts a frame. Write its body to the result, then pass that to `end`. */
  begin(stream: number, opcode: number, flags: number): ByteWriter {
    this.frames ??= takeRows();
    const out = this.frames;
    const { version } = this.format;
    out.length = this.finishedBytes;
    out.short(((FROM_SERVER | version) << 8) | flags);
    if (version < OLDEST_VERSION) out.byte(stream >> 8);
    else out.short(stream);
    out.byte(opcode);
    out.reserve(4);
    return out;
  }

  end(out: ByteWriter): void {
    const { compression, version } = this.format;
    const bodyStart = this.finishedBytes + (version < OLDEST_VERSION ? HEADER_BYTES - 1 : HEADER_BYTES);
    if (compression !== null && out.length - bodyStart >= SMALLEST_COMPRESSED_BYTES) {
      const compressed = compression.compress(out.bytes.subarray(bodyStart, out.length));
      out.length = bodyStart;
      out.raw(compressed);
      out.bytes[this.finishedBytes + 1] |= FRAME_FLAG.compressed;
    }
    out.endValue(bodyStart - 4);
    this.finishedBytes = out.length;
    if (out.length >= EAGER_FLUSH_BYTES) this.flush();
  }

  flush(): void {
    let out = this.frames;
    if (out === null) return;
    out.length = this.finishedBytes;
    this.frames = null;
    this.finishedBytes = 0;
    if (this.format.segments !== null) {
      const frames = out;
      out = takeRows();
      this.format.segments.write(frames, out);
      releaseRows(frames);
    }
    if (this.socket.writable) this.socket.write(out.bytes.subarray(0, out.length));
    // Unless the kernel took everything at once, the socket still reads from the buffer.
    if (this.socket.writableLength === 0) releaseRows(out);
  }
}
