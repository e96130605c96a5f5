import { compareDeletions, type Deletion, hides, newer } from './deletion.ts';
import { approximate, compareHalves, type Int64 } from './keys.ts';
import { compareBytes, Output, sizeWidth } from './output.ts';
import {
  CELL_PATH,
  CELL_TOMBSTONE,
  emptyStamp,
  ROW_DELETED,
  ROW_INSERTED,
  ROW_IRREGULAR,
  type Stamp,
} from './row-format.ts';
import { RowReader } from './row-reader.ts';
import { RowWriter } from './row-writer.ts';

/** For each dropped column, the timestamp through which its cells are gone. */
export type DroppedColumns = ReadonlyMap<number, Int64>;

/** What a compaction may forget. */
export interface Purge {
  readonly nowSeconds: number;
  /** Deletions made before this time have had their grace. */
  readonly deletedBefore: number;
  /** Nothing outside the compaction is older than this, so a deletion below it hides nothing there. */
  readonly timestampBelow: number;
}

export function isPurged(purge: Purge | null, timestamp: Int64, deletedAt: number): boolean {
  return (
    purge !== null &&
    deletedAt < purge.deletedBefore &&
    approximate(timestamp.high, timestamp.low) < purge.timestampBelow
  );
}

/** The later timestamp wins; then an expiring write; then the later expiry. */
function compareStamps(a: Stamp, b: Stamp): number {
  return compareHalves(a.high, a.low, b.high, b.low) || a.expiresAt - b.expiresAt;
}

/** The order of two cells within a row. */
export function comparePlaces(a: RowReader, b: RowReader): number {
  return a.columnId - b.columnId || compareBytes(a.bytes, a.pathStart, a.pathEnd, b.bytes, b.pathStart, b.pathEnd);
}

const left = emptyStamp();
const right = emptyStamp();

/** Positive if `a` wins over `b` in the same place. On one timestamp a tombstone wins, and the greater value decides last. */
export function compareCells(a: RowReader, b: RowReader): number {
  a.readCellStamp(left);
  b.readCellStamp(right);
  return (
    compareHalves(left.high, left.low, right.high, right.low) ||
    (a.cellFlags & CELL_TOMBSTONE) - (b.cellFlags & CELL_TOMBSTONE) ||
    compareStamps(left, right) ||
    compareBytes(a.bytes, a.valueStart, a.valueEnd, b.bytes, b.valueStart, b.valueEnd)
  );
}

/** Merges versions of one row by Cassandra's rules. It is the only place that decides which write wins. */
export class Reconciler {
  /** The versions to merge, newest source first. The caller fills the first `count`. */
  readonly versions: RowReader[] = [];
  dropped: DroppedColumns | null = null;
  purge: Purge | null = null;

  private readonly out = new Output();
  private readonly writer = new RowWriter(this.out);
  private readonly merged = new RowReader();
  private readonly taken = new RowReader();
  private readonly stamp = emptyStamp();
  private readonly rival = emptyStamp();

  /** As `merge`, but a lone version that nothing could change is returned as it is. */
  resolve(count: number, shadow: Deletion | null): RowReader | null {
    const row = this.versions[0];
    const untouched =
      count === 1 &&
      shadow === null &&
      this.dropped === null &&
      (this.purge === null || !(row.flags & (ROW_DELETED | ROW_IRREGULAR) || this.hasExpired(row.expiresAt())));
    return untouched ? row : this.merge(count, shadow);
  }

  /** The merged row, valid until the next call, or null if nothing is left. `shadow` is a deletion from above the row. */
  merge(count: number, shadow: Deletion | null): RowReader | null {
    const { versions, out, writer, stamp } = this;
    let deletion: Deletion | null = null;
    for (let index = 0; index < count; index++) deletion = newer(deletion, versions[index].deletion());
    const hiding = newer(deletion, shadow);
    if (compareDeletions(deletion, shadow) <= 0) deletion = null;
    if (deletion !== null && isPurged(this.purge, deletion, deletion.deletedAt)) deletion = null;

    const insertion = this.newestInsertion(count);
    (insertion ?? versions[0]).readStamp(stamp);
    const inserted = insertion !== null && !hides(hiding, stamp.high, stamp.low) && !this.isForgotten(stamp);

    const named = insertion ?? this.firstWithCells(count);
    const noted = named.keyNoteEnd > named.keyNoteStart;
    out.clear();
    out.sizedRange(named, named.keyStart, named.keyEnd);
    writer.flags(named.keyEnd - named.keyStart, noted);
    if (noted) out.sizedRange(named, named.keyNoteStart, named.keyNoteEnd);
    writer.header(stamp, inserted, deletion);
    this.mergeCells(count, hiding);
    writer.end();
    if (!inserted && deletion === null && !writer.hasCells) return null;
    this.merged.open(out, 0, out.length);
    return this.merged;
  }

  private newestInsertion(count: number): RowReader | null {
    let newest: RowReader | null = null;
    for (let index = 0; index < count; index++) {
      const version = this.versions[index];
      if (!(version.flags & ROW_INSERTED)) continue;
      if (newest === null || compareStamps(version.readStamp(this.rival), newest.readStamp(this.stamp)) > 0) {
        newest = version;
      }
    }
    return newest;
  }

  /** A version that only deletes the row carries no note. */
  private firstWithCells(count: number): RowReader {
    let index = 0;
    while (index < count - 1 && !this.versions[index].hasCells) index++;
    return this.versions[index];
  }

  private mergeCells(count: number, rowHiding: Deletion | null): void {
    const { versions, stamp, taken } = this;
    let open = 0;
    for (let index = 0; index < count; index++) {
      const version = versions[index];
      version.restart();
      if (version.advance()) versions[open++] = version;
    }
    let columnId = -1;
    let hiding: Int64 | null = null;
    while (open > 0) {
      const cell = this.winner(open);
      if (cell.columnId !== columnId) {
        columnId = cell.columnId;
        const dropped = this.dropped?.get(columnId);
        hiding = dropped === undefined || hides(rowHiding, dropped.high, dropped.low) ? rowHiding : dropped;
      }
      cell.readCellStamp(stamp);
      if (!hides(hiding, stamp.high, stamp.low)) {
        if ((cell.cellFlags & (CELL_TOMBSTONE | CELL_PATH)) === CELL_TOMBSTONE) hiding = cell.cellTimestamp();
        if (!this.isForgotten(stamp)) this.copyCell(cell);
      }
      taken.bytes = cell.bytes;
      taken.columnId = columnId;
      taken.pathStart = cell.pathStart;
      taken.pathEnd = cell.pathEnd;
      open = this.passTaken(open);
    }
  }

  /** The winning cell in the first place that any version has. */
  private winner(open: number): RowReader {
    let best = this.versions[0];
    for (let index = 1; index < open; index++) {
      const version = this.versions[index];
      if ((comparePlaces(best, version) || compareCells(version, best)) > 0) best = version;
    }
    return best;
  }

  /** Moves every version past the place just taken, and returns how many still have cells. */
  private passTaken(open: number): number {
    let kept = 0;
    for (let index = 0; index < open; index++) {
      const version = this.versions[index];
      let more = true;
      while (more && comparePlaces(version, this.taken) === 0) more = version.advance();
      if (more) this.versions[kept++] = version;
    }
    return kept;
  }

  /** An expired cell loses its value but stays an expiring cell: as a tombstone it would win other ties. */
  private copyCell(cell: RowReader): void {
    const { out, stamp } = this;
    const pathBytes = cell.pathEnd - cell.pathStart;
    const noteBytes = cell.pathNoteEnd - cell.pathNoteStart;
    const valueEnd = this.hasExpired(stamp.expiresAt) ? cell.valueStart : cell.valueEnd;
    const tombstone = (cell.cellFlags & CELL_TOMBSTONE) !== 0;
    this.writer.cell(cell.columnId, stamp, tombstone, pathBytes, noteBytes, valueEnd - cell.valueStart);
    out.range(cell, pathBytes > 0 ? cell.pathStart - sizeWidth(pathBytes) : cell.valueStart, valueEnd);
  }

  private hasExpired(expiresAt: number): boolean {
    return this.purge !== null && expiresAt !== 0 && expiresAt <= this.purge.nowSeconds;
  }

  /** What has expired still hides older cells, so it follows the rule for deletions. */
  private isForgotten(stamp: Stamp): boolean {
    return this.hasExpired(stamp.expiresAt) && isPurged(this.purge, stamp, stamp.expiresAt - stamp.ttl);
  }
}
