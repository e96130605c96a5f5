import { ByteWriter } from '../bytes/byte-writer.ts';
import { invalid } from '../errors.ts';
import { jsonKey } from '../json/row.ts';
import { jsonWriterOf, writeJsonString } from '../json/write.ts';
import type { ColumnSpec } from '../plan/plan.ts';
import type { Column } from '../schema/model.ts';
import type { AliasedSelector, SelectStatement } from '../syntax/ast.ts';
import type { Bindings } from '../terms/term.ts';
import { NATIVE, type Value } from '../types/type.ts';
import { CellFinder } from './cell-finder.ts';
import { refuseLargeResult } from './result-size.ts';
import { compileSelector } from './selectors/compile.ts';
import { type Evaluate, type Evaluation, type Expression, type Operand, operandOf } from './selectors/expression.ts';
import { type AggregateCall, columnExpression, type SelectorScope } from './selectors/scope.ts';

const MAX_SELECTORS = 65_535;

/** What comes before a value in a JSON row, and how the value is written. */
interface JsonMember {
  readonly lead: Uint8Array;
  readonly write: ReturnType<typeof jsonWriterOf>;
}

/** The list after SELECT: the result's columns, and how a row of them is written. */
export class Selection {
  readonly columns: readonly ColumnSpec[];
  /** The table's columns that it reads. */
  readonly reads: ReadonlySet<Column>;
  /** Whether it spells out a map or a user type. */
  readonly hasBraces: boolean;
  readonly aggregates: readonly AggregateCall[];
  readonly inputs: readonly Evaluate[];
  readonly checks: readonly ((bindings: Bindings) => void)[];
  private readonly outputs: readonly Operand[];
  private readonly cells: CellFinder;
  /** For each output, its slot in `cells`, or -1. */
  private readonly slots: readonly number[];
  private readonly json: readonly JsonMember[] | null;

  constructor(ast: SelectStatement, scope: SelectorScope) {
    if (ast.selectors.length > MAX_SELECTORS) throw invalid(`A SELECT can have at most ${MAX_SELECTORS} selectors.`);
    const { table } = scope;
    const selectors: readonly AliasedSelector[] =
      ast.selectors.length > 0
        ? ast.selectors
        : table.columns.map(({ name }) => ({ selector: { kind: 'column', name }, alias: null }));
    let expressions = selectors.map(({ selector }) =>
      selector.kind === 'column' ? columnExpression(scope.field(selector.name)) : compileSelector(selector, scope),
    );
    if (scope.aggregates.length > 0 || ast.groupBy.length > 0) {
      expressions = expressions.map((each) => (each.field === undefined ? each : scope.readingRow(each)));
    }

    const named = expressions.map(({ name, type }, index) => ({ name: selectors[index].alias ?? name, type }));
    this.columns = (ast.json ? [{ name: '[json]', type: NATIVE.text }] : named).map(({ name, type }) => ({
      keyspace: table.keyspace,
      table: table.name,
      name,
      type,
    }));
    this.reads = scope.columns;
    this.hasBraces = scope.hasBraces;
    this.aggregates = scope.aggregates;
    this.inputs = scope.inputs;
    this.checks = scope.checks;
    this.outputs = expressions.map(operandOf);
    this.cells = new CellFinder(expressions.flatMap(({ field }) => field ?? []));
    this.slots = this.outputs.map(({ field }) => this.cells.slotOf(field));
    this.json = ast.json ? named.map(jsonMember) : null;
  }

  readInputs(evaluation: Evaluation): void {
    if (this.inputs.length === 0) return;
    const values: Value[] = [];
    for (const read of this.inputs) values.push(read(evaluation));
    evaluation.inputs = values;
  }

  /** Appends one row of the result, once the inputs have been read. */
  write(evaluation: Evaluation, out: ByteWriter): void {
    if (this.json !== null) {
      this.writeJson(this.json, evaluation, out);
      return;
    }
    const { outputs, slots, cells } = this;
    const { row } = evaluation;
    if (row !== null) cells.find(row);
    for (let index = 0; index < slots.length; index++) {
      if (row !== null && slots[index] >= 0) cells.write(row, slots[index], out);
      else evaluation.append(outputs[index], out);
      refuseLargeResult(out.length);
    }
  }

  private writeJson(members: readonly JsonMember[], evaluation: Evaluation, out: ByteWriter): void {
    const begun = out.beginValue();
    for (let index = 0; index < members.length; index++) {
      const { lead, write } = members[index];
      out.raw(lead);
      if (evaluation.find(this.outputs[index])) write(evaluation.bytes, evaluation.start, evaluation.end, out);
      else out.text('null');
      refuseLargeResult(out.length);
    }
    out.text('}');
    out.endValue(begun);
  }
}

function jsonMember({ name, type }: Pick<Expression, 'name' | 'type'>, index: number): JsonMember {
  const lead = new ByteWriter();
  lead.text(index === 0 ? '{' : ', ');
  writeJsonString(jsonKey(name), lead);
  lead.text(': ');
  return { lead: lead.copy(), write: jsonWriterOf(type, 'cassandra') };
}
