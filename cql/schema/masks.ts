import { invalid } from '../errors.ts';
import { typedArgument } from '../functions/function.ts';
import { resolveFunction } from '../functions/resolve.ts';
import type { MaskAst } from '../syntax/ast.ts';
import { parseTerm } from '../syntax/parser.ts';
import { printName, printTerm } from '../syntax/print.ts';
import { termArgument } from '../terms/assignability.ts';
import { compileTerm } from '../terms/compile.ts';
import { Variables } from '../terms/variables.ts';
import { typeName } from '../types/name.ts';
import { formatLiteral } from '../types/text.ts';
import { sameType } from '../types/traits.ts';
import type { CqlType, Value } from '../types/type.ts';
import type { ColumnMask, Keyspace } from './model.ts';

export interface MaskArgument {
  readonly type: CqlType;
  readonly value: Value;
}

export function defineMask(ast: MaskAst | null, columnType: CqlType, keyspace: Keyspace): ColumnMask | null {
  if (ast === null) return null;
  const { name, values } = resolveMask(ast, columnType, keyspace);
  return { function: name, arguments: values.map(({ type, value }) => formatLiteral(type, value)) };
}

export function maskArguments(mask: ColumnMask, columnType: CqlType, keyspace: Keyspace): readonly MaskArgument[] {
  const ast = { function: { keyspace: null, name: mask.function }, arguments: mask.arguments.map(parseTerm) };
  return resolveMask(ast, columnType, keyspace).values;
}

function resolveMask(ast: MaskAst, columnType: CqlType, keyspace: Keyspace): { name: string; values: MaskArgument[] } {
  const variables = new Variables(keyspace, null);
  const given = [typedArgument(columnType), ...ast.arguments.map((term) => termArgument(term, variables))];
  const masking = resolveFunction(ast.function, given, columnType, null);
  if (!masking.name.startsWith('mask_')) {
    throw invalid(`${printName(ast.function)} does not mask; use mask_default, mask_null, mask_replace or their kin`);
  }
  if (!sameType(masking.returns, columnType)) {
    throw invalid(`${masking.name} gives ${typeName(masking.returns)}, so it cannot mask ${typeName(columnType)}`);
  }
  const values = ast.arguments.map((term, index) => {
    const type = masking.parameters[index + 1];
    const value = compileTerm(term, { name: masking.name, type }, variables).constant;
    if (value === undefined) throw invalid(`The arguments of a mask are constants, which ${printTerm(term)} is not`);
    return { type, value };
  });
  return { name: masking.name, values };
}
