import { type Field, fieldOf, type RowWindow } from '../rows/row-window.ts';
import type { Table } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';
import { type ColumnTest, compileTests } from './column-tests.ts';
import type { Restriction, Tuple } from './restriction.ts';

const NO_OPERANDS: readonly Tuple[] = [];

/** Restrictions that are tested on stored rows, without allocating. */
export class RowFilter {
  private readonly tests: readonly ColumnTest[];
  private readonly fields: readonly Field[];

  constructor(table: Table, restrictions: readonly Restriction[]) {
    this.tests = restrictions.flatMap((restriction) => compileTests(restriction, table.indexes));
    this.fields = this.tests.map(({ column }) => fieldOf(table, column));
  }

  /** The operands for `passes`. */
  bind(bindings: Bindings): readonly Tuple[] {
    return this.tests.length === 0 ? NO_OPERANDS : this.tests.map((test) => test.operand(bindings));
  }

  passes(window: RowWindow, operands: readonly Tuple[]): boolean {
    for (let index = 0; index < operands.length; index++) {
      if (!window.locate(this.fields[index])) return false;
      if (!this.tests[index].passes(window.bytes, window.start, window.end, operands[index])) return false;
    }
    return true;
  }
}
