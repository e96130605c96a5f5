import { CqlError } from '../errors.ts';
import {
  type Argument,
  type CqlFunction,
  type Fit,
  fitOf,
  fitOfAll,
  likelyType,
  NO_FIT,
  typedArgument,
  WEAK_FIT,
} from '../functions/function.ts';
import { isTemplate } from '../functions/registry.ts';
import { resolveType } from '../schema/resolve-type.ts';
import type { Term } from '../syntax/ast.ts';
import { listOf, mapOf, setOf, tupleOf } from '../types/traits.ts';
import type { CqlType } from '../types/type.ts';
import { operandsOf, resolveApplication } from './calls.ts';
import { constantArgument } from './constants.ts';
import type { Variables } from './variables.ts';

// Which types a term could be given to. Only overload resolution asks: compiling a term checks it in full.

const MARKER: Argument = { type: null, isMarker: true, fit: () => WEAK_FIT };
const NULL: Argument = { type: null, fit: (type) => (type.kind === 'counter' ? NO_FIT : WEAK_FIT) };

/** Without it, each level of nested calls would work through all those below it again. */
const known = new WeakMap<Variables, WeakMap<Term, Argument>>();

export function termArgument(ast: Term, variables: Variables): Argument {
  const byTerm = known.get(variables) ?? new WeakMap<Term, Argument>();
  known.set(variables, byTerm);
  const argument = byTerm.get(ast) ?? argumentOf(ast, variables);
  byTerm.set(ast, argument);
  return argument;
}

function argumentOf(ast: Term, variables: Variables): Argument {
  const nested = (term: Term): Argument => termArgument(term, variables);
  switch (ast.kind) {
    case 'constant':
      return constantArgument(ast);
    case 'null':
      return NULL;
    case 'marker':
      return MARKER;
    case 'hint':
      return typedArgument(resolveType(ast.type, variables.keyspace));
    case 'list':
    case 'set':
    case 'tuple':
      return sequenceArgument(ast.kind, ast.elements.map(nested));
    case 'map':
      return mapArgument(
        ast.entries.map(({ key }) => nested(key)),
        ast.entries.map(({ value }) => nested(value)),
      );
    case 'udt':
      return userTypeArgument(new Map(ast.fields.map(({ name, value }) => [name, nested(value)])));
    default: {
      const args = operandsOf(ast).map(nested);
      return callArgument((receiver) => resolveApplication(ast, args, receiver, variables.table));
    }
  }
}

export function sequenceArgument(kind: 'list' | 'set' | 'tuple', elements: readonly Argument[]): Argument {
  if (kind === 'tuple') return tupleArgument(elements);
  const [exact, preferred] = [firstExactType(elements), commonType(elements)];
  const collectionOf = kind === 'list' ? listOf : setOf;
  return {
    type: exact && collectionOf(exact, false),
    preferred: preferred && collectionOf(preferred, false),
    listLength: kind === 'list' ? elements.length : undefined,
    fit(type) {
      if (elements.length === 0)
        return type.kind === kind || (kind === 'set' && type.kind === 'map') ? WEAK_FIT : NO_FIT;
      const asVector = kind === 'list' && type.kind === 'vector' && type.dimensions === elements.length;
      return (type.kind === kind || asVector) && 'element' in type ? fitOfAll(elements, () => type.element) : NO_FIT;
    },
  };
}

function tupleArgument(elements: readonly Argument[]): Argument {
  const fit = (type: CqlType): Fit => {
    if (type.kind !== 'tuple') return elements.length === 1 ? elements[0].fit(type) : NO_FIT;
    return elements.length > type.elements.length ? NO_FIT : fitOfAll(elements, (index) => type.elements[index]);
  };
  if (elements.length === 1) return { type: elements[0].type, preferred: elements[0].preferred, fit };
  const tupleIfKnown = (types: readonly (CqlType | null)[]): CqlType | null =>
    types.every((type) => type !== null) ? tupleOf(types) : null;
  return {
    type: tupleIfKnown(elements.map((element) => element.type)),
    preferred: tupleIfKnown(elements.map(likelyType)),
    fit,
  };
}

export function mapArgument(keys: readonly Argument[], values: readonly Argument[]): Argument {
  const mapIfKnown = (key: CqlType | null, value: CqlType | null): CqlType | null =>
    key && value && mapOf(key, value, false);
  return {
    type: mapIfKnown(firstExactType(keys), firstExactType(values)),
    preferred: mapIfKnown(commonType(keys), commonType(values)),
    fit: (type) =>
      type.kind === 'map'
        ? (Math.min(
            fitOfAll(keys, () => type.key),
            fitOfAll(values, () => type.value),
          ) as Fit)
        : NO_FIT,
  };
}

export function userTypeArgument(fields: ReadonlyMap<string, Argument>): Argument {
  return {
    type: null,
    fit: (type) =>
      type.kind === 'udt' && type.fields.every((field) => fields.get(field.name)?.fit(field.type) !== NO_FIT)
        ? WEAK_FIT
        : NO_FIT,
  };
}

/** A call that cannot be resolved fits weakly, so that its own error is the one reported. */
function callArgument(resolve: (receiver: CqlType | null) => CqlFunction): Argument {
  const attempt = (receiver: CqlType | null): CqlFunction | null => {
    try {
      return resolve(receiver);
    } catch (error) {
      if (error instanceof CqlError) return null;
      throw error;
    }
  };
  const fits = new Map<CqlType, Fit>();
  return {
    type: attempt(null)?.returns ?? null,
    fit(type) {
      let fit = fits.get(type);
      if (fit === undefined) {
        const resolved = attempt(type);
        fit = resolved === null || isTemplate(resolved.name) ? WEAK_FIT : fitOf(resolved.returns, type);
        fits.set(type, fit);
      }
      return fit;
    },
  };
}

function firstExactType(args: readonly Argument[]): CqlType | null {
  return args.find((argument) => argument.type !== null)?.type ?? null;
}

/** The one among their likely types that takes the values of all the others. */
function commonType(args: readonly Argument[]): CqlType | null {
  const types = args.map(likelyType).filter((type) => type !== null);
  if (types.length === 0) return null;
  const widest = types.reduce((wide, type) => (fitOf(type, wide) === NO_FIT ? type : wide));
  return types.every((type) => fitOf(type, widest) !== NO_FIT) ? widest : null;
}
