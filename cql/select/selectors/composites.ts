import { invalid } from '../../errors.ts';
import { type Argument, NO_FIT } from '../../functions/function.ts';
import type { MapLiteral, Selector, SequenceLiteral } from '../../syntax/ast.ts';
import { printTerm } from '../../syntax/print.ts';
import { mapArgument, sequenceArgument, userTypeArgument } from '../../terms/assignability.ts';
import { packerOf } from '../../types/assemble.ts';
import { packElements } from '../../types/composite.ts';
import { typeName } from '../../types/name.ts';
import type { CqlType, UserType, Value } from '../../types/type.ts';
import { type Expression, type Selectable, typeOrHint } from './expression.ts';

// Lists, sets, maps, tuples, vectors and user types that are built from other selectors.

type SelectableOf = (part: Selector) => Selectable;

const BRACKETS = { list: '[]', set: '{}', tuple: '()' };

/** Also a selector in parentheses. */
export function sequenceSelectable(ast: SequenceLiteral<Selector>, selectableOf: SelectableOf): Selectable {
  const parts = ast.elements.map(selectableOf);
  const argument = sequenceArgument(ast.kind, parts.map(argumentOf));
  const [open, close] = BRACKETS[ast.kind];
  return {
    argument,
    compile: (expected) => {
      const type = typeOrHint(expected ?? argument.type, printTerm(ast));
      if (ast.kind === 'tuple' && parts.length === 1 && (type.kind !== 'tuple' || argument.type?.kind === 'tuple')) {
        const inner = parts[0].compile(type);
        return { name: `(${inner.name})`, type: inner.type, evaluate: inner.evaluate };
      }
      checkFit(ast, argument, type);
      const compiled = parts.map((part, index) =>
        part.compile('element' in type ? type.element : fieldType(type, index)),
      );
      const name = open + compiled.map(({ name }) => name).join(', ') + close;
      // Unlike a stored list, a selected one may hold null.
      return packed(name, type, compiled, type.kind === 'list' ? packElements : packerOf(type));
    },
  };
}

/** Whether `{a: b}` is a map or a user type, and so whether `a` is a column, depends on where it is used. */
export function entriesSelectable(ast: MapLiteral<Selector>, selectableOf: SelectableOf): Selectable {
  const values = ast.entries.map(({ value }) => selectableOf(value));
  const fieldNames = ast.entries.map(({ key }) => (key.kind === 'column' ? key.name : null));
  let knownKeys: Selectable[] | undefined;
  const keys = (): Selectable[] => {
    knownKeys ??= ast.entries.map(({ key }) => selectableOf(key));
    return knownKeys;
  };
  const asUserType = userTypeArgument(new Map(fieldNames.map((name, index) => [name ?? '', values[index].argument])));
  const argument: Argument = {
    type: null,
    fit: (type) =>
      (type.kind === 'udt' ? asUserType : mapArgument(keys().map(argumentOf), values.map(argumentOf))).fit(type),
  };
  return {
    argument,
    compile: (expected) => {
      const type = typeOrHint(expected, printTerm(ast));
      checkFit(ast, argument, type);
      if (type.kind !== 'map') return userTypeExpression(type as UserType, fieldNames, values);
      const entries = keys().map((key, index) => [key.compile(type.key), values[index].compile(type.value)]);
      const name = `{${entries.map(([key, value]) => `${key.name}: ${value.name}`).join(', ')}}`;
      return packed(name, type, entries.flat(), packerOf(type));
    },
  };
}

function userTypeExpression(
  type: UserType,
  names: readonly (string | null)[],
  values: readonly Selectable[],
): Expression {
  const indexes = names.map((name) => type.fields.findIndex((field) => field.name === name));
  if (indexes.includes(-1)) {
    throw invalid(
      `A value of type ${type.name} takes only the fields ${type.fields.map(({ name }) => name).join(', ')}.`,
    );
  }
  const compiled = values.map((value, at) => value.compile(type.fields[indexes[at]].type));
  const sources = type.fields.map((_, index) => indexes.lastIndexOf(index));
  const pack = packerOf(type);
  const name = `{${compiled.map(({ name }, at) => `${names[at]}: ${name}`).join(', ')}}`;
  return packed(name, type, compiled, (given) => pack(sources.map((source) => given[source] ?? null)));
}

function packed(
  name: string,
  type: CqlType,
  parts: readonly Expression[],
  pack: (values: Value[]) => Value,
): Expression {
  return { name, type, evaluate: (evaluation) => pack(parts.map(({ evaluate }) => evaluate(evaluation))) };
}

function argumentOf({ argument }: Selectable): Argument {
  return argument;
}

function fieldType(type: CqlType, index: number): CqlType | null {
  return type.kind === 'tuple' ? type.elements[index] : null;
}

function checkFit(ast: Selector, argument: Argument, type: CqlType): void {
  if (argument.fit(type) === NO_FIT) throw invalid(`${printTerm(ast)} is not a value of type ${typeName(type)}.`);
}
