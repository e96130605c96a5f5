import { ByteWriter } from '../bytes/byte-writer.ts';
import type { StoredRow } from '../rows/source.ts';
import { copyInto } from '../types/scalars.ts';
import type { CqlType } from '../types/type.ts';
import { type KeyCodec, keyCodecOf } from './codec.ts';

export type StoredPath = Pick<StoredRow, 'bytes' | 'pathStart' | 'pathNoteStart' | 'pathNoteEnd'>;

const scratch = new ByteWriter();

/** `type` is that of a set's elements or of a map's keys. */
export function pathCodecOf(type: CqlType): PathCodec {
  return new PathCodec(keyCodecOf(type));
}

/** The paths of the cells of one set or map. */
class PathCodec {
  constructor(private readonly codec: KeyCodec) {}

  path(value: Uint8Array): Uint8Array {
    scratch.length = 0;
    this.codec.encode(value, scratch);
    return scratch.copy();
  }

  /** The value itself, if its path loses its bytes. */
  note(value: Uint8Array): Uint8Array | null {
    return this.codec.loses(value) ? value : null;
  }

  /** Appends the element or key of the current cell as a wire value, with no length. */
  write(cell: StoredPath, out: ByteWriter): void {
    if (cell.pathNoteStart === cell.pathNoteEnd) {
      this.codec.decode(cell.bytes, cell.pathStart, out);
      return;
    }
    const to = out.reserve(cell.pathNoteEnd - cell.pathNoteStart);
    copyInto(out.bytes, to, cell.bytes, cell.pathNoteStart, cell.pathNoteEnd);
  }
}

/** The path of a user type's field: its position in 16 bits. */
export function fieldPath(index: number): Uint8Array {
  return Uint8Array.of(index >> 8, index);
}

export function fieldIndex(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}
