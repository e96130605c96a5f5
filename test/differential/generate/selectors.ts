import { type CqlType, NATIVE_KINDS } from '../../../cql/types/type.ts';
import { sortedDistinct } from './samples.ts';
import { allColumns, type Column, names, type Table } from './table.ts';
import { declaration, isNative, isNumeric, isText } from './types.ts';
import type { World } from './world.ts';

const NUMBER_TYPES = ['tinyint', 'smallint', 'int', 'bigint', 'varint', 'float', 'double', 'decimal'];

/** One item of a SELECT clause that is not an aggregate. */
export function selector(world: World, table: Table, columns: readonly Column[]): string {
  const { random } = world;
  const column = random.pick(columns);
  const { name, type } = column;
  const hasCells = table.values.includes(column) && !world.counters;
  // Avoided: first-spelling-of-to-json.
  if (random.chance(0.05)) return `${random.pick(['toJson', 'to_json'])}(${name}) AS j`;
  const text = random.weighted([
    [8, () => name],
    [hasCells && world.clientTimestamps && 2.5, () => `${random.pick(['writetime', 'maxwritetime'])}(${name})`],
    [hasCells && 2, () => `ttl(${name})`],
    [0.5, () => `token(${names(table.partitionKey)})`],
    [0.3, () => `${random.pick(['mask_null', 'mask_default', 'mask_hash'])}(${name})`],
    [0.3, () => `(${name}, ${random.pick(columns).name})`],
    [0.2, () => `[${name}, ${name}]`],
    [0.2, () => `(${declaration(type)}) ${world.samples.of(type).literal}`],
    [5, () => (isNative(type) ? ofScalar(world, table, column) : ofComposite(world, column))],
  ]);
  // Avoided: literals-in-column-names.
  return random.chance(0.08) || /''|\{f0/.test(text) ? `${text} AS ${random.pick(['x', '"Y z"'])}` : text;
}

function ofScalar(world: World, table: Table, { name, type, descending }: Column): string {
  const { random } = world;
  const numeric = isNumeric(type);
  // Avoided: type-of-a-descending-column.
  const castable = !descending;
  const dated = type.kind === 'timestamp' || type.kind === 'date';
  // Avoided: digits-of-large-floats. Arithmetic with a decimal takes the other number by its digits as a double.
  const combinable = (other: CqlType): boolean =>
    isNumeric(other) && (other.kind === 'decimal') === (type.kind === 'decimal');
  const operand = (): string =>
    random.chance(0.5)
      ? random.pick(allColumns(table).filter((column) => combinable(column.type))).name
      : random.pick(['2', '7', '-3', '0', '1.5', '3000000000']);
  return random.weighted([
    [type.kind !== 'blob' && 1, () => `${type.kind}_as_blob(${name})`],
    [
      type.kind !== 'blob' && type.kind !== 'duration' && castable && 1.5,
      () => `CAST(${name} AS ${random.pick(['text', 'ascii'])})`,
    ],
    [castable && 0.15, () => `CAST(${name} AS ${random.pick(NATIVE_KINDS)})`],
    [type.kind === 'blob' && 0.3, () => `blob_as_${random.pick(['int', 'text', 'varint', 'boolean'])}(${name})`],
    [type.kind === 'blob' && 1, () => `mask_replace(${name}, 0x00)`],
    [numeric && castable && 3, () => `CAST(${name} AS ${random.pick(NUMBER_TYPES)})`],
    [numeric && 4, () => `${name} ${random.pick(['+', '-', '*', '/', '%'])} ${operand()}`],
    [numeric && 0.5, () => `-${name}`],
    [numeric && 1, () => `${random.pick(['abs', 'round'])}(${name})`],
    [isText(type) && 1, () => `${name} + ${name}`],
    [isText(type) && 1, () => `${random.pick(['mask_inner', 'mask_outer'])}(${name}, ${random.between(0, 2)}, 1)`],
    [dated && 2, () => `${name} ${random.pick(['+', '-'])} ${random.pick(['1mo', '2d', '1y3mo5d', '3h'])}`],
    [dated && 1, () => `${random.pick(['min_timeuuid', 'max_timeuuid'])}(${name})`],
    [dated && 1, () => `floor(${name}, ${random.pick(['1mo', '2d', '1y', '3h'])})`],
    [(dated || type.kind === 'timeuuid') && 3, () => `${random.pick(TIME_CONVERSIONS)}(${name})`],
  ]);
}

const TIME_CONVERSIONS = ['to_date', 'to_timestamp', 'to_unix_timestamp', 'toUnixTimestamp'];

function ofComposite(world: World, { name, type, descending }: Column): string {
  const { random } = world;
  const keyed = (key: CqlType): string => {
    const ends = sortedDistinct(world.samples.some(key, 2, 2)).map((sample) => sample.literal);
    const [low, high] = [ends[0], ends[ends.length - 1]];
    return `${name}[${random.pick([low, high, `${low}..${high}`, `${low}..`, `..${high}`])}]`;
  };
  // Avoided: type-of-a-descending-column.
  const call = (functionName: string): string => (descending ? name : `${functionName}(${name})`);
  const summary = (element: CqlType): string =>
    call(`collection_${random.pick(['count', 'min', 'max', ...(isNumeric(element) ? ['sum', 'avg'] : [])])}`);
  switch (type.kind) {
    case 'list':
      return summary(type.element);
    case 'set':
      return random.chance(0.6) ? keyed(type.element) : summary(type.element);
    case 'map':
      return random.chance(0.6) ? keyed(type.key) : call(random.pick(['map_keys', 'map_values', 'collection_count']));
    case 'udt':
      return `${name}.${random.pick(type.fields).name}`;
    default:
      return name;
  }
}

export function aggregate(world: World, columns: readonly Column[]): string {
  const { random } = world;
  const { name, type } = random.pick(columns);
  return random.weighted([
    [2, () => random.pick(['count(*)', 'count(1)'])],
    [1.5, () => `count(${name})`],
    [3, () => `${random.pick(['min', 'max'])}(${name})`],
    [isNumeric(type) ? 5 : 0.05, () => `${random.pick(['sum', 'avg'])}(${name})`],
    [1, () => name],
  ]);
}
