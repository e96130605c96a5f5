import type { ByteWriter } from '../../bytes/byte-writer.ts';
import { invalid } from '../../errors.ts';
import type { Argument } from '../../functions/function.ts';
import type { Environment } from '../../plan/plan.ts';
import { type Field, RowWindow } from '../../rows/row-window.ts';
import type { Term } from '../../syntax/ast.ts';
import { printTerm } from '../../syntax/print.ts';
import type { Bindings } from '../../terms/term.ts';
import type { CqlType, Value } from '../../types/type.ts';

const NO_VALUES: readonly Value[] = [];

/** Everything that selectors can see while a statement runs. */
export class Evaluation extends RowWindow {
  /** What the selectors read from the row; in a group, from its first row. */
  inputs = NO_VALUES;
  /** The results of a finished group's aggregates. */
  aggregates = NO_VALUES;

  constructor(
    readonly bindings: Bindings,
    readonly environment: Environment,
    readonly nowSeconds: number,
  ) {
    super();
  }

  /** As `write`, for any operand. */
  append({ field, evaluate }: Operand, out: ByteWriter): void {
    if (field === null) out.value(evaluate(this));
    else this.write(field, out);
  }

  /** As `locate`, for any operand. */
  find({ field, evaluate }: Operand): boolean {
    if (field !== null) return this.locate(field);
    const value = evaluate(this);
    return value !== null && this.found(value, 0, value.length);
  }
}

export type Evaluate = (evaluation: Evaluation) => Value;

/** A selector whose type may still depend on where it is used. It is compiled once. */
export interface Selectable {
  readonly argument: Argument;
  compile(expected: CqlType | null): Expression;
}

export function typeOrHint(type: CqlType | null, selector: string): CqlType {
  if (type === null) throw invalid(`The type of ${selector} is not known. State it in front, as in (int) 1.`);
  return type;
}

/** How a term appears in the name of a result column: a quote inside a string is not doubled. */
export function termName(ast: Term): string {
  // Between the quotes of printed text, an empty piece at an even place is the middle of a doubled one.
  const pieces = printTerm(ast).split("'");
  return pieces.filter((piece, at) => piece !== '' || at % 2 === 1 || at === 0 || at === pieces.length - 1).join("'");
}

/** A compiled selector. */
export interface Expression {
  /** What the result column is called, unless it has an alias. */
  readonly name: string;
  readonly type: CqlType;
  readonly evaluate: Evaluate;
  /** Set if the value is a column as it is stored, which can be used without a copy. */
  readonly field?: Field;
}

/** An expression as it is used for every row: always of one shape. */
export interface Operand {
  readonly field: Field | null;
  readonly evaluate: Evaluate;
}

export function operandOf({ field, evaluate }: Expression): Operand {
  return { field: field ?? null, evaluate };
}
