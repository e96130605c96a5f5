import type { Int64 } from '../bytes/int64.ts';
import type { PlanBase } from '../plan/plan.ts';
import type { RowKey, WriteKeys } from '../restrictions/write-keys.ts';
import type { PartitionKey, Slice } from '../rows/source.ts';
import type { Column, Table } from '../schema/model.ts';
import type { BatchStatement } from '../syntax/ast.ts';
import type { Bindings, Term } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import type { Conditions } from './conditions/conditions.ts';
import type { Operand, Operands } from './operands.ts';
import type { Operation } from './operations/operation.ts';

/** What a statement writes to. A `row` may bring static cells with it; only DELETE has a `partition` or a `range`. */
export type WriteTarget = 'row' | 'static' | 'partition' | 'range';

/** The primary keys that a statement names. */
export type TargetKeys = Omit<WriteKeys, 'restrictsClustering' | 'namesRows'>;

/** The stored values that a statement has to see before it can write: a column for each use of it. */
export interface Reading {
  readonly values: readonly Column[];
  /** Read cell by cell, because a change names a list's element by its path. */
  readonly lists: readonly Column[];
}

/** An INSERT, UPDATE or DELETE. */
export interface WritePlan extends PlanBase {
  readonly kind: 'write';
  readonly statement: 'insert' | 'update' | 'delete';
  readonly table: Table;
  readonly counter: boolean;
  readonly markers: Variables;
  /** For INSERT JSON: gives the document's values, which keys and operands then take in place of the bindings. */
  readonly document: ((bindings: Bindings) => Bindings) | null;
  readonly timestamp: Term | null;
  readonly ttl: Term | null;
  readonly target: WriteTarget;
  readonly keys: TargetKeys;
  readonly operands: readonly Operand[];
  /** The first operands are written; the rest belong to conditions. */
  readonly writtenOperands: number;
  readonly regularOperations: readonly Operation[];
  readonly staticOperations: readonly Operation[];
  readonly conditions: Conditions | null;
  readonly reading: Reading | null;
  /** Whether a shard may refuse it for what is stored there: a list's length, or the rows of a view. */
  readonly refusable: boolean;
}

/** The part of a plan that differs between INSERT and the statements with a WHERE. */
export interface StatementBody
  extends Pick<WritePlan, 'document' | 'target' | 'keys' | 'writtenOperands' | 'conditions'> {
  readonly operations: readonly Operation[];
}

export type BatchKind = BatchStatement['type'];

/** A batch written as CQL. Its statements share its markers. */
export interface BatchPlan extends PlanBase {
  readonly kind: 'batch';
  readonly type: BatchKind;
  readonly markers: Variables | null;
  readonly timestamp: Term | null;
  readonly statements: readonly WritePlan[];
}

/** One statement, bound and validated, for one of the rows or partitions that it names. Plain data, plus its plan. */
export interface BoundWrite {
  readonly plan: WritePlan;
  readonly partition: PartitionKey;
  /** Set if the target is a row. */
  readonly clustering: RowKey | null;
  /** Empty unless the target is a range. */
  readonly slices: readonly Slice[];
  readonly operands: Operands;
  /** Null leaves it to the shard. */
  readonly timestamp: Int64 | null;
  readonly ttlSeconds: number;
  /** Its share of the statement's units. */
  readonly writeUnits: number;
}
