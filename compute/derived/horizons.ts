import { viewOf } from '../../cql/bytes/byte-writer.ts';
import type { RowVisitor, StoredPartition, StoredRow } from '../../cql/rows/source.ts';
import type { Column } from '../../cql/schema/model.ts';
import { copyOf, EMPTY } from '../../cql/types/scalars.ts';
import { dot, readVector, type Similarity, squaredDistance } from '../vectors/geometry.ts';
import type { RowAddress } from './candidates.ts';

/** How near a stored vector is to the one that is searched for: the greater, the nearer. */
export type Score = (view: DataView, start: number) => number;

interface Reach {
  /** A cell that is newer than this is not the one that the shortlist chose. */
  readonly newestTimestamp: number;
  score: number;
  farthest: Uint8Array | null;
}

export function scoreAgainst(vector: Uint8Array, similarity: Similarity): Score {
  const query = readVector(viewOf(vector), 0, similarity, new Float32Array(vector.length / 4));
  const scratch = new Float32Array(query.length);
  return (view, start) => {
    const candidate = readVector(view, start, similarity, scratch);
    return similarity === 'euclidean' ? -squaredDistance(query, candidate) : dot(query, candidate);
  };
}

/**
 * Finds how far each shortlist of a vector search reaches: its farthest row that is still there, unchanged. Rows that
 * were deleted or overwritten take up places in a shortlist, and so may hide nearer ones than other sources offer.
 */
export class Horizons {
  private readonly reaches: Reach[] = [];
  private readonly reachesByRow = new Map<string, Reach[]>();

  constructor(
    private readonly column: Column,
    private readonly score: Score,
  ) {}

  /** Notes a shortlist that has left rows out. */
  add(shortlist: readonly RowAddress[], newestTimestamp: number): void {
    const reach = { newestTimestamp, score: Infinity, farthest: null };
    this.reaches.push(reach);
    for (const { high, low, row } of shortlist) {
      const name = nameOf(high, low, row === null || this.column.kind === 'static' ? EMPTY : row);
      this.reachesByRow.set(name, [...(this.reachesByRow.get(name) ?? []), reach]);
    }
  }

  /** A visitor that shows the same rows to `visitor`. */
  watch(visitor: RowVisitor): RowVisitor {
    let current: StoredPartition;
    return {
      beginPartition: (partition) => {
        current = partition;
        if (partition.staticRow !== null) this.meet(partition, partition.staticRow);
        return visitor.beginPartition(partition);
      },
      row: (row) => {
        this.meet(current, row);
        return visitor.row(row);
      },
      endPartition: () => visitor.endPartition(),
    };
  }

  vectors(): (Uint8Array | null)[] {
    return this.reaches.map(({ farthest }) => farthest);
  }

  private meet({ high, low }: StoredPartition, row: StoredRow): void {
    const key = this.column.kind === 'static' ? EMPTY : row.bytes.subarray(row.keyStart, row.keyEnd);
    const reaches = this.reachesByRow.get(nameOf(high, low, key));
    if (reaches === undefined || !row.seekColumn(this.column.id) || row.valueEnd === row.valueStart) return;
    const score = this.score(row.view, row.valueStart);
    const written = row.cellTimestamp();
    for (const reach of reaches) {
      if (score >= reach.score || written.high * 2 ** 32 + (written.low >>> 0) > reach.newestTimestamp) continue;
      reach.score = score;
      reach.farthest = copyOf(row.bytes, row.valueStart, row.valueEnd);
    }
  }
}

/** The token stands for the partition: a collision can only move a horizon. */
function nameOf(high: number, low: number, clustering: Uint8Array): string {
  return `${high} ${low} ${clustering.join()}`;
}
