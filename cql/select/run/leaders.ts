import { ByteWriter } from '../../bytes/byte-writer.ts';
import type { Ranking } from '../ordering.ts';
import { refuseLargeResult } from '../result-size.ts';
import { compareRanks, type RankedRow } from './progress.ts';

/** The first `limit` rows by a ranking, in memory for twice as many. Rows of equal rank keep their order. */
export class Leaders {
  /** Where the row that is being added is written. */
  readonly draft = new ByteWriter();
  private rows: RankedRow[];
  private sizeBytes = 0;
  /** Once `limit` rows are known, the rank of the last of them. */
  private cutoff: Uint8Array | null = null;

  constructor(
    readonly ranking: Ranking,
    private readonly limit: number,
    earlier: readonly RankedRow[],
  ) {
    this.rows = earlier.slice();
    this.trim();
  }

  /** Whether a row of this rank may be among the first. */
  admits(rank: Uint8Array): boolean {
    return this.cutoff === null || compareRanks(this.ranking, rank, this.cutoff) < 0;
  }

  /** Takes the row in `draft`. */
  add(rank: Uint8Array): void {
    this.rows.push({ rank, values: this.draft.copy() });
    this.sizeBytes += this.draft.length;
    this.draft.length = 0;
    refuseLargeResult(this.sizeBytes);
    if (this.rows.length >= 2 * this.limit) this.trim();
  }

  /** In order. */
  best(): readonly RankedRow[] {
    this.trim();
    return this.rows;
  }

  private trim(): void {
    this.rows.sort((a, b) => compareRanks(this.ranking, a.rank, b.rank));
    if (this.rows.length >= this.limit) {
      this.rows.length = this.limit;
      this.cutoff = this.rows[this.limit - 1].rank;
    }
    this.sizeBytes = this.rows.reduce((sum, { values }) => sum + values.length, 0);
  }
}
