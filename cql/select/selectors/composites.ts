import { invalid } from '../../errors.ts';
import { type Argument, EXACT_FIT, NO_FIT } from '../../functions/function.ts';
import type { MapLiteral, Selector, SequenceLiteral } from '../../syntax/ast.ts';
import { printTerm } from '../../syntax/print.ts';
import { packElements, packEntries, packFields, packVector } from '../../types/composite.ts';
import { typeName } from '../../types/name.ts';
import { freeze, listOf, setOf, tupleOf } from '../../types/traits.ts';
import type { CqlType, UserType, Value } from '../../types/type.ts';
import { validatorOf } from '../../types/validate.ts';
import { type Selectable, typeOrHint } from './expression.ts';

type CompositeAst = SequenceLiteral<Selector> | MapLiteral<Selector>;

/** How the parts of a composite make a value of one type. */
interface Layout {
  readonly parts: readonly Selectable[];
  readonly types: readonly CqlType[];
  nameOf(names: readonly string[]): string;
  pack(values: readonly Value[]): Value;
}

/** A list, set, map, tuple, vector or user type that is built from other selectors, or a selector in parentheses. */
export function compositeSelectable(ast: CompositeAst, selectableOf: (part: Selector) => Selectable): Selectable {
  const known = new Map<Selector, Selectable>();
  const partOf = (part: Selector): Selectable => {
    const selectable = known.get(part) ?? selectableOf(part);
    known.set(part, selectable);
    return selectable;
  };
  const layoutAs = (type: CqlType): Layout | null =>
    ast.kind === 'map' ? entryLayout(ast, type, partOf) : sequenceLayout(ast.kind, ast.elements.map(partOf), type);
  const ownType = ast.kind === 'map' ? null : sequenceType(ast.kind, ast.elements.map(partOf));
  const fit: Argument['fit'] = (type) => {
    const layout = layoutAs(type);
    if (layout === null) return NO_FIT;
    const fits = layout.parts.map(({ argument }, index) => argument.fit(layout.types[index]));
    return fits.includes(NO_FIT) ? NO_FIT : (fits.find((each) => each !== EXACT_FIT) ?? EXACT_FIT);
  };

  return {
    argument: { type: ownType, fit },
    compile: (expected) => {
      const type = typeOrHint(expected ?? ownType, printTerm(ast));
      const layout = fit(type) === NO_FIT ? null : layoutAs(type);
      if (layout === null) throw invalid(`${printTerm(ast)} is not a value of type ${typeName(type)}.`);
      const compiled = layout.parts.map((part, index) => part.compile(layout.types[index]));
      return {
        name: layout.nameOf(compiled.map(({ name }) => name)),
        type,
        evaluate: (evaluation) => layout.pack(compiled.map(({ evaluate }) => evaluate(evaluation))),
      };
    },
  };
}

function sequenceType(kind: SequenceLiteral<Selector>['kind'], parts: readonly Selectable[]): CqlType | null {
  const types = parts.flatMap(({ argument }) => argument.type ?? []);
  if (types.length === 0) return null;
  if (kind !== 'tuple') return (kind === 'list' ? listOf : setOf)(freeze(types[0]));
  if (parts.length === 1) return types[0];
  return types.length === parts.length ? tupleOf(types.map(freeze)) : null;
}

function sequenceLayout(kind: SequenceLiteral<Selector>['kind'], parts: Selectable[], type: CqlType): Layout | null {
  const [open, close] = { list: '[]', set: '{}', tuple: '()' }[kind];
  const layout = (types: readonly CqlType[], pack: Layout['pack']): Layout => ({
    parts,
    types,
    pack,
    nameOf: (names) => open + names.join(', ') + close,
  });
  if (kind === 'tuple') {
    const isParentheses = parts.length === 1 && (type.kind !== 'tuple' || parts[0].argument.type?.kind === 'tuple');
    if (isParentheses) return layout([type], ([value]) => value);
    return type.kind === 'tuple' && parts.length <= type.elements.length ? layout(type.elements, packFields) : null;
  }
  if (!('element' in type)) return null;
  const types = parts.map(() => type.element);
  if (type.kind === 'vector') {
    const fits = kind === 'list' && parts.length === type.dimensions;
    return fits ? layout(types, (values) => packVector(type, withoutNulls(values))) : null;
  }
  if (type.kind !== kind) return null;
  const sort = validatorOf(type);
  return layout(types, kind === 'list' ? packElements : (values) => sort(packElements(withoutNulls(values))));
}

function entryLayout(ast: MapLiteral<Selector>, type: CqlType, partOf: (part: Selector) => Selectable): Layout | null {
  if (type.kind === 'udt') return fieldLayout(ast, type, partOf);
  if (type.kind !== 'map') return null;
  const sort = validatorOf(type);
  const pairs = <T>(items: readonly T[]): [T, T][] => ast.entries.map((_, at) => [items[2 * at], items[2 * at + 1]]);
  return {
    parts: ast.entries.flatMap(({ key, value }) => [partOf(key), partOf(value)]),
    types: ast.entries.flatMap(() => [type.key, type.value]),
    nameOf: (names) => bracedPairs(pairs(names)),
    pack: (values) => sort(packEntries(pairs(withoutNulls(values)))),
  };
}

function fieldLayout(ast: MapLiteral<Selector>, type: UserType, partOf: (part: Selector) => Selectable): Layout | null {
  const indexes = ast.entries.map(({ key }) =>
    type.fields.findIndex(({ name }) => key.kind === 'column' && name === key.name),
  );
  if (indexes.includes(-1)) return null;
  return {
    parts: ast.entries.map(({ value }) => partOf(value)),
    types: indexes.map((index) => type.fields[index].type),
    nameOf: (names) => bracedPairs(names.map((name, at) => [type.fields[indexes[at]].name, name])),
    pack: (values) => packFields(type.fields.map((_, index) => values[indexes.lastIndexOf(index)] ?? null)),
  };
}

function bracedPairs(pairs: readonly (readonly string[])[]): string {
  return `{${pairs.map((pair) => pair.join(': ')).join(', ')}}`;
}

function withoutNulls(values: readonly Value[]): readonly Uint8Array[] {
  if (values.includes(null)) throw invalid('A selected set, map or vector cannot hold null. Select a tuple instead.');
  return values as readonly Uint8Array[];
}
