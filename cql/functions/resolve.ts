import { invalid } from '../errors.ts';
import type { Table } from '../schema/model.ts';
import type { ArithmeticOperator, QualifiedName } from '../syntax/ast.ts';
import { abbreviate, quoteIdentifier, typeName } from '../types/name.ts';
import { sameType } from '../types/traits.ts';
import type { CqlType } from '../types/type.ts';
import { castsTo } from './casts.ts';
import {
  type Argument,
  type CqlFunction,
  EXACT_FIT,
  fitOf,
  fitOfAll,
  likelyType,
  NO_FIT,
  type PureFunction,
  typedArgument,
} from './function.ts';
import { NEGATIONS, overloadsOf } from './operators.ts';
import { builtInNamed } from './registry.ts';

/** `receiver` is the type that the result is wanted in, if that is known. `token` needs the table. */
export function resolveFunction(
  { keyspace, name }: QualifiedName,
  args: readonly Argument[],
  receiver: CqlType | null,
  table: Table | null,
): CqlFunction {
  const builtIn = keyspace === null || keyspace === 'system' ? builtInNamed(name) : undefined;
  if (builtIn === undefined) {
    const shown = [keyspace, name]
      .flatMap((part) => (part === null ? [] : quoteIdentifier(abbreviate(part))))
      .join('.');
    throw invalid(`Unknown function ${shown}: only the built-in functions can be called.`);
  }
  const candidates = typeof builtIn === 'function' ? [builtIn({ name, args, receiver, table })] : builtIn;
  return onlyMatch(name, candidates, args, receiver, matchesOf(candidates, args, receiver));
}

export function resolveOperator(
  operator: ArithmeticOperator,
  left: Argument,
  right: Argument,
  receiver: CqlType | null,
): PureFunction {
  const args = [left, right];
  const matches = matchesOf(overloadsOf(operator), args, receiver);
  // Where literals leave a choice, the operation is done in the type of its result.
  const inResultType =
    receiver === null || left.isMarker || right.isMarker
      ? undefined
      : matches.find(({ parameters }) => parameters.every((type) => sameType(type, receiver)));
  return inResultType ?? onlyMatch(`The operator ${operator}`, overloadsOf(operator), args, receiver, matches);
}

export function resolveNegation(argument: Argument, receiver: CqlType | null): PureFunction {
  return onlyMatch('Negation', NEGATIONS, [argument], receiver, matchesOf(NEGATIONS, [argument], receiver));
}

/** Null if the value already has that type. */
export function resolveCast(from: CqlType, to: CqlType): PureFunction | null {
  return sameType(from, to) ? null : resolveCastOf(typedArgument(from), to);
}

export function resolveCastOf(argument: Argument, to: CqlType): PureFunction {
  const candidates = castsTo(to);
  return onlyMatch(`A cast to ${typeName(to)}`, candidates, [argument], null, matchesOf(candidates, [argument], null));
}

/** The first candidate that fits exactly, or else all that fit. */
function matchesOf<F extends CqlFunction>(
  candidates: readonly F[],
  args: readonly Argument[],
  receiver: CqlType | null,
): F[] {
  const matches: F[] = [];
  for (const candidate of candidates) {
    if (candidate.parameters.length !== args.length) continue;
    if (candidates.length > 1 && receiver !== null && fitOf(candidate.returns, receiver) === NO_FIT) continue;
    const fit = fitOfAll(args, (index) => candidate.parameters[index]);
    if (fit === EXACT_FIT) return [candidate];
    if (fit !== NO_FIT) matches.push(candidate);
  }
  return matches;
}

const LISTED_SIGNATURES = 10;

function onlyMatch<F extends CqlFunction>(
  subject: string,
  candidates: readonly F[],
  args: readonly Argument[],
  receiver: CqlType | null,
  matches: readonly F[],
): F {
  if (matches.length === 1) return matches[0];
  const given = signature(args.map(likelyType));
  if (matches.length > 1) {
    throw invalid(`${subject} is ambiguous for ${given}: give the arguments type hints, as in (int) ?.`);
  }
  const result = receiver === null || candidates.length === 1 ? '' : ` with a result of type ${typeName(receiver)}`;
  const listed = candidates.length > 0 && candidates.length <= LISTED_SIGNATURES;
  const options = listed ? `: it takes ${candidates.map(({ parameters }) => signature(parameters)).join(' or ')}` : '';
  throw invalid(`${subject} is not defined for ${given}${result}${options}.`);
}

function signature(types: readonly (CqlType | null)[]): string {
  return `(${abbreviate(types.map((type) => (type === null ? '?' : typeName(type))).join(', '))})`;
}
