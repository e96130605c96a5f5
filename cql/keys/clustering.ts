import { ByteWriter } from '../bytes/byte-writer.ts';
import { readInt32 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { StoredRow } from '../rows/source.ts';
import { packFields } from '../types/composite.ts';
import { copyInto } from '../types/scalars.ts';
import type { CqlType } from '../types/type.ts';
import { type KeyCodec, keyCodecOf } from './codec.ts';

export type StoredClustering = Pick<StoredRow, 'bytes' | 'keyStart' | 'keyNoteStart' | 'keyNoteEnd'>;

const scratch = new ByteWriter();

export function clusteringCodecOf(
  columns: readonly { readonly type: CqlType; readonly descending: boolean }[],
): ClusteringCodec {
  return new ClusteringCodec(columns.map((column) => keyCodecOf(column.type, column.descending)));
}

/** The clustering keys of one table: the encoded values, one after another. */
export class ClusteringCodec {
  private readonly lossy: boolean;

  constructor(private readonly codecs: readonly KeyCodec[]) {
    this.lossy = codecs.some((codec) => codec.lossy);
  }

  /** Appends a whole key, or the prefix that fewer values make. */
  encode(values: readonly Uint8Array[], out: ByteWriter): void {
    let size = 0;
    for (const value of values) size += value.length;
    if (size > LIMITS.keyBytes) {
      throw invalid(`A clustering key of ${size} bytes is over the limit of ${LIMITS.keyBytes}: use a shorter key.`);
    }
    for (let position = 0; position < values.length; position++) this.codecs[position].encode(values[position], out);
  }

  key(values: readonly Uint8Array[]): Uint8Array {
    scratch.length = 0;
    this.encode(values, scratch);
    return scratch.copy();
  }

  /** The values whose bytes the key loses, as a tuple with null for the others. Null if there are none. */
  note(values: readonly Uint8Array[]): Uint8Array | null {
    if (!this.lossy) return null;
    const lost = values.map((value, position) => (this.codecs[position].loses(value) ? value : null));
    return lost.some((value) => value !== null) ? packFields(lost) : null;
  }

  /** Where the first `count` values of a key end. */
  prefixEnd(bytes: Uint8Array, keyStart: number, count: number): number {
    let at = keyStart;
    for (let position = 0; position < count; position++) at = this.codecs[position].skip(bytes, at);
    return at;
  }

  /** Appends the wire value of one column, with no length. */
  write(row: StoredClustering, position: number, out: ByteWriter): void {
    if (row.keyNoteStart < row.keyNoteEnd && writeNoted(row, position, out)) return;
    this.codecs[position].decode(row.bytes, this.prefixEnd(row.bytes, row.keyStart, position), out);
  }

  values(row: StoredClustering): Uint8Array[] {
    return this.codecs.map((_, position) => {
      scratch.length = 0;
      this.write(row, position, scratch);
      return scratch.copy();
    });
  }
}

function writeNoted({ bytes, keyNoteStart }: StoredClustering, position: number, out: ByteWriter): boolean {
  let at = keyNoteStart;
  for (let skipped = 0; skipped < position; skipped++) at += 4 + Math.max(readInt32(bytes, at), 0);
  const length = readInt32(bytes, at);
  if (length < 0) return false;
  const to = out.reserve(length);
  copyInto(out.bytes, to, bytes, at + 4, at + 4 + length);
  return true;
}
