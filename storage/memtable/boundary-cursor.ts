import type { Deletion } from '../rows/deletion.ts';
import { Output, pageOf } from '../rows/output.ts';
import { RowReader } from '../rows/row-reader.ts';
import { writeBoundary } from '../rows/row-writer.ts';
import type { EntryCursor } from '../scan/cursor.ts';
import { type DeletedRanges, firstFrom, lastBefore } from './deleted-ranges.ts';

/** Shows a partition's range deletions as the boundaries that an SSTable would hold. */
export class BoundaryCursor implements EntryCursor {
  readonly entry = new RowReader();
  ended = true;
  covering: Deletion | null = null;
  readonly loading = null;

  private readonly encoded = new Output();
  private key: Uint8Array = new Uint8Array(0);
  private reversed = false;

  constructor(private readonly ranges: DeletedRanges) {}

  seek(key: Uint8Array, reversed: boolean): boolean {
    this.reversed = reversed;
    return this.moveTo(reversed ? lastBefore(this.ranges, key, false) : firstFrom(this.ranges, key, true));
  }

  step(): boolean {
    return this.moveTo((this.reversed ? lastBefore : firstFrom)(this.ranges, this.key, false));
  }

  private moveTo(boundary: DeletedRanges | null): boolean {
    this.ended = boundary === null;
    this.covering = null;
    if (boundary === null) return true;
    const { key, above } = boundary;
    const below = lastBefore(this.ranges, key, false)?.above ?? null;
    this.key = key;
    this.covering = this.reversed ? above : below;
    this.encoded.clear();
    writeBoundary(this.encoded, { ...pageOf(key), keyStart: 0, keyEnd: key.length }, below, above);
    this.entry.open(this.encoded, 0, this.encoded.length);
    return true;
  }
}
