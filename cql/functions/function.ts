import { CqlError } from '../errors.ts';
import type { Environment } from '../plan/plan.ts';
import type { Table } from '../schema/model.ts';
import { typeName } from '../types/name.ts';
import { canReadAs, isStringLike, sameType } from '../types/traits.ts';
import type { CqlType, Value } from '../types/type.ts';

export const NO_FIT = 0;
export const WEAK_FIT = 1;
export const EXACT_FIT = 2;
export type Fit = typeof NO_FIT | typeof WEAK_FIT | typeof EXACT_FIT;

/** What overload resolution knows of an argument: a column, a literal, a marker or another call. */
export interface Argument {
  /** Null if it takes its type from where it is used. */
  readonly type: CqlType | null;
  /** The type to assume where nothing else decides, as int for the literal 1. */
  readonly preferred?: CqlType | null;
  readonly isMarker?: boolean;
  /** For a literal in brackets, which may be a vector: how many elements it has. */
  readonly listLength?: number;
  fit(type: CqlType): Fit;
}

interface Signature {
  readonly name: string;
  readonly parameters: readonly CqlType[];
  readonly returns: CqlType;
}

export interface PureFunction extends Signature {
  readonly kind: 'scalar';
  readonly deterministic: true;
  call(args: readonly Value[]): Value;
}

/** Reads the clock or draws random bytes, and has no parameters. */
export interface GeneratingFunction extends Signature {
  readonly kind: 'scalar';
  readonly deterministic: false;
  call(args: readonly Value[], environment: Environment): Value;
}

export type ScalarFunction = PureFunction | GeneratingFunction;

export interface AggregateFunction extends Signature {
  readonly kind: 'aggregate';
  /** Begins anew, or goes on from what `Accumulator.state` gave. */
  start(state: Uint8Array | null): Accumulator;
}

export interface Accumulator {
  /** Takes a value that is not null, and keeps no reference to its bytes. */
  add(bytes: Uint8Array, start: number, end: number): void;
  state(): Uint8Array;
  result(): Value;
}

export type CqlFunction = ScalarFunction | AggregateFunction;

export interface CallSite {
  readonly name: string;
  readonly args: readonly Argument[];
  /** The type that the result is wanted in, if that is known. */
  readonly receiver: CqlType | null;
  readonly table: Table | null;
}

/** Makes the function for one call, where its signature follows from the arguments. */
export type Template = (site: CallSite) => CqlFunction;

export function fitOf(given: CqlType, wanted: CqlType): Fit {
  return sameType(given, wanted) ? EXACT_FIT : canReadAs(given, wanted) ? WEAK_FIT : NO_FIT;
}

export function typedArgument(type: CqlType): Argument {
  return { type, fit: (wanted) => fitOf(type, wanted) };
}

/** The worst fit of any argument to its type. */
export function fitOfAll(args: readonly Argument[], typeAt: (index: number) => CqlType): Fit {
  let worst: Fit = EXACT_FIT;
  for (let index = 0; index < args.length && worst !== NO_FIT; index++) {
    worst = Math.min(worst, args[index].fit(typeAt(index))) as Fit;
  }
  return worst;
}

export function likelyType(argument: Argument): CqlType | null {
  return argument.type ?? argument.preferred ?? null;
}

export function pure(
  name: string,
  parameters: readonly CqlType[],
  returns: CqlType,
  call: PureFunction['call'],
): PureFunction {
  return { kind: 'scalar', deterministic: true, name, parameters, returns, call };
}

/** A function that gives null if any argument is null, or is the empty value of a type such as int. */
export function strict(
  name: string,
  parameters: readonly CqlType[],
  returns: CqlType,
  compute: (args: readonly Uint8Array[]) => Value,
): PureFunction {
  const mayBeEmpty = parameters.map(isStringLike);
  return pure(name, parameters, returns, (args) => {
    for (let index = 0; index < args.length; index++) {
      const value = args[index];
      if (value === null || (value.length === 0 && !mayBeEmpty[index])) return null;
    }
    return compute(args as readonly Uint8Array[]);
  });
}

export function generating(
  name: string,
  returns: CqlType,
  generate: (environment: Environment) => Uint8Array,
): GeneratingFunction {
  return {
    kind: 'scalar',
    deterministic: false,
    name,
    parameters: [],
    returns,
    call: (_args, environment) => generate(environment),
  };
}

/** The same function, whose refusals reach the client as a failure of the function and not of the statement. */
export function reportingFailure(inner: PureFunction): PureFunction {
  const { name, parameters, returns } = inner;
  return pure(name, parameters, returns, (args) => {
    try {
      return inner.call(args);
    } catch (error) {
      if (!(error instanceof CqlError)) throw error;
      const argumentTypes = parameters.map(typeName);
      const call = /^\w/.test(name) ? `${name}(${argumentTypes.join(', ')})` : argumentTypes.join(` ${name} `);
      throw new CqlError('function_failure', `${call} failed. ${error.message}`, {
        keyspace: 'system',
        function: { name, argumentTypes },
      });
    }
  });
}
