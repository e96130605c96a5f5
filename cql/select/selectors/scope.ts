import { invalid } from '../../errors.ts';
import type { AggregateFunction } from '../../functions/function.ts';
import { type Field, fieldOf } from '../../rows/row-window.ts';
import { findColumn } from '../../schema/lookup.ts';
import type { Column, Keyspace, Table } from '../../schema/model.ts';
import type { Bindings } from '../../terms/term.ts';
import type { Variables } from '../../terms/variables.ts';
import { type Evaluate, type Expression, type Operand, operandOf } from './expression.ts';

export interface AggregateCall {
  readonly function: AggregateFunction;
  /** Null for `count(*)`. */
  readonly argument: Operand | null;
}

/** Collects what the selectors of one statement need, as they are compiled. */
export class SelectorScope {
  readonly columns = new Set<Column>();
  /** Each gives the entry of `Evaluation.inputs` with its index. */
  readonly inputs: Evaluate[] = [];
  readonly aggregates: AggregateCall[] = [];
  /** They refuse bad bound values, whether or not any row is read. */
  readonly checks: ((bindings: Bindings) => void)[] = [];
  /** Whether a selector spells out a map or a user type. */
  hasBraces = false;
  private isAtRow = false;

  constructor(
    readonly keyspace: Keyspace,
    readonly table: Table,
    readonly variables: Variables,
  ) {}

  field(name: string): Field {
    const column = findColumn(this.table, name);
    this.columns.add(column);
    return fieldOf(this.table, column);
  }

  /** Outside `readingEveryRow`, what reads the row becomes an input, which outlives it. */
  readingRow(expression: Expression): Expression {
    if (this.isAtRow) return expression;
    const index = this.inputs.push(expression.evaluate) - 1;
    return { name: expression.name, type: expression.type, evaluate: ({ inputs }) => inputs[index] };
  }

  /** Compiles what is evaluated while the scan stands at a row: an aggregate's argument, or the key of a group. */
  readingEveryRow<T>(compile: () => T): T {
    this.isAtRow = true;
    const compiled = compile();
    this.isAtRow = false;
    return compiled;
  }

  /** The result has the name of the argument. */
  aggregate(aggregate: AggregateFunction, compileArgument: (() => Expression) | null): Expression {
    if (this.isAtRow) throw invalid(`The aggregate ${aggregate.name} cannot be inside another aggregate.`);
    const argument = compileArgument && this.readingEveryRow(compileArgument);
    const index = this.aggregates.push({ function: aggregate, argument: argument && operandOf(argument) }) - 1;
    return { name: argument?.name ?? '', type: aggregate.returns, evaluate: ({ aggregates }) => aggregates[index] };
  }
}

export function columnExpression(field: Field): Expression {
  const { name, type } = field.column;
  return { name, type, field, evaluate: (evaluation) => evaluation.value(field) };
}
