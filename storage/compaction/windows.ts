import type { Summary } from '../sstable/summary.ts';
import type { Summarized } from './tiers.ts';

/** A window is a power of two seconds wide, and a TTL spans between this many and twice as many. */
const WINDOWS_PER_TTL = 8;
/** A run belongs to a window if this share of its rows has a TTL. */
const EXPIRING_SHARE = 0.9;

export interface Window<Run> {
  readonly runs: Run[];
  /** From then on, new rows with this TTL fall into a later window. */
  readonly closesAt: number;
}

/** Groups the runs that expire at about the same time, so that they stay apart from the others and can go whole. */
export function windowsOf<Run extends Summarized>(runs: readonly Run[]): Window<Run>[] {
  const windows = new Map<string, Window<Run>>();
  for (const run of runs) {
    const { name, closesAt } = placeOf(run.summary);
    if (windows.get(name)?.runs.push(run) === undefined) windows.set(name, { runs: [run], closesAt });
  }
  return [...windows.values()];
}

function placeOf({ rows, mortalRows, mortalWrittenAt, mortalEndsAt }: Summary): { name: string; closesAt: number } {
  const ttl = mortalEndsAt - mortalWrittenAt;
  if (ttl < WINDOWS_PER_TTL || mortalRows < rows * EXPIRING_SHARE) return { name: 'lasting', closesAt: Infinity };
  const width = 2 ** Math.floor(Math.log2(ttl / WINDOWS_PER_TTL));
  const end = (Math.floor(mortalEndsAt / width) + 1) * width;
  return { name: `${width}/${end}`, closesAt: end - ttl };
}
