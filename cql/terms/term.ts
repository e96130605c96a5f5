import type { BoundValue, CqlType, Value } from '../types/type.ts';
import type { Validator } from '../types/validate.ts';

/** What a term gives its value to. An anonymous marker is named after it. */
export interface Receiver {
  readonly name: string;
  readonly type: CqlType;
  /** Checks the value of a bare marker, in place of the type's own rules. */
  readonly validate?: Validator;
}

/** The validated values of a statement's markers, then those of its calls to `uuid()`, `now()` and the like. */
export type Bindings = readonly BoundValue[];

/** A compiled term. Its value is valid for its receiver, and follows from the bindings alone. */
export interface Term {
  /** Undefined if the value is not known before binding. */
  readonly constant: Value | undefined;
  /** Its index if the term is a bare marker; otherwise -1. */
  readonly marker: number;
  /** Undefined is "unset", which only a bare marker gives. */
  evaluate(bindings: Bindings): BoundValue;
}

export function constantTerm(value: Value): Term {
  return { constant: value, marker: -1, evaluate: () => value };
}

/** A term computed from others: at once, if they are all constant. */
export function derivedTerm(
  parts: readonly Term[],
  compute: (values: readonly Value[]) => Value,
  whenUnset: () => Value,
): Term {
  const evaluate = (bindings: Bindings): Value =>
    compute(
      parts.map((part) => {
        const value = part.evaluate(bindings);
        return value === undefined ? whenUnset() : value;
      }),
    );
  return parts.every((part) => part.constant !== undefined)
    ? constantTerm(evaluate([]))
    : { constant: undefined, marker: -1, evaluate };
}
