import type { Argument, CqlFunction } from '../functions/function.ts';
import { resolveCastOf, resolveFunction, resolveNegation, resolveOperator } from '../functions/resolve.ts';
import type { Table } from '../schema/model.ts';
import type { Arithmetic, Call, Cast, Negation } from '../syntax/ast.ts';
import { type CqlType, NATIVE } from '../types/type.ts';
import type { Receiver } from './term.ts';

/** Whatever applies a function, however it is written. */
export type Application<Part> = Call<Part> | Arithmetic<Part> | Negation<Part> | Cast<Part>;

export function operandsOf<Part>(ast: Application<Part>): readonly Part[] {
  if (ast.kind === 'call') return ast.arguments;
  return ast.kind === 'arithmetic' ? [ast.left, ast.right] : [ast.operand];
}

export function resolveApplication(
  ast: Application<unknown>,
  args: readonly Argument[],
  receiver: CqlType | null,
  table: Table | null,
): CqlFunction {
  switch (ast.kind) {
    case 'call':
      return resolveFunction(ast.function, args, receiver, table);
    case 'arithmetic':
      return resolveOperator(ast.operator, args[0], args[1], receiver);
    case 'negation':
      return resolveNegation(args[0], receiver);
    case 'cast':
      return resolveCastOf(args[0], NATIVE[ast.type]);
  }
}

/** The names that Cassandra has for the functions behind operators. */
const OPERATOR_NAMES = new Map([
  ['+', '_add'],
  ['-', '_substract'],
  ['*', '_multiply'],
  ['/', '_divide'],
  ['%', '_modulo'],
]);

export function argumentReceiver({ name, parameters }: CqlFunction, index: number): Receiver {
  const qualified = name === '-' && parameters.length === 1 ? '_negate' : (OPERATOR_NAMES.get(name) ?? name);
  return { name: `arg${index}(system.${qualified})`, type: parameters[index] };
}
