import { invalid } from '../errors.ts';
import type { Environment } from '../plan/plan.ts';
import { clusteringCodecFor } from '../rows/row-window.ts';
import { type Column, clusteringOf, type Keyspace, type Table } from '../schema/model.ts';
import type { Relation } from '../syntax/ast.ts';
import type { Bindings } from '../terms/term.ts';
import { Variables } from '../terms/variables.ts';
import type { Value } from '../types/type.ts';
import { compileTests } from './column-tests.ts';
import type { Restriction } from './restriction.ts';
import { compileSlices, isInSlices } from './slices.ts';
import { analyzeWhere, type Where } from './where.ts';

type ReadColumn = (column: Column) => Value;

/** Which rows of its base table a materialized view holds. */
export interface ViewFilter {
  /** Every column that the WHERE clause names. */
  readonly restricted: ReadonlySet<Column>;
  /** Those with more than IS NOT NULL. */
  readonly filtered: ReadonlySet<Column>;
  matches(read: ReadColumn): boolean;
}

/** A view's rows must be the same whenever they are worked out. */
const NO_OUTSIDE_WORLD: Environment = { wallMs: refuseOutsideWorld, fillRandom: refuseOutsideWorld };

export function planViewFilter(base: Table, relations: readonly Relation[], keyspace: Keyspace): ViewFilter {
  const variables = new Variables(keyspace, base);
  const where = analyzeWhere(base, relations, variables);
  if (where.token !== null) throw invalid('The WHERE clause of a materialized view cannot use token().');
  if (variables.specs.length > 0) throw invalid('The WHERE clause of a materialized view cannot have bind markers.');
  const bindings = variables.bind([], NO_OUTSIDE_WORLD);

  const checks = [
    ...where.notNull.map((column) => (read: ReadColumn) => read(column) !== null),
    ...[...where.partition, ...where.unsliced, ...where.cells].flatMap((each) => valueChecks(each, bindings)),
  ];
  if (where.unsliced.length < where.clustering.length) checks.push(sliceCheck(base, where, bindings));
  const filtered = [...where.partition, ...where.clustering, ...where.cells].flatMap(({ columns }) => columns);
  return {
    restricted: new Set([...filtered, ...where.notNull]),
    filtered: new Set(filtered),
    matches: (read) => checks.every((check) => check(read)),
  };
}

function valueChecks(restriction: Restriction, bindings: Bindings): ((read: ReadColumn) => boolean)[] {
  return compileTests(restriction, []).map((test) => {
    const operand = test.operand(bindings);
    return (read) => {
      const value = read(test.column);
      return value !== null && test.passes(value, 0, value.length, operand);
    };
  });
}

function sliceCheck(base: Table, where: Where, bindings: Bindings): (read: ReadColumn) => boolean {
  const codec = clusteringCodecFor(base);
  const slices = compileSlices(where.slicing, codec)(bindings);
  const columns = clusteringOf(base);
  return (read) => {
    const key = codec.key(columns.map(read).filter((value) => value !== null));
    return isInSlices(key, slices);
  };
}

function refuseOutsideWorld(): never {
  throw invalid('The WHERE clause of a materialized view cannot use the time or a random value. Use a literal.');
}
