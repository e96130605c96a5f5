import { invalid } from '../errors.ts';
import type { Term as TermAst } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings, Receiver, Term } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import { isCollection } from '../types/traits.ts';
import type { BoundValue, CqlType } from '../types/type.ts';

/** The values that a statement's operations and conditions work with, each in its slot. */
export type Operands = readonly BoundValue[];

/** Throws if a value cannot be used. It runs when the statement is bound, before any shard is asked. */
export type Check = (value: BoundValue) => void;

export interface Operand {
  readonly term: Term;
  readonly check: Check | null;
  /** A collection whose elements are each a cell. */
  readonly hasElements: boolean;
}

/** Hands out the slots of one statement while it is planned. */
export class OperandSlots {
  readonly operands: Operand[] = [];

  constructor(private readonly markers: Variables) {}

  compile(ast: TermAst, receiver: Receiver, check: Check | null = null): number {
    return this.add(compileTerm(ast, receiver, this.markers), receiver.type, check);
  }

  add(term: Term, type: CqlType, check: Check | null): number {
    return this.operands.push({ term, check, hasElements: isCollection(type) && !type.frozen }) - 1;
  }
}

export function evaluateOperands(operands: readonly Operand[], bindings: Bindings): Operands {
  const values = new Array<BoundValue>(operands.length);
  for (let slot = 0; slot < operands.length; slot++) {
    const { term, check } = operands[slot];
    const value = term.marker >= 0 ? bindings[term.marker] : term.evaluate(bindings);
    if (check !== null) check(value);
    values[slot] = value;
  }
  return values;
}

/** Refuses null and unset. */
export function required(subject: string, next: Check | null = null): Check {
  return (value) => {
    if (!value) throw invalid(`${subject} is ${value === null ? 'null' : 'unset'}. Give it a value.`);
    next?.(value);
  };
}

/** Refuses null, and lets unset through. */
export function notNull(subject: string): Check {
  return (value) => {
    if (value === null) throw invalid(`${subject} is null. Give it a value.`);
  };
}
