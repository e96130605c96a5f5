import { ByteWriter } from '../../bytes/byte-writer.ts';
import { LIMITS } from '../../limits.ts';
import type { Environment } from '../../plan/plan.ts';
import { AFTER } from '../../restrictions/slices.ts';
import {
  CONTINUE,
  NEXT_PARTITION,
  type RowVisitor,
  type Slice,
  STOP,
  type Step,
  type StoredPartition,
  type StoredRow,
} from '../../rows/source.ts';
import { compareBytes } from '../../types/compare.ts';
import { EMPTY } from '../../types/scalars.ts';
import type { Grouping } from '../grouping.ts';
import type { SelectPlan } from '../plan.ts';
import { Evaluation } from '../selectors/expression.ts';
import { Group } from './group.ts';
import { Leaders } from './leaders.ts';
import { type Position, positionIn, slicesFrom } from './paging.ts';
import type { Progress } from './progress.ts';
import type { Query } from './query.ts';

/** A page that has taken this long ends early, with a paging state. */
const PAGE_BUDGET_MS = 1000;

const NO_ROWS: readonly Slice[] = [];
const scratch = new ByteWriter();

/** Turns the rows of one scan into rows of the result: filters, groups, limits, and writes them to `out`. */
export class Execution implements RowVisitor {
  private readonly leaders: Leaders | null;
  private readonly evaluation: Evaluation;
  private rowsInFullPage: number;
  private readonly partitionLimit: number;
  private rowCount: number;
  private examinedBytes: number;
  private isFull = false;
  private next: Position | null = null;
  private spentMs: number;
  private lastAskedMs = 0;

  private rowsInPartition = 0;
  /** The partition gives a row for its static values, unless it proves to have rows. */
  private mayBeStaticOnly = false;
  private group: Group | null;
  private groupKey: Uint8Array = EMPTY;
  private groupRank: Uint8Array | null = null;

  constructor(
    private readonly plan: SelectPlan,
    private readonly query: Query,
    private readonly earlier: Progress,
    environment: Environment,
    private readonly out: ByteWriter,
  ) {
    this.leaders =
      plan.ranking === null || plan.isTotal ? null : new Leaders(plan.ranking, query.limit, earlier.ranked);
    this.evaluation = new Evaluation(query.bindings, environment, query.nowSeconds);
    this.rowsInFullPage = query.pageSize > 0 && query.pageSize < query.limit ? query.pageSize : query.limit;
    this.partitionLimit = plan.distinct ? 1 : query.partitionLimit;
    this.rowCount = earlier.rowCount;
    this.examinedBytes = earlier.examinedBytes;
    this.spentMs = earlier.spentMs;
    this.group = earlier.total === null ? null : Group.resume(plan.selection, earlier.total);
  }

  beginPartition(partition: StoredPartition): readonly Slice[] {
    const { evaluation, query } = this;
    const { access } = this.plan;
    const { staticRow, keyStart, keyEnd } = partition;
    evaluation.partition = partition;
    this.examinedBytes += keyEnd - keyStart + (staticRow === null ? 0 : staticRow.payloadBytes);
    this.rowsInPartition = 0;
    this.mayBeStaticOnly = false;
    if (!access.partitionFilter.passes(evaluation, query.partitionOperands)) return NO_ROWS;

    this.mayBeStaticOnly = staticRow !== null && access.keepsStaticOnly;
    const { resume } = query;
    if (resume?.boundary) {
      const { key } = resume.partition;
      if (compareBytes(partition.bytes, keyStart, keyEnd, key, 0, key.length) === 0) {
        this.rowsInPartition = resume.rowsInPartition;
        if (resume.rowsInPartition > 0) this.mayBeStaticOnly = false;
        return slicesFrom(query.slices, resume.boundary, this.plan.reversed);
      }
    }
    return query.slices;
  }

  row(row: StoredRow): Step {
    const { evaluation, plan } = this;
    evaluation.row = row;
    this.examinedBytes += row.payloadBytes;
    this.mayBeStaticOnly = false;
    if (!plan.access.rowFilter.passes(evaluation, this.query.rowOperands)) return CONTINUE;
    if (plan.grouping !== null) return this.groupRow(plan.grouping, row);
    return plan.isTotal ? this.addToGroup() : this.emitRow();
  }

  endPartition(): Step {
    const { plan } = this;
    this.evaluation.row = null;
    if (this.mayBeStaticOnly) {
      if (plan.grouping !== null || plan.isTotal) this.addToGroup();
      else if (this.emitRow() === STOP) return STOP;
    }
    if (plan.grouping !== null && this.group !== null && this.emitGroup(this.group) === STOP) return STOP;
    return CONTINUE;
  }

  shouldStop(partition: StoredPartition, rest: Uint8Array | null): boolean {
    if (this.query.pageSize === 0) return false;
    // Timing from one question to the next spares short reads the clock.
    const nowMs = this.evaluation.environment.wallMs();
    if (this.lastAskedMs > 0) this.spentMs += Math.max(0, nowMs - this.lastAskedMs);
    this.lastAskedMs = nowMs;
    if (this.spentMs < PAGE_BUDGET_MS) return false;
    if (this.group !== null) {
      // A group is never split: it becomes the page's last row.
      this.rowsInFullPage = this.rowCount + 1;
      return false;
    }
    this.isFull = true;
    this.next = positionIn(partition, rest, this.rowsInPartition);
    return true;
  }

  /** Once the scan is over. */
  progress(): Progress {
    return {
      rowCount: this.rowCount,
      examinedBytes: this.examinedBytes,
      spentMs: this.spentMs,
      isFull: this.isFull,
      next: this.next,
      total: this.group === null ? null : this.group.state(),
      ranked: this.leaders === null ? this.earlier.ranked : this.leaders.best(),
    };
  }

  private groupRow(grouping: Grouping, row: StoredRow): Step {
    scratch.length = 0;
    grouping.writeKey(row, this.evaluation, scratch);
    const { group, groupKey } = this;
    if (group === null || compareBytes(scratch.bytes, 0, scratch.length, groupKey, 0, groupKey.length) !== 0) {
      this.groupKey = scratch.copy();
      const step = group === null ? CONTINUE : this.emitGroup(group);
      if (step !== CONTINUE) return step;
    }
    return this.addToGroup();
  }

  private addToGroup(): Step {
    const { evaluation, plan } = this;
    if (this.group === null) {
      this.group = Group.open(plan.selection, evaluation);
      this.groupRank = this.leaders === null ? null : this.leaders.ranking.rankOf(evaluation);
    }
    this.group.add(evaluation);
    return plan.distinct ? NEXT_PARTITION : CONTINUE;
  }

  private emitRow(): Step {
    const { evaluation, leaders } = this;
    if (leaders !== null) return this.emitRanked(leaders, leaders.ranking.rankOf(evaluation), null);
    this.write(null, this.out);
    return this.counted(true);
  }

  /** The scan stands at the first row of the next group, or at the end of the partition. */
  private emitGroup(group: Group): Step {
    this.group = null;
    if (this.leaders !== null) return this.emitRanked(this.leaders, this.groupRank, group);
    this.write(group, this.out);
    return this.counted(false);
  }

  private emitRanked(leaders: Leaders, rank: Uint8Array | null, group: Group | null): Step {
    if (rank === null) return CONTINUE;
    // A partition is read in the order of its clustering ranks, so its later rows would lose too.
    if (!leaders.admits(rank)) return this.plan.nearest === null ? NEXT_PARTITION : CONTINUE;
    this.write(group, leaders.draft);
    leaders.add(rank);
    return ++this.rowsInPartition >= this.partitionLimit ? NEXT_PARTITION : CONTINUE;
  }

  private write(group: Group | null, out: ByteWriter): void {
    const { selection } = this.plan;
    if (group !== null) {
      group.write(this.evaluation, out);
    } else {
      selection.readInputs(this.evaluation);
      selection.write(this.evaluation, out);
    }
  }

  /** Counts a row of the result against the limits. */
  private counted(coversCurrentRow: boolean): Step {
    const isPartitionDone = ++this.rowsInPartition >= this.partitionLimit;
    const isFull =
      ++this.rowCount >= this.rowsInFullPage || (this.out.length > LIMITS.pageBytes && this.query.pageSize > 0);
    if (!isFull) return isPartitionDone ? NEXT_PARTITION : CONTINUE;
    this.isFull = true;
    if (this.rowCount < this.query.limit) this.next = this.position(isPartitionDone, coversCurrentRow);
    return STOP;
  }

  private position(isPartitionDone: boolean, coversCurrentRow: boolean): Position {
    const { row, partition } = this.evaluation;
    let boundary: Uint8Array | null = null;
    if (row !== null && row.keyEnd > row.keyStart && !isPartitionDone) {
      scratch.length = 0;
      scratch.range(row.view, row.keyStart, row.keyEnd);
      if (coversCurrentRow !== this.plan.reversed) scratch.byte(AFTER);
      boundary = scratch.copy();
    }
    return positionIn(partition, boundary, this.rowsInPartition);
  }
}
