import { invalid } from '../errors.ts';
import type { PlanBase, PlanContext } from '../plan/plan.ts';
import { partitionKeyVariablesOf } from '../restrictions/partitions.ts';
import { planReadAccess, type ReadAccess } from '../restrictions/read-access.ts';
import { analyzeWhere, hasIn, type Where } from '../restrictions/where.ts';
import { findKeyspace, findTable } from '../schema/lookup.ts';
import { partitionKeyOf, type Table } from '../schema/model.ts';
import type { IntegerValue, SelectStatement } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings } from '../terms/term.ts';
import { Variables } from '../terms/variables.ts';
import { decodeInt } from '../types/scalars.ts';
import { NATIVE } from '../types/type.ts';
import { type Grouping, planGrouping } from './grouping.ts';
import { type Nearest, planNearest } from './nearest.ts';
import { planOrder, type Ranking } from './ordering.ts';
import { Selection } from './selection.ts';
import { SelectorScope } from './selectors/scope.ts';

/** The greatest limit, which stands for none. */
export const UNLIMITED = 0x7fff_ffff;

/** Cassandra filters these without being asked. */
const VIRTUAL_KEYSPACES = new Set(['system_virtual_schema', 'system_views']);

export interface SelectPlan extends PlanBase {
  readonly kind: 'select';
  readonly table: Table;
  readonly markers: Variables;
  readonly access: ReadAccess;
  readonly selection: Selection;
  /** Reads only the first row of each partition. */
  readonly distinct: boolean;
  readonly grouping: Grouping | null;
  /** Has aggregates and no GROUP BY, so the result is one row. */
  readonly isTotal: boolean;
  readonly reversed: boolean;
  readonly ranking: Ranking | null;
  readonly nearest: Nearest | null;
  limit(bindings: Bindings): number;
  partitionLimit(bindings: Bindings): number;
  /** Sent with every result, but not when the statement is prepared. */
  readonly resultWarnings: readonly string[];
}

export function planSelect(ast: SelectStatement, context: PlanContext): SelectPlan {
  const table = findTable(ast.table, context);
  const keyspace = findKeyspace(table.keyspace, context);
  const markers = new Variables(keyspace, table);
  const where = analyzeWhere(table, ast.where, markers);
  const nearest = planNearest(table, ast.orderBy, where, markers);
  const allowFiltering = ast.allowFiltering || VIRTUAL_KEYSPACES.has(table.keyspace);
  const access = planReadAccess(table, where, { allowFiltering, isNearest: nearest !== null });
  const selection = new Selection(ast, new SelectorScope(keyspace, table, markers));
  const grouping = planGrouping(ast, where, new SelectorScope(keyspace, table, markers));
  const order = nearest === null ? planOrder(table, ast.orderBy, where, access) : { reversed: false, ranking: nearest };
  const limit = compileLimit(ast.limit, '[limit]', 'LIMIT', markers);
  const partitionLimit = compileLimit(ast.perPartitionLimit, '[per_partition_limit]', 'PER PARTITION LIMIT', markers);

  const isTotal = grouping === null && selection.aggregates.length > 0;
  const aggregates = isTotal || grouping !== null;
  if (isTotal && ast.perPartitionLimit !== null) {
    throw invalid('PER PARTITION LIMIT cannot be used with aggregates, unless there is a GROUP BY.');
  }
  if (nearest !== null && (aggregates || ast.perPartitionLimit !== null)) {
    throw invalid('ANN OF cannot be used with aggregates, GROUP BY or PER PARTITION LIMIT.');
  }
  // Cassandra takes such a literal for a read of every column.
  if (ast.selectors.length > 0 && !selection.hasBraces) checkStaticSelection(selection, where);
  if (ast.distinct) checkDistinct(table, ast, selection, where);

  return {
    kind: 'select',
    variables: markers.specs,
    partitionKeyVariables: partitionKeyVariablesOf(where),
    columns: selection.columns,
    warnings: [],
    table,
    markers,
    access,
    selection,
    distinct: ast.distinct,
    grouping,
    isTotal,
    reversed: order.reversed,
    ranking: order.ranking,
    nearest,
    limit,
    partitionLimit,
    resultWarnings: aggregates ? aggregationWarnings(where) : [],
  };
}

function compileLimit(
  ast: IntegerValue | null,
  name: string,
  clause: string,
  markers: Variables,
): (bindings: Bindings) => number {
  if (ast === null) return () => UNLIMITED;
  const term = compileTerm(ast, { name, type: NATIVE.int }, markers);
  return (bindings) => {
    const value = term.evaluate(bindings);
    if (value === undefined) return UNLIMITED;
    const limit = value === null || value.length === 0 ? 0 : decodeInt(value);
    if (limit <= 0) throw invalid(`${clause} must be a number greater than 0.`);
    return limit;
  };
}

function checkStaticSelection({ reads }: Selection, where: Where): void {
  const kinds = new Set(Array.from(reads, ({ kind }) => kind));
  if (where.clustering.length > 0 && kinds.has('static') && !kinds.has('clustering') && !kinds.has('regular')) {
    throw invalid(
      'A query that selects only static columns cannot restrict clustering columns. Remove the restriction.',
    );
  }
}

function checkDistinct(table: Table, ast: SelectStatement, { reads }: Selection, where: Where): void {
  if (ast.perPartitionLimit !== null) throw invalid('SELECT DISTINCT cannot have a PER PARTITION LIMIT.');
  if (ast.orderBy.length > 0 && hasIn(where.partition)) {
    throw invalid('SELECT DISTINCT cannot have both ORDER BY and IN on the partition key.');
  }
  if (where.clustering.length > 0 || where.cells.some(({ columns }) => columns[0].kind === 'regular')) {
    throw invalid('SELECT DISTINCT can restrict only partition key and static columns.');
  }
  for (const { kind, name } of reads) {
    if (kind === 'clustering' || kind === 'regular') {
      throw invalid(`SELECT DISTINCT can select only partition key and static columns, not ${name}.`);
    }
  }
  const missing = where.partitionKeys === null ? partitionKeyOf(table).find((column) => !reads.has(column)) : undefined;
  if (missing !== undefined) throw invalid(`SELECT DISTINCT must select the whole partition key. Add ${missing.name}.`);
}

function aggregationWarnings({ partition, token }: Where): string[] {
  if (hasIn(partition)) return ['This aggregation reads several partitions, so it may be slow.'];
  if (partition.length > 0 || token !== null) return [];
  return ['This aggregation does not restrict the partition key, so it may read the whole table.'];
}
