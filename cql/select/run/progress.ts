import { compareKeys } from '../../restrictions/slices.ts';
import type { Ranking } from '../ordering.ts';
import type { GroupState } from './group.ts';
import type { Position } from './paging.ts';

/** How far one page of a SELECT has come. Plain data, which each shard takes from the one before. */
export interface Progress {
  /** In the output buffer. */
  readonly rowCount: number;
  /** The keys and values of every row that was looked at. */
  readonly examinedBytes: number;
  /** At least this long was spent in scans. */
  readonly spentMs: number;
  /** The page needs no more rows. */
  readonly isFull: boolean;
  /** Set if another page may follow. */
  readonly next: Position | null;
  /** Aggregates without GROUP BY, over the rows so far. */
  readonly total: GroupState | null;
  /** If the plan has a ranking: the best rows so far, in order. They are not in the output buffer. */
  readonly ranked: readonly RankedRow[];
}

export interface RankedRow {
  readonly rank: Uint8Array;
  /** As they will stand in the result. */
  readonly values: Uint8Array;
}

export const NO_PROGRESS: Progress = {
  rowCount: 0,
  examinedBytes: 0,
  spentMs: 0,
  isFull: false,
  next: null,
  total: null,
  ranked: [],
};

export function compareRanks({ descending }: Ranking, a: Uint8Array, b: Uint8Array): number {
  return descending ? compareKeys(b, a) : compareKeys(a, b);
}
