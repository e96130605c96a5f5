import { invalid } from '../../errors.ts';
import { COUNT_ROWS } from '../../functions/aggregates.ts';
import { NO_FIT, type ScalarFunction, typedArgument } from '../../functions/function.ts';
import { resolveCast, resolveFunction, resolveNegation, resolveOperator } from '../../functions/resolve.ts';
import { resolveType } from '../../schema/resolve-type.ts';
import type { Call, Cast, Selector, Term as TermAst, TypeAst, TypeHint } from '../../syntax/ast.ts';
import { printTerm, printType } from '../../syntax/print.ts';
import { termArgument } from '../../terms/assignability.ts';
import { compileTerm } from '../../terms/compile.ts';
import { typeName } from '../../types/name.ts';
import { freeze } from '../../types/traits.ts';
import { type CqlType, NATIVE } from '../../types/type.ts';
import { compileCellMetadata } from './cell-metadata.ts';
import { entriesSelectable, sequenceSelectable } from './composites.ts';
import { type Expression, type Selectable, termName, typeOrHint } from './expression.ts';
import { compilePart, type PartSelector } from './parts.ts';
import { columnExpression, type SelectorScope } from './scope.ts';

export function compileSelector(ast: Selector, scope: SelectorScope): Expression {
  return selectableOf(ast, scope).compile(null);
}

function selectableOf(ast: Selector, scope: SelectorScope): Selectable {
  if (ast.kind === 'map' || ast.kind === 'udt') scope.hasBraces = true;
  if (isLiteral(ast)) return literalSelectable(ast as TermAst, scope);
  switch (ast.kind) {
    case 'column':
      return rowSelectable(columnExpression(scope.field(ast.name)), scope);
    case 'writetime':
    case 'maxwritetime':
    case 'ttl':
      return rowSelectable(compileCellMetadata(ast, scope), scope);
    case 'field':
    case 'element':
    case 'slice':
      return partSelectable(ast, scope);
    case 'count_rows':
      return countRows(scope);
    case 'call':
      return callSelectable(ast, scope);
    case 'arithmetic': {
      const [left, right] = [selectableOf(ast.left, scope), selectableOf(ast.right, scope)];
      const operator = resolveOperator(ast.operator, left.argument, right.argument, null);
      return applied(operator, [left, right], (names) => names.join(` ${ast.operator} `));
    }
    case 'negation': {
      const operand = selectableOf(ast.operand, scope);
      return applied(resolveNegation(operand.argument, null), [operand], ([name]) => `-${name}`);
    }
    case 'cast':
      return castSelectable(ast, scope);
    case 'hint':
      return hintSelectable(ast, scope);
    case 'list':
    case 'set':
    case 'tuple':
      return sequenceSelectable(ast, (part) => selectableOf(part, scope));
    case 'map':
      return entriesSelectable(ast, (part) => selectableOf(part, scope));
    default:
      return literalSelectable(ast, scope);
  }
}

/** Whether a selector is the same for every row, and calls nothing. */
function isLiteral(ast: Selector): boolean {
  if (ast.kind === 'list' || ast.kind === 'set' || ast.kind === 'tuple') return ast.elements.every(isLiteral);
  if (ast.kind === 'map') return ast.entries.every(({ key, value }) => isLiteral(key) && isLiteral(value));
  return ast.kind === 'constant' || ast.kind === 'null' || ast.kind === 'marker';
}

function typed(type: CqlType, compile: () => Expression): Selectable {
  return { argument: typedArgument(type), compile };
}

function rowSelectable(expression: Expression, scope: SelectorScope): Selectable {
  return typed(expression.type, () => scope.readingRow(expression));
}

function literalSelectable(ast: TermAst, scope: SelectorScope): Selectable {
  const argument = termArgument(ast, scope.variables);
  const name = termName(ast);
  return {
    argument,
    compile: (expected) => {
      const type = typeOrHint(argument.type ?? expected, name);
      const term = compileTerm(ast, { name: '[selection]', type }, scope.variables);
      if (term.constant === undefined) {
        scope.checks.push((bindings) => {
          if (term.evaluate(bindings) === undefined) throw invalid('A selector cannot be unset. Bind a value or null.');
        });
      }
      return { name, type, evaluate: ({ bindings }) => term.evaluate(bindings) ?? null };
    },
  };
}

function partSelectable(ast: PartSelector, scope: SelectorScope): Selectable {
  const operand = selectableOf(ast.operand, scope);
  const operandName = printTerm(ast.operand);
  const part = compilePart(ast, { name: operandName, type: typeOrHint(operand.argument.type, operandName) }, scope);
  return typed(part.type, () => {
    const whole = operand.compile(null);
    return {
      name: whole.name + part.suffix,
      type: part.type,
      evaluate: (evaluation) => {
        const value = whole.evaluate(evaluation);
        return value === null ? null : part.pick(value, evaluation.bindings).value;
      },
    };
  });
}

function countRows(scope: SelectorScope): Selectable {
  return typed(COUNT_ROWS.returns, () => ({ ...scope.aggregate(COUNT_ROWS, null), name: 'count' }));
}

function callSelectable(ast: Call<Selector>, scope: SelectorScope): Selectable {
  const { keyspace, name } = ast.function;
  const isCount = (keyspace ?? 'system') === 'system' && name === 'count';
  if (isCount && ast.arguments.length === 1 && ast.arguments[0].kind === 'constant') return countRows(scope);
  const parts = ast.arguments.map((argument) => selectableOf(argument, scope));
  const candidates = parts.map(({ argument }) => argument);
  const resolved = resolveFunction(ast.function, candidates, null, scope.table);
  const nameOf = (names: string[]): string => `system.${name}(${names.join(', ')})`;
  if (resolved.kind === 'scalar') return applied(resolved, parts, nameOf);
  if (parts.length === 0) return countRows(scope);
  return typed(resolved.returns, () => {
    const result = scope.aggregate(resolved, () => parts[0].compile(resolved.parameters[0]));
    return { ...result, name: nameOf([result.name]) };
  });
}

function applied(
  scalar: ScalarFunction,
  parts: readonly Selectable[],
  nameOf: (names: string[]) => string,
): Selectable {
  return typed(scalar.returns, () => {
    const compiled = parts.map((part, index) => part.compile(scalar.parameters[index]));
    return {
      name: nameOf(compiled.map(({ name }) => name)),
      type: scalar.returns,
      evaluate: (evaluation) => {
        const values = compiled.map(({ evaluate }) => evaluate(evaluation));
        return scalar.call(values, evaluation.environment);
      },
    };
  });
}

function castSelectable(ast: Cast<Selector>, scope: SelectorScope): Selectable {
  const operand = selectableOf(ast.operand, scope);
  const cast = resolveCast(typeOrHint(operand.argument.type, printTerm(ast.operand)), NATIVE[ast.type]);
  const nameOf = ([name]: string[]): string => `cast(${name} as ${ast.type})`;
  if (cast !== null) return applied(cast, [operand], nameOf);
  // Cassandra drops a needless cast from the name, but counts the direction of a column as part of its type.
  if (ast.operand.kind !== 'column' || !scope.field(ast.operand.name).column.descending) return operand;
  return typed(NATIVE[ast.type], () => {
    const { name, type, evaluate } = operand.compile(null);
    return { name: nameOf([name]), type, evaluate };
  });
}

function hintSelectable(ast: TypeHint<Selector>, scope: SelectorScope): Selectable {
  const type = freeze(resolveType(ast.type, scope.keyspace));
  const operand = selectableOf(ast.operand, scope);
  if (operand.argument.fit(type) === NO_FIT) {
    throw invalid(`${printTerm(ast.operand)} is not of type ${typeName(type)}. To convert a value, use CAST.`);
  }
  return typed(type, () => {
    const { name, evaluate } = operand.compile(type);
    return { name: `(${printType(qualified(ast.type, scope.keyspace.name))})${name}`, type, evaluate };
  });
}

/** With the keyspace in front of each user type. */
function qualified(type: TypeAst, keyspace: string): TypeAst {
  const nested = (inner: TypeAst): TypeAst => qualified(inner, keyspace);
  switch (type.kind) {
    case 'native':
      return type;
    case 'udt':
      return { kind: 'udt', name: { keyspace, name: type.name.name } };
    case 'frozen':
      return { kind: 'frozen', inner: nested(type.inner) };
    case 'map':
      return { kind: 'map', key: nested(type.key), value: nested(type.value) };
    case 'tuple':
      return { kind: 'tuple', elements: type.elements.map(nested) };
    default:
      return { ...type, element: nested(type.element) };
  }
}
