import { type CqlType, isMultiCell } from '../../../cql/types/type.ts';
import type { Random } from './random.ts';
import { declaration, isText, type TypeMaker } from './types.ts';

export interface Column {
  readonly name: string;
  readonly type: CqlType;
  readonly descending?: boolean;
  readonly static?: boolean;
}

/** A table or a view. */
export interface Table {
  readonly name: string;
  readonly partitionKey: readonly Column[];
  readonly clustering: readonly Column[];
  /** Static and regular. */
  values: Column[];
  readonly indexes: Index[];
}

export type IndexTarget = 'value' | 'full' | 'values' | 'keys' | 'entries';

export interface Index {
  readonly name: string;
  readonly column: Column;
  readonly target: IndexTarget;
  readonly attached: boolean;
}

export function primaryKey(table: Table): Column[] {
  return [...table.partitionKey, ...table.clustering];
}

export function allColumns(table: Table): Column[] {
  return [...primaryKey(table), ...table.values];
}

export function names(columns: readonly Column[]): string {
  return columns.map((column) => column.name).join(', ');
}

export function columnDeclaration(column: Column): string {
  return `${column.name} ${declaration(column.type)}${column.static ? ' STATIC' : ''}`;
}

function keyDeclaration({ partitionKey, clustering }: Table): string {
  return `PRIMARY KEY (${[`(${names(partitionKey)})`, ...clustering.map((column) => column.name)].join(', ')})`;
}

function options({ clustering }: Table, others: string[]): string {
  const order = clustering.map((column) => `${column.name} ${column.descending ? 'DESC' : 'ASC'}`).join(', ');
  const all = [...(order ? [`CLUSTERING ORDER BY (${order})`] : []), ...others];
  return all.length > 0 ? ` WITH ${all.join(' AND ')}` : '';
}

export function makeTable(random: Random, types: TypeMaker, traits: { counters: boolean; statics: boolean }): Table {
  const valueType = (): CqlType => (traits.counters ? { kind: 'counter' } : types.value());
  const partitionKey = random.several(1, random.pick([1, 1, 3]), (index) => ({ name: `k${index}`, type: types.key() }));
  const clustering = random.several(random.chance(0.4) ? 0 : 1, 3, (index) => {
    return { name: `c${index}`, type: types.key(), descending: random.chance(0.4) };
  });
  const staticCount = traits.statics && clustering.length > 0 ? 2 : 0;
  const statics = random.several(0, staticCount, (index) => ({ name: `s${index}`, type: valueType(), static: true }));
  const regulars = random.several(2, 5, (index) => ({ name: `v${index}`, type: valueType() }));
  return { name: 't', partitionKey, clustering, values: [...statics, ...regulars], indexes: [] };
}

export function createTable(table: Table, tableOptions: string[]): string {
  const columns = allColumns(table).map(columnDeclaration).join(', ');
  return `CREATE TABLE ${table.name} (${columns}, ${keyDeclaration(table)})${options(table, tableOptions)}`;
}

export function canBeKey({ type }: Column): boolean {
  return !isMultiCell(type) && !JSON.stringify(type).includes('duration');
}

function indexTarget(random: Random, { type }: Column): IndexTarget {
  if (type.kind !== 'list' && type.kind !== 'set' && type.kind !== 'map') return 'value';
  if (type.frozen) return 'full';
  return type.kind === 'map' ? random.pick(['keys', 'values', 'entries']) : 'values';
}

/** Adds an index to the table, and gives the statement that does the same. */
export function addIndex(
  random: Random,
  table: Table,
  name: string,
  traits: { attached: boolean; onKey: boolean },
): string {
  const { attached, onKey } = traits;
  const keys = table.partitionKey.length > 1 ? primaryKey(table) : table.clustering;
  const pickColumn = (): Column => random.pick(keys.length > 0 && onKey ? keys : table.values);
  const first = pickColumn();
  const column = /duration|udt/.test(JSON.stringify(first.type)) ? pickColumn() : first;
  const target = indexTarget(random, column);
  table.indexes.push({ name, column, target, attached });
  const analysed = attached && isText(column.type) && random.chance(0.4);
  const analysis = random.pick(["'case_sensitive': 'false'", "'normalize': 'true'", "'ascii': 'true'"]);
  const subject = target === 'value' ? column.name : `${target}(${column.name})`;
  const using = `${attached ? " USING 'sai'" : ''}${analysed ? ` WITH OPTIONS = {${analysis}}` : ''}`;
  return `CREATE INDEX ${name} ON ${table.name} (${subject})${using}`;
}

export function makeView(random: Random, base: Table, name: string): Table {
  const promoted = random.sample(base.values.filter(canBeKey), random.chance(0.75) ? 1 : 0, 1);
  const candidates = [...primaryKey(base), ...promoted];
  const keys = random.sample(candidates, candidates.length, candidates.length);
  // Avoided: type-of-a-descending-column.
  const partitionKey = keys.filter((column) => !column.descending).slice(0, random.pick([1, 1, 2]));
  const clustering = keys
    .filter((column) => !partitionKey.includes(column))
    .map((column) => ({ ...column, descending: random.chance(0.3) }));
  const others = base.values.filter((column) => !promoted.includes(column));
  const values = random.chance(0.5) ? others : random.sample(others, 0, 2);
  return { name, partitionKey, clustering, values, indexes: [] };
}

export function createView(view: Table, base: Table, filters: readonly string[]): string {
  const where = [...primaryKey(view).map((column) => `${column.name} IS NOT NULL`), ...filters].join(' AND ');
  const select = `SELECT ${names(allColumns(view))} FROM ${base.name} WHERE ${where}`;
  return `CREATE MATERIALIZED VIEW ${view.name} AS ${select} ${keyDeclaration(view)}${options(view, [])}`;
}
