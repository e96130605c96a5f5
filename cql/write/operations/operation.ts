import type { Mutation } from '../../rows/mutation.ts';
import type { Column, Keyspace, Table } from '../../schema/model.ts';
import type { Variables } from '../../terms/variables.ts';
import type { Current } from '../current.ts';
import type { OperandSlots, Operands } from '../operands.ts';

/** What planning the parts of one statement shares. */
export interface StatementScope {
  readonly keyspace: Keyspace;
  readonly table: Table;
  readonly markers: Variables;
  readonly slots: OperandSlots;
  readonly conditional: boolean;
}

export interface ShardClock {
  /** Microseconds, rising with each call. */
  nextTimestamp(): number;
  /** Where the elements that are added to a list together are numbered from, if not from 0. */
  readonly firstPlace?: number;
}

/** One write under way. The mutation stands at the row. */
export interface Edit {
  readonly mutation: Mutation;
  readonly operands: Operands;
  /** Set if any operation or condition of the statement reads. */
  readonly current: Current | undefined;
  readonly clock: ShardClock;
}

/** One change to one column. */
export interface Operation {
  readonly column: Column;
  /** What it needs of the column as stored. */
  readonly reads: 'nothing' | 'value' | 'list';
  /** For a counter: the total after this operation, given the one before. */
  readonly count: ((total: Uint8Array | null, operands: Operands) => Uint8Array | null) | null;
  write(edit: Edit): void;
}

export function operation(column: Column, write: Operation['write'], reads: Operation['reads'] = 'nothing'): Operation {
  return { column, reads, count: null, write };
}
