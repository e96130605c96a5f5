import { invalid } from '../../errors.ts';
import { required } from '../../restrictions/relations.ts';
import type { ElementSelector, FieldSelector, SliceSelector, Term as TermAst } from '../../syntax/ast.ts';
import { compileTerm } from '../../terms/compile.ts';
import type { Bindings, Term } from '../../terms/term.ts';
import { valueComparatorOf } from '../../types/compare.ts';
import {
  type Entry,
  packElements,
  packEntries,
  splitElements,
  splitEntries,
  splitFields,
} from '../../types/composite.ts';
import { typeName } from '../../types/name.ts';
import type { CqlType, MapType, SetType, Value } from '../../types/type.ts';
import { termName } from './expression.ts';
import type { SelectorScope } from './scope.ts';

export type PartSelector = FieldSelector | ElementSelector | SliceSelector;

/** A field of a user type, or an element or a slice of a set or map. */
export interface Part {
  /** What follows the name of the whole. */
  readonly suffix: string;
  readonly type: CqlType;
  pick(whole: Uint8Array, bindings: Bindings): Picked;
}

export interface Picked {
  readonly value: Value;
  /** Which fields or elements of the whole it is: `from` up to, but not including, `to`. */
  readonly from: number;
  readonly to: number;
}

interface Whole {
  readonly name: string;
  readonly type: CqlType;
}

const NOTHING: Picked = { value: null, from: 0, to: 0 };

export function compilePart(ast: PartSelector, whole: Whole, scope: SelectorScope): Part {
  const { name, type } = whole;
  if (ast.kind === 'field') return fieldPart(ast.field, whole);
  if (type.kind !== 'set' && type.kind !== 'map') {
    throw invalid(`${name}[...] needs a set or a map, and ${name} is ${typeName(type)}.`);
  }
  const receiver =
    type.kind === 'map' ? { name: `key(${name})`, type: type.key } : { name: `value(${name})`, type: type.element };
  const compileKey = (key: TermAst, mayBeUnset: boolean): Term => {
    const term = compileTerm(key, receiver, scope.variables);
    scope.checks.push((bindings) => {
      const value = term.evaluate(bindings);
      if (value !== undefined || !mayBeUnset) required(value, receiver.name);
    });
    return term;
  };

  if (ast.kind === 'element') return elementPart(type, `[${termName(ast.key)}]`, compileKey(ast.key, false));
  const suffix = `[${ast.from === null ? '' : termName(ast.from)}..${ast.to === null ? '' : termName(ast.to)}]`;
  return slicePart(type, suffix, ast.from && compileKey(ast.from, true), ast.to && compileKey(ast.to, true));
}

function fieldPart(field: string, { name, type }: Whole): Part {
  if (type.kind !== 'udt') throw invalid(`${name}.${field} needs a user type, and ${name} is ${typeName(type)}.`);
  const index = type.fields.findIndex((each) => each.name === field);
  if (index < 0) throw invalid(`The type ${type.name} of ${name} has no field ${field}.`);
  return {
    suffix: `.${field}`,
    type: type.fields[index].type,
    pick: (whole) => {
      const value = splitFields(whole)[index] ?? null;
      return value === null ? NOTHING : { value, from: index, to: index + 1 };
    },
  };
}

function elementPart(type: SetType | MapType, suffix: string, key: Term): Part {
  const compare = valueComparatorOf(type.kind === 'map' ? type.key : type.element);
  return {
    suffix,
    type: type.kind === 'map' ? type.value : type.element,
    pick: (whole, bindings) => {
      const wanted = key.evaluate(bindings) as Uint8Array;
      const entries = entriesOf(type, whole);
      const index = entries.findIndex(([each]) => compare(each, wanted) === 0);
      return index < 0 ? NOTHING : { value: entries[index][1], from: index, to: index + 1 };
    },
  };
}

function slicePart(type: SetType | MapType, suffix: string, first: Term | null, last: Term | null): Part {
  const compare = valueComparatorOf(type.kind === 'map' ? type.key : type.element);
  return {
    suffix,
    type,
    pick: (whole, bindings) => {
      const entries = entriesOf(type, whole);
      const [least, greatest] = [first?.evaluate(bindings), last?.evaluate(bindings)];
      let from = 0;
      while (least && from < entries.length && compare(entries[from][0], least) < 0) from++;
      let to = from;
      while (to < entries.length && (!greatest || compare(entries[to][0], greatest) <= 0)) to++;
      if (from === to && !type.frozen) return NOTHING;
      const kept = entries.slice(from, to);
      return { value: type.kind === 'map' ? packEntries(kept) : packElements(kept.map(([key]) => key)), from, to };
    },
  };
}

/** A set's element is its own key. */
function entriesOf(type: SetType | MapType, whole: Uint8Array): Entry[] {
  return type.kind === 'map' ? splitEntries(whole) : splitElements(whole).map((element) => [element, element]);
}
