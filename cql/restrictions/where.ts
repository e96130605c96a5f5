import { invalid } from '../errors.ts';
import { findColumn } from '../schema/lookup.ts';
import type { Column, Table } from '../schema/model.ts';
import type { Relation } from '../syntax/ast.ts';
import type { Variables } from '../terms/variables.ts';
import { compileRelation } from './relations.ts';
import { type ChoiceRestriction, namesOf, type RangeRestriction, type Restriction } from './restriction.ts';

/** A WHERE clause, sorted by what it restricts. No column is in two restrictions. */
export interface Where {
  /** In key order. */
  readonly partition: readonly Restriction[];
  /** `partition` again, if it names whole keys. */
  readonly partitionKeys: readonly ChoiceRestriction[] | null;
  readonly token: Restriction | null;
  /** In key order. */
  readonly clustering: readonly Restriction[];
  /** The leading part of `clustering` that the order of the rows can serve. */
  readonly slicing: Slicing;
  /** The rest of `clustering`, which only a filter can serve. */
  readonly unsliced: readonly Restriction[];
  /** On static and regular columns. */
  readonly cells: readonly Restriction[];
  readonly notNull: readonly Column[];
}

export interface Slicing {
  readonly prefix: readonly ChoiceRestriction[];
  /** On the columns that follow the prefix. */
  readonly range: RangeRestriction | null;
  /** Whether the prefix covers every clustering column. */
  readonly namesRows: boolean;
}

/** Each may be tested on every row. */
const MAX_RELATIONS = 10_000;

export function analyzeWhere(table: Table, relations: readonly Relation[], variables: Variables): Where {
  if (relations.length > MAX_RELATIONS) throw invalid(`A WHERE clause can have at most ${MAX_RELATIONS} restrictions.`);
  const byColumn = new Map<Column, Restriction>();
  const notNull: Column[] = [];
  let token: Restriction | null = null;
  for (const relation of relations) {
    if (relation.operator === 'is_not_null') {
      notNull.push(findColumn(table, relation.subject.name));
      continue;
    }
    const restriction = compileRelation(table, relation, variables);
    if (relation.subject.kind === 'token') token = token === null ? restriction : merge(token, restriction);
    else add(byColumn, restriction);
  }

  const all = [...new Set(byColumn.values())].sort((a, b) => a.columns[0].position - b.columns[0].position);
  const partition = all.filter(({ columns }) => columns[0].kind === 'partition_key');
  const clustering = all.filter(({ columns }) => columns[0].kind === 'clustering');
  const cells = all.filter(({ columns }) => columns[0].position < 0);
  const choices = partition.filter(isChoice);
  const partitionKeys = choices.length === table.partitionKeyCount ? choices : null;
  const slicing = slicingOf(table, clustering);
  const unsliced = clustering.slice(slicing.prefix.length + (slicing.range === null ? 0 : 1));
  return { partition, partitionKeys, token, clustering, slicing, unsliced, cells, notNull };
}

export function refuseNotNull({ notNull }: Where): void {
  if (notNull.length > 0) {
    throw invalid(`${notNull[0].name} IS NOT NULL is allowed only in the definition of a materialized view.`);
  }
}

/** Says why the first of `unsliced` cannot be served by the order of the rows. */
export function explainUnsliced(table: Table, { slicing, unsliced }: Where): string {
  const [column] = unsliced[0].columns;
  if (unsliced[0].kind === 'members') return `Clustering column ${column.name} cannot be searched by CONTAINS`;
  const reason =
    slicing.range === null
      ? `${table.columns[table.partitionKeyCount + widthOf(slicing.prefix)].name} before it is not restricted`
      : `${slicing.range.columns[0].name} before it is restricted by a range`;
  return `Clustering column ${column.name} cannot be restricted, because ${reason}`;
}

function isChoice(restriction: Restriction): restriction is ChoiceRestriction {
  return restriction.kind === 'equal' || restriction.kind === 'in';
}

export function hasIn(restrictions: readonly Restriction[]): boolean {
  return restrictions.some(({ kind }) => kind === 'in');
}

/** The number of columns in some restrictions. */
function widthOf(restrictions: readonly Restriction[]): number {
  return restrictions.reduce((width, { columns }) => width + columns.length, 0);
}

function slicingOf(table: Table, clustering: readonly Restriction[]): Slicing {
  const prefix: ChoiceRestriction[] = [];
  let position = 0;
  for (const restriction of clustering) {
    if (restriction.kind === 'members' || restriction.columns[0].position !== position) break;
    if (restriction.kind === 'range') return { prefix, range: restriction, namesRows: false };
    prefix.push(restriction);
    position += restriction.columns.length;
  }
  return { prefix, range: null, namesRows: position === table.clusteringCount };
}

function add(byColumn: Map<Column, Restriction>, restriction: Restriction): void {
  let merged = restriction;
  for (const earlier of new Set(restriction.columns.map((column) => byColumn.get(column)))) {
    if (earlier !== undefined) merged = merge(earlier, merged);
  }
  for (const column of merged.columns) byColumn.set(column, merged);
}

function merge(a: Restriction, b: Restriction): Restriction {
  if (a.kind === 'members' && b.kind === 'members') return { ...a, members: a.members.concat(b.members) };
  const shared = namesOf(a.columns.filter((column) => b.columns.includes(column)));
  if (a.kind !== 'range' || b.kind !== 'range') {
    throw invalid(`${shared} is restricted more than once. Only two ends of a range, or several CONTAINS, combine.`);
  }
  if (a.columns[0] !== b.columns[0]) throw invalid(`The two ranges on ${shared} must start with the same column.`);
  if (a.lower !== null && b.lower !== null) throw invalid(`${shared} has more than one lower bound. Keep one.`);
  if (a.upper !== null && b.upper !== null) throw invalid(`${shared} has more than one upper bound. Keep one.`);
  return {
    kind: 'range',
    columns: a.columns.length > b.columns.length ? a.columns : b.columns,
    parenthesized: a.parenthesized || b.parenthesized,
    lower: a.lower ?? b.lower,
    upper: a.upper ?? b.upper,
  };
}
