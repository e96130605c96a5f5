import { combine, distinctRows, type Summary } from '../sstable/summary.ts';
import { fullTier, type Summarized } from './tiers.ts';
import { windowsOf } from './windows.ts';

/** All runs are merged once a row has this many versions on average, and the smaller runs weigh this much of the largest. */
const VERSIONS_PER_ROW = 1.6;
const NEWER_SHARE = 0.6;
/** All runs are merged once deletions hide, or have left purgeable, this share of the table. */
const DEAD_SHARE = 0.25;
/** What deletions hide is only a guess, so they rewrite a table at most hourly, and a GiB an hour. */
const SECONDS_PER_REWRITE = 3600;
const BYTES_PER_REWRITE = 2 ** 30;
/** More runs than this, in whatever windows, are tiered as one group. */
const MOST_RUNS = 40;

/** What to do with some runs of a table, and from when. */
export interface Task<Run> {
  readonly kind: 'merge' | 'drop';
  readonly runs: readonly Run[];
  readonly dueAt: number;
}

export interface TableState<Run> {
  readonly runs: readonly Run[];
  readonly graceSeconds: number;
  /** Of what the memtables hold. */
  readonly oldestUnflushedTimestamp: number;
}

/** The task that is due now and cheapest, or else the one that will be due first. */
export function nextTask<Run extends Summarized>(table: TableState<Run>, nowSeconds: number): Task<Run> | undefined {
  const { runs } = table;
  const windows = windowsOf(runs);
  const merge = (chosen: readonly Run[], dueAt: number): Task<Run> => ({ kind: 'merge', runs: chosen, dueAt });
  const tasks = [
    ...expiries(table, nowSeconds),
    merge(isOverwritten(runs) ? runs : [], 0),
    ...windows.map((window) => merge(fullTier(window.runs), 0)),
    ...windows.map((window) =>
      merge(window.runs.length > 1 && !hasEnded(window.runs, nowSeconds) ? window.runs : [], window.closesAt),
    ),
    merge(runs.length > MOST_RUNS ? fullTier(runs) : [], 0),
    merge(runs, Math.min(hidingDueAt(runs), purgeDueAt(table))),
  ].filter((task) => task.runs.length > 0 && task.dueAt < Infinity);
  return tasks.find(({ dueAt }) => dueAt <= nowSeconds) ?? tasks.sort((a, b) => a.dueAt - b.dueAt)[0];
}

function endsAt({ rows, mortalRows, mortalEndsAt }: Summary): number {
  return mortalRows < rows ? Infinity : mortalEndsAt;
}

function hasEnded(runs: readonly Summarized[], nowSeconds: number): boolean {
  return runs.every(({ summary }) => endsAt(summary) <= nowSeconds);
}

function purgeableAt({ mortalEndsAt, mortalWrittenAt }: Summary, graceSeconds: number): number {
  return Math.max(mortalEndsAt, mortalWrittenAt + graceSeconds + 1);
}

/** What is dead still hides older rows. So a run goes unread only after its grace, once all that is as old is dead too. */
function expiries<Run extends Summarized>(table: TableState<Run>, nowSeconds: number): Task<Run>[] {
  const tasks = table.runs.map((run): Task<Run> => {
    const { summary } = run;
    const older = table.runs.filter((other) => other.summary.oldestTimestamp <= summary.newestTimestamp);
    const ends = [purgeableAt(summary, table.graceSeconds), ...older.map((other) => endsAt(other.summary))];
    const dueAt = table.oldestUnflushedTimestamp <= summary.newestTimestamp ? Infinity : Math.max(...ends);
    return { kind: 'drop', runs: [run], dueAt };
  });
  const due = tasks.filter(({ dueAt }) => dueAt <= nowSeconds).flatMap(({ runs }) => runs);
  return [{ kind: 'drop', runs: due, dueAt: 0 }, ...tasks];
}

function largestAndRest(runs: readonly Summarized[]): [Summary, Summary] {
  const [largest, ...rest] = runs.map(({ summary }) => summary).sort((a, b) => b.plainBytes - a.plainBytes);
  return [largest, combine(rest)];
}

/** This bounds the space that old versions take. Growth alone never sets it off. */
function isOverwritten(runs: readonly Summarized[]): boolean {
  if (runs.length < 2) return false;
  const [largest, rest] = largestAndRest(runs);
  const all = combine([largest, rest]);
  return rest.plainBytes >= largest.plainBytes * NEWER_SHARE && all.rows >= distinctRows(all) * VERSIONS_PER_ROW;
}

/** When to merge deletions, which are small, with the rows that they hide. */
function hidingDueAt(runs: readonly Summarized[]): number {
  if (runs.length < 2) return Infinity;
  const lasting = runs.filter(({ summary }) => endsAt(summary) === Infinity);
  if (lasting.length === 0) return Infinity;
  const [largest] = largestAndRest(lasting);
  const rest = combine(runs.map(({ summary }) => summary).filter((summary) => summary !== largest));
  if (rest.deletedRows / largest.rows + rest.deletedRanges / largest.partitions < DEAD_SHARE) return Infinity;
  return (
    largest.createdAt + SECONDS_PER_REWRITE * Math.max(1, (largest.plainBytes + rest.plainBytes) / BYTES_PER_REWRITE)
  );
}

/** When enough of a table has died, in runs that cannot go whole because something in or under them lasts. */
function purgeDueAt({ runs, graceSeconds }: TableState<Summarized>): number {
  const summaries = runs.map(({ summary }) => summary);
  const lasting = summaries.filter((summary) => endsAt(summary) === Infinity);
  const stuck = summaries
    .filter((summary) => lasting.some((other) => other.oldestTimestamp <= summary.newestTimestamp))
    .map((summary) => ({ summary, dueAt: purgeableAt(summary, graceSeconds) }))
    // What outlived a compaction after its time is held by something that another would not change.
    .filter(({ summary, dueAt }) => summary.createdAt < dueAt)
    .sort((a, b) => a.dueAt - b.dueAt);
  let lacking = summaries.reduce((sum, { rows }) => sum + rows, 0) * DEAD_SHARE;
  for (const { summary, dueAt } of stuck) {
    lacking -= summary.mortalRows;
    if (lacking <= 0) return dueAt;
  }
  return Infinity;
}
