import type { Schema } from '../schema/model.ts';
import type { CqlType } from '../types/type.ts';

/** A result column or a bind marker, as drivers are told of it. */
export interface ColumnSpec {
  readonly keyspace: string;
  readonly table: string;
  readonly name: string;
  readonly type: CqlType;
}

export interface PlanContext {
  readonly schema: Schema;
  /** The keyspace of names that give none. */
  readonly keyspace: string | null;
}

/** A statement that has been checked against one version of the schema, and now only needs values. */
export interface PlanBase {
  readonly kind: string;
  readonly variables: readonly ColumnSpec[];
  /** Which variable gives each partition key column, for drivers that route by token. Empty unless all do. */
  readonly partitionKeyVariables: readonly number[];
  /** Empty when the result has no rows, or when its columns depend on the outcome. */
  readonly columns: readonly ColumnSpec[];
  readonly warnings: readonly string[];
}

/** The outside world, as far as a statement can observe it. */
export interface Environment {
  wallMs(): number;
  fillRandom(bytes: Uint8Array): void;
}
