/** Up to here a loop over words beats `set`, which first needs a view of the source range. */
const LOOP_COPY_BYTES = 192;

/** A growing buffer with the big-endian notations of the native protocol. `bytes` and `view` change as it grows. */
export class ByteWriter {
  bytes: Buffer;
  view: DataView;
  length = 0;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafe(capacity);
    this.view = viewOf(this.bytes);
  }

  /** Extends the content by `count` bytes for the caller to fill, and returns where they start. */
  reserve(count: number): number {
    const start = this.length;
    if (start + count > this.bytes.length) this.grow(start + count);
    this.length = start + count;
    return start;
  }

  byte(value: number): void {
    const at = this.reserve(1);
    this.bytes[at] = value;
  }

  short(value: number): void {
    const at = this.reserve(2);
    this.view.setUint16(at, value);
  }

  int(value: number): void {
    const at = this.reserve(4);
    this.view.setInt32(at, value);
  }

  raw(source: Uint8Array): void {
    const at = this.reserve(source.length);
    this.bytes.set(source, at);
  }

  /** Appends a range of `source`, without allocating if it is short. */
  range(source: DataView, start: number, end: number): void {
    const count = end - start;
    let to = this.reserve(count);
    if (count > LOOP_COPY_BYTES) {
      this.bytes.set(new Uint8Array(source.buffer, source.byteOffset + start, count), to);
      return;
    }
    const view = this.view;
    let from = start;
    for (; from + 4 <= end; from += 4, to += 4) view.setInt32(to, source.getInt32(from, true), true);
    for (; from < end; from++, to++) view.setUint8(to, source.getUint8(from));
  }

  /** A value behind its length, where -1 is null. */
  value(value: Uint8Array | null): void {
    this.int(value === null ? -1 : value.length);
    if (value !== null) this.raw(value);
  }

  /** Starts a value of unknown length. Pass the result to `endValue`. */
  beginValue(): number {
    return this.reserve(4);
  }

  endValue(begun: number): void {
    this.view.setInt32(begun, this.length - begun - 4);
  }

  /** UTF-8, with no length. */
  text(text: string): void {
    const at = this.reserve(Buffer.byteLength(text));
    this.bytes.write(text, at);
  }

  /** The content, valid until the next write. */
  peek(): Uint8Array {
    return new Uint8Array(this.view.buffer, this.view.byteOffset, this.length);
  }

  /** A copy of the content. */
  copy(): Uint8Array {
    const copy = new Uint8Array(this.length);
    if (this.length > 64) copy.set(this.peek());
    else for (let index = 0; index < this.length; index++) copy[index] = this.bytes[index];
    return copy;
  }

  private grow(needed: number): void {
    const bytes = Buffer.allocUnsafe(Math.max(needed, this.bytes.length * 2));
    bytes.set(this.peek());
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
