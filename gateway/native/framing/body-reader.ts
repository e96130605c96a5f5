import { isUtf8 } from 'node:buffer';
import { viewOf } from '../../../cql/bytes/byte-writer.ts';
import { protocolError } from '../protocol.ts';

/** Reads the protocol's notations from one body, and never past its end. */
export class BodyReader {
  private bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  // Asking a view for these two costs as much as making one.
  private buffer = this.view.buffer;
  private byteOffset = 0;
  private at = 0;
  private end = 0;

  over(bytes: Buffer, view: DataView, start: number, end: number): this {
    if (view !== this.view) {
      this.bytes = bytes;
      this.view = view;
      this.buffer = view.buffer;
      this.byteOffset = view.byteOffset;
    }
    this.at = start;
    this.end = end;
    return this;
  }

  /** Passes over `count` bytes, and returns where in `view` they start. */
  skip(count: number): number {
    const start = this.at;
    if (count < 0 || count > this.end - start) {
      throw protocolError('The message ends before its content does: check the lengths and flags in it');
    }
    this.at = start + count;
    return start;
  }

  byte(): number {
    return this.view.getUint8(this.skip(1));
  }

  short(): number {
    return this.view.getUint16(this.skip(2));
  }

  int(): number {
    return this.view.getInt32(this.skip(4));
  }

  /** A view, not a copy. */
  raw(count: number): Uint8Array {
    return new Uint8Array(this.buffer, this.byteOffset + this.skip(count), count);
  }

  /** Bytes behind their length, where a negative one is null. */
  value(): Uint8Array | null {
    const length = this.int();
    return length < 0 ? null : this.raw(length);
  }

  string(): string {
    return this.text(this.short());
  }

  longString(): string {
    return this.text(this.int());
  }

  /** A count, then that many items. */
  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let count = this.short(); count > 0; count--) items.push(readItem());
    return items;
  }

  private text(length: number): string {
    const start = this.skip(length);
    const text = this.bytes.toString('utf8', start, start + length);
    if (text.includes('\ufffd') && !isUtf8(this.bytes.subarray(start, start + length))) {
      throw protocolError('A string in the message is not valid UTF-8');
    }
    return text;
  }
}
