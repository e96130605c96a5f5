/** Bytes, with a view over the same range. */
export interface Page {
  readonly bytes: Uint8Array;
  readonly view: DataView;
}

export function pageOf(bytes: Uint8Array): Page {
  const { buffer, byteOffset, length } = bytes;
  return { bytes: new Uint8Array(buffer, byteOffset, length), view: new DataView(buffer, byteOffset, length) };
}

export const EMPTY_PAGE = pageOf(new Uint8Array(0));

/** A size below this is one byte; any other is this byte and four more. */
const LONG_SIZE = 0xff;
/** Up to here a loop over words beats `set`, which first needs a view of the source range. */
const LOOP_COPY_BYTES = 160;
const SMALL_BYTES = 256 * 1024;

export function readSize(view: DataView, at: number): number {
  const first = view.getUint8(at);
  return first < LONG_SIZE ? first : view.getInt32(at + 1, true);
}

export function sizeWidth(size: number): number {
  return size < LONG_SIZE ? 1 : 5;
}

/** Unsigned byte order of two ranges. */
export function compareBytes(
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
): number {
  let aAt = aStart;
  let bAt = bStart;
  for (; aAt < aEnd && bAt < bEnd; aAt++, bAt++) {
    if (a[aAt] !== b[bAt]) return a[aAt] - b[bAt];
  }
  return aEnd - aAt - (bEnd - bAt);
}

/** A growing page in the stored notation: little-endian numbers and short sizes. Growing leaves the old page intact. */
export class Output implements Page {
  bytes: Uint8Array = EMPTY_PAGE.bytes;
  view: DataView = EMPTY_PAGE.view;
  length = 0;

  /** Once it has grown a little, it goes straight to `expectedBytes`. Pages that are never touched take no memory. */
  constructor(private readonly expectedBytes = 0) {}

  /** Extends the content by `count` bytes for the caller to fill, and returns where they start. */
  reserve(count: number): number {
    const start = this.length;
    if (start + count > this.bytes.length) this.grow(start + count);
    this.length = start + count;
    return start;
  }

  u8(value: number): void {
    const at = this.reserve(1);
    this.bytes[at] = value;
  }

  /** Signed or unsigned. */
  i32(value: number): void {
    const at = this.reserve(4);
    this.view.setInt32(at, value, true);
  }

  i64(high: number, low: number): void {
    const at = this.reserve(8);
    this.view.setInt32(at, low, true);
    this.view.setInt32(at + 4, high, true);
  }

  size(size: number): void {
    this.u8(Math.min(size, LONG_SIZE));
    if (size >= LONG_SIZE) this.i32(size);
  }

  raw(source: Uint8Array): void {
    const at = this.reserve(source.length);
    const { bytes } = this;
    if (source.length > 16) bytes.set(source, at);
    else for (let index = 0; index < source.length; index++) bytes[at + index] = source[index];
  }

  sized(source: Uint8Array): void {
    this.size(source.length);
    this.raw(source);
  }

  range(source: Page, start: number, end: number): void {
    // The source may be this page, so take its view before it can grow.
    const from = source.view;
    const shift = this.reserve(end - start) - start;
    if (end - start > LOOP_COPY_BYTES) {
      this.bytes.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), start + shift);
      return;
    }
    const to = this.view;
    let at = start;
    for (; at + 4 <= end; at += 4) to.setInt32(at + shift, from.getInt32(at, true), true);
    for (; at < end; at++) to.setUint8(at + shift, from.getUint8(at));
  }

  sizedRange(source: Page, start: number, end: number): void {
    this.size(end - start);
    this.range(source, start, end);
  }

  /** The content, valid until the next write. */
  peek(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** Empties it, and lets go of a page that one large job grew past `keptBytes`. */
  clear(keptBytes = 1024 * 1024): void {
    this.length = 0;
    if (this.bytes.length <= keptBytes) return;
    this.bytes = EMPTY_PAGE.bytes;
    this.view = EMPTY_PAGE.view;
  }

  private grow(needed: number): void {
    const expected = needed > SMALL_BYTES ? this.expectedBytes : 0;
    const buffer = new ArrayBuffer(Math.max(needed, this.bytes.length * 2, 512, expected));
    const bytes = new Uint8Array(buffer);
    bytes.set(this.peek());
    this.bytes = bytes;
    this.view = new DataView(buffer);
  }
}
