import type { BatchType } from '../wire/connection.ts';
import { assignment, columnPart, condition } from './operations.ts';
import { NULL } from './samples.ts';
import { integerSample, quote } from './scalars.ts';
import { clauses, type Draft, type Statement } from './statement.ts';
import { type Column, names, primaryKey } from './table.ts';
import { Where } from './where.ts';
import type { Row, World } from './world.ts';

interface Write {
  readonly world: World;
  readonly draft: Draft;
  readonly row: Row;
  readonly conditional: boolean;
  /** Whether IN may name several partitions or rows. */
  readonly spread: boolean;
  readonly ownTimestamp: boolean;
  /** Avoided: list-in-an-unconditioned-row. */
  readonly sparesLists?: boolean;
}

export type Verb = 'insert' | 'update' | 'delete';

const VERBS: Record<Verb, (write: Write) => string> = { insert, update, delete: remove };

export function singleWrite(world: World, verb: Verb): Statement {
  const { random } = world;
  const draft = world.draft();
  const conditional = isConditional(world);
  const row = verb === 'delete' || random.chance(verb === 'insert' ? 0.25 : 0.65) ? world.knownRow() : world.newRow();
  const spread = !conditional || world.errs();
  return draft.finish('write', VERBS[verb]({ world, draft, row, conditional, spread, ownTimestamp: true }));
}

export function batch(world: World, pickVerb: () => Verb): Statement {
  const { random, table } = world;
  const draft = world.draft();
  const conditional = isConditional(world);
  const onePartition = conditional ? !world.errs() : random.chance(0.5);
  const first = world.knownRow();
  const timestamp = random.chance(0.2) && explicitTimestamp(world, draft);
  const entries = random.several(1, 4, (index) => {
    const row = new Map(random.chance(0.5) ? world.knownRow() : world.newRow());
    if (onePartition) for (const column of table.partitionKey) row.set(column.name, world.valueIn(first, column));
    return VERBS[pickVerb()]({
      world,
      draft,
      row,
      conditional: conditional && (index === 0 || random.chance(0.3)),
      sparesLists: conditional,
      spread: !conditional,
      ownTimestamp: !timestamp || world.errs(),
    });
  });
  const type: BatchType = world.counters !== world.errs() ? 'COUNTER' : random.pick(['', 'UNLOGGED']);
  const text = clauses('BEGIN', type, 'BATCH', timestamp && `USING ${timestamp}`, `${entries.join('; ')}; APPLY BATCH`);
  const statement = draft.finish('write', text);
  if (timestamp || random.chance(0.6)) return statement;
  return { ...statement, bound: undefined, batch: { type, entries: entries.map((entry) => draft.bind(entry)) } };
}

function isConditional(world: World): boolean {
  return !world.clientTimestamps && world.random.chance(world.counters ? 0.01 : 0.35);
}

/** Near the client's clock, so that writes often tie and overtake each other. */
function explicitTimestamp(world: World, draft: Draft): string | false {
  const timestamp = Math.round(world.timestamp / 10 + world.random.between(-4, 1)) * 10;
  return world.clientTimestamps && `TIMESTAMP ${draft.optionalTerm(integerSample(timestamp, 8))}`;
}

function using({ world, draft, ownTimestamp }: Write, mayExpire: boolean): string | false {
  const { random } = world;
  // Avoided: errors-behind-a-false-condition.
  const seconds = world.errs() && world.clientTimestamps ? random.pick([-1, 630_720_001]) : world.timeToLive();
  const expires = mayExpire && random.chance(world.counters ? 0.01 : 0.2);
  const options = [
    expires && `TTL ${draft.optionalTerm(integerSample(seconds, 4))}`,
    ownTimestamp && random.chance(0.35) && explicitTimestamp(world, draft),
  ].filter(Boolean);
  return options.length > 0 && `USING ${options.join(' AND ')}`;
}

/** The columns to write, and the key columns that doing so takes. */
function targets(
  { world, sparesLists }: Write,
  least: number,
  most: number,
): { columns: Column[]; keys: readonly Column[] } {
  const { random, table } = world;
  const others = table.values.filter(({ type }) => type.kind !== 'list');
  const values = sparesLists && others.length > 0 ? others : table.values;
  const statics = values.filter((column) => column.static);
  const columns = random.sample(statics.length > 0 && random.chance(0.12) ? statics : values, least, most);
  const staticOnly = columns.length > 0 && columns.every((column) => column.static);
  return { columns, keys: staticOnly && random.chance(0.93) ? table.partitionKey : primaryKey(table) };
}

function insert(write: Write): string {
  const { world, draft, row } = write;
  const { random } = world;
  const { columns: values, keys } = targets(write, random.chance(0.5) ? 0 : 4, 7);
  const columns = [...keys.slice(world.errs() ? 1 : 0), ...values];
  const samples = columns.map((column) => {
    return values.includes(column) && random.chance(0.08) ? NULL : world.valueIn(row, column);
  });
  world.remember(row);
  if (write.conditional && keys.length < primaryKey(world.table).length) draft.verdictOnly = true;
  const asJson = (): string => {
    const json = `{${columns.map((column, index) => `"${column.name}": ${samples[index].json}`).join(', ')}}`;
    const omitted = random.pick(['', 'DEFAULT UNSET', 'DEFAULT NULL']);
    return clauses('JSON', draft.term({ literal: quote(json), bytes: Buffer.from(json) }), omitted);
  };
  const asValues = (): string => {
    const terms = samples.map((sample, index) =>
      index < keys.length ? draft.term(sample) : draft.optionalTerm(sample),
    );
    return `(${names(columns)}) VALUES (${terms.join(', ')})`;
  };
  const body = random.chance(0.12) ? asJson() : asValues();
  return clauses('INSERT INTO', world.table.name, body, write.conditional && 'IF NOT EXISTS', using(write, true));
}

function update(write: Write): string {
  const { world, draft, row } = write;
  const { columns, keys } = targets(write, 1, 3);
  if (world.random.chance(0.06)) columns.push(columns[0]);
  const where = new Where(world, draft, world.table, row);
  where.exactly(keys, write.spread ? 0.06 : 0);
  world.remember(row);
  const set = columns.map((column) => assignment(world, draft, column, row)).join(', ');
  return clauses(
    'UPDATE',
    world.table.name,
    using(write, true),
    'SET',
    set,
    `${where}`,
    conditions(write, keys, columns),
  );
}

function remove(write: Write): string {
  const { world, draft, row } = write;
  const { random, table } = world;
  const where = new Where(world, draft, table, row);
  const inRate = write.spread ? 0.08 : 0;
  const cells = targets(write, 1, 2);
  const whole = { columns: [], keys: primaryKey(table) };
  const range = { columns: [], keys: table.partitionKey };
  const { columns, keys } = random.weighted<typeof cells>([
    [4, () => cells],
    [2.5, () => whole],
    [write.conditional ? 0.2 : 3.5, () => range],
  ]);
  where.exactly(keys, inRate);
  if (keys === range.keys && (columns.length === 0 ? random.chance(0.85) : world.errs())) where.clusteringRange(inRate);
  const parts = names(columns.map((column) => columnPart(world, draft, column)));
  return clauses(
    'DELETE',
    parts,
    'FROM',
    table.name,
    using(write, world.errs()),
    `${where}`,
    conditions(write, keys, columns),
  );
}

function conditions(
  { world, draft, row, conditional }: Write,
  keys: readonly Column[],
  written: Column[],
): string | false {
  if (!conditional) return false;
  const { random, table } = world;
  // Avoided: list-in-an-unconditioned-row.
  const readsList = written.some((column) => column.type.kind === 'list' && !column.static);
  const namesRow = keys.length === primaryKey(table).length || world.errs();
  const columns = random.sample(
    table.values.filter((column) => (column.static ? !readsList : namesRow)),
    1,
    random.pick([1, 1, 3]),
  );
  if (!namesRow || columns.every((column) => column.static)) draft.verdictOnly = true;
  if (columns.length === 0 || random.chance(0.25)) return 'IF EXISTS';
  return `IF ${columns.map((column) => condition(world, draft, column, row)).join(' AND ')}`;
}
