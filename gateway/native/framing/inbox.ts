import { ByteWriter, viewOf } from '../../../cql/bytes/byte-writer.ts';

const NOTHING = Buffer.alloc(0);
const NO_VIEW = viewOf(NOTHING);

/**
 * A stream of bytes, read in place. Only what straddles two chunks is copied, into a buffer that grows with what has
 * arrived and never with what a header promises. Bytes are never overwritten, so views of them stay valid.
 */
export class Inbox {
  bytes: Buffer = NOTHING;
  view = NO_VIEW;
  at = 0;
  end = 0;
  private growing: ByteWriter | null = null;
  private bytesToDrop = 0;

  push(arrived: Buffer): void {
    const dropped = Math.min(this.bytesToDrop, arrived.length);
    this.bytesToDrop -= dropped;
    const chunk = dropped === 0 ? arrived : arrived.subarray(dropped);
    if (this.at === this.end) {
      this.growing = null;
      this.show(chunk, viewOf(chunk), chunk.length);
      return;
    }
    if (this.growing === null || this.at > 0) {
      this.growing = new ByteWriter(this.end - this.at + chunk.length);
      this.growing.range(this.view, this.at, this.end);
    }
    this.growing.raw(chunk);
    this.show(this.growing.bytes, this.growing.view, this.growing.length);
  }

  has(count: number): boolean {
    return this.end - this.at >= count;
  }

  /** Drops the next `count` bytes, which need not have arrived yet. */
  drop(count: number): void {
    const present = Math.min(count, this.end - this.at);
    this.at += present;
    this.bytesToDrop = count - present;
  }

  /** Lets go of a buffer that has been read to its end, so that an idle connection holds none. */
  trim(): void {
    if (this.at < this.end) return;
    this.growing = null;
    this.show(NOTHING, NO_VIEW, 0);
  }

  private show(bytes: Buffer, view: DataView, end: number): void {
    this.bytes = bytes;
    this.view = view;
    this.at = 0;
    this.end = end;
  }
}
