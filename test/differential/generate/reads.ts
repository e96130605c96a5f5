import { integerSample } from './scalars.ts';
import { aggregate, selector } from './selectors.ts';
import { clauses, type Statement } from './statement.ts';
import { allColumns, type Column, names, primaryKey, type Table } from './table.ts';
import { Where } from './where.ts';
import type { World } from './world.ts';

type Reach = 'partitions' | 'tokens' | 'table' | 'index';

export function read(world: World): Statement {
  const { random } = world;
  const table = world.views.length > 0 && random.chance(0.6) ? random.pick(world.views) : world.table;
  const draft = world.draft();
  const where = new Where(world, draft, table, world.knownRow());
  const reach = random.weighted<Reach>([
    [6, () => 'partitions'],
    [1, () => 'tokens'],
    [2, () => 'table'],
    [table.indexes.length > 0 && 7, () => 'index'],
  ]);
  const distinct = !world.expiring && random.chance(0.06);
  const filtering = restrict(world, table, where, reach, distinct);
  if (misleadsAnIndex(table, where)) return read(world);
  const grouped = !distinct && random.chance(0.12);
  const aggregated = grouped || random.chance(0.08);
  const ordered = table.clustering.length > 0 && random.chance(reach === 'partitions' ? 0.35 : 0.01);
  const limit = (most: number): string =>
    draft.optionalTerm(integerSample(world.errs() ? 0 : random.between(1, most), 4));
  const spread = where.relations.some((relation) => /^\w+ IN/.test(relation));
  const selected = selection(world, table, distinct, aggregated);
  // Avoided: json-star-in-order, digits-of-large-floats.
  const printable = selected === '*' ? !(ordered && spread) : !/AS (float|double)| [-+*/] |sum|avg/.test(selected);

  const text = clauses(
    'SELECT',
    random.chance(0.08) && printable && 'JSON',
    distinct && 'DISTINCT',
    selected,
    `FROM ${table.name}`,
    `${where}`,
    grouped && `GROUP BY ${names(grouping(world, table))}`,
    ordered && `ORDER BY ${ordering(world, table)}`,
    random.chance(distinct || aggregated !== grouped ? 0.01 : 0.15) && `PER PARTITION LIMIT ${limit(3)}`,
    random.chance(0.25) && `LIMIT ${limit(8)}`,
    random.chance(filtering ? 0.95 : 0.05) && 'ALLOW FILTERING',
  );
  const unpaged = ordered && spread && random.chance(0.9);
  return { ...draft.finish('read', text), pageSize: unpaged ? 0 : random.pick([0, 5000, 5000, 1, 2, 3, 7]) };
}

/** Returns whether the statement is likely to need ALLOW FILTERING. */
function restrict(world: World, table: Table, where: Where, reach: Reach, distinct: boolean): boolean {
  const { random } = world;
  const free = (column: Column): boolean => !where.restricted.has(column.name) || world.errs();
  const filterable = ({ type }: Column): boolean => type.kind !== 'udt' || type.frozen || world.errs();
  const narrowed = reach === 'index' ? random.pick<Reach>(['table', 'table', 'table', 'partitions', 'tokens']) : reach;
  if (narrowed === 'partitions') where.exactly(table.partitionKey, reach === 'index' ? 0.03 : 0.2);
  if (narrowed === 'tokens') where.tokenRange();
  const sliced = !distinct && random.chance(narrowed === 'partitions' ? 0.65 : 0.15);
  if (sliced) where.clusteringRange(0.2);
  const lookups = reach === 'index' ? random.sample(table.indexes, 1, random.pick([1, 1, 2])) : [];
  for (const index of lookups) if (free(index.column)) where.indexed(index);
  const candidates = distinct ? partitionColumns(table) : allColumns(table);
  const filters = random.sample(
    candidates.filter(free).filter(filterable),
    0,
    random.pick(reach === 'table' ? [1, 1, 2] : [0, 0, 1]),
  );
  for (const column of filters) where.filter(column);
  if (filters.length > 0 || (sliced && narrowed !== 'partitions')) return true;
  return reach === 'index' && random.chance(lookups.length > 1 ? 0.7 : 0.35);
}

/** Avoided: static-index-with-a-slice, vector-filter-under-sai. */
function misleadsAnIndex(table: Table, where: Where): boolean {
  const restricted = allColumns(table).filter(({ name }) => where.restricted.has(name));
  const sliced = table.clustering.some((column) => restricted.includes(column));
  return table.indexes.some(({ attached, column }) =>
    attached
      ? restricted.some(({ type }) => type.kind === 'vector')
      : sliced && column.static && restricted.includes(column),
  );
}

function partitionColumns(table: Table): Column[] {
  return [...table.partitionKey, ...table.values.filter((column) => column.static)];
}

function selection(world: World, table: Table, distinct: boolean, aggregated: boolean): string {
  const { random } = world;
  if (distinct && !world.errs()) {
    const statics = table.values.filter((column) => column.static);
    const columns = [...table.partitionKey, ...random.sample(statics, 0, 2)];
    return aggregated ? `${names(columns)}, count(${columns[0].name})` : names(columns);
  }
  const columns = allColumns(table);
  if (random.chance(aggregated ? 0.1 : 0.45)) return '*';
  const items = random.several(1, 3, () => (aggregated ? aggregate(world, columns) : selector(world, table, columns)));
  // Avoided: unselected-cells-of-an-expired-row.
  return [...items, ...(world.expiring ? [names(table.values)] : [])].join(', ');
}

function grouping(world: World, table: Table): Column[] {
  const key = primaryKey(table);
  const end = world.random.between(world.errs() ? 1 : table.partitionKey.length, key.length);
  return key.slice(world.random.chance(0.1) ? world.random.between(0, end - 1) : 0, end);
}

function ordering(world: World, { clustering }: Table): string {
  const { random } = world;
  const reversed = random.chance(0.75);
  const end = random.between(1, clustering.length);
  const columns = clustering.slice(random.chance(0.08) ? end - 1 : 0, end);
  const direction = (column: Column): string => ((column.descending !== reversed) !== world.errs() ? 'DESC' : 'ASC');
  return columns.map((column) => `${column.name} ${direction(column)}`).join(', ');
}
