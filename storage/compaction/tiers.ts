import type { Summary } from '../sstable/summary.ts';

export interface Summarized {
  readonly summary: Summary;
}

/** This many runs of a like size are merged into one. A row is then rewritten once for each fourfold growth. */
const RUNS_PER_TIER = 4;
const MOST_RUNS = 32;
/** The largest run of a tier is at most this many times its smallest. */
const TIER_SPREAD = 3;
/** Smaller runs count as this large: they all cost the same to read. */
const SMALLEST_TIER_BYTES = 1024 * 1024;

/** The smallest tier that is full, or no runs. This bounds the runs that a read must ask. */
export function fullTier<Run extends Summarized>(runs: readonly Run[]): Run[] {
  const size = (run: Run): number => Math.max(run.summary.plainBytes, SMALLEST_TIER_BYTES);
  const bySize = runs.toSorted((a, b) => size(a) - size(b));
  for (let first = 0; first + RUNS_PER_TIER <= bySize.length; first++) {
    const tier = bySize.slice(first, first + MOST_RUNS).filter((run) => size(run) <= size(bySize[first]) * TIER_SPREAD);
    if (tier.length >= RUNS_PER_TIER) return runs.filter((run) => tier.includes(run));
  }
  return [];
}
