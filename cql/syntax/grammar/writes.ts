import type {
  Assignment,
  BatchStatement,
  ColumnTarget,
  Condition,
  DeleteStatement,
  InsertStatement,
  IntegerValue,
  UpdateStatement,
  Using,
  WriteStatement,
} from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { atColumn, integerValue, term } from './expressions.ts';
import { columnNames, columnTarget, condition, relations } from './relations.ts';

export function write(cursor: Cursor): WriteStatement {
  if (cursor.phrase('INSERT', 'INTO')) return insert(cursor);
  if (cursor.accept('UPDATE')) return update(cursor);
  if (cursor.accept('DELETE')) return deletion(cursor);
  throw cursor.expected('INSERT, UPDATE, DELETE or APPLY BATCH');
}

export function batch(cursor: Cursor): BatchStatement {
  cursor.expect('BEGIN');
  const type = cursor.accept('UNLOGGED') ? 'unlogged' : cursor.accept('COUNTER') ? 'counter' : 'logged';
  cursor.expect('BATCH');
  const batchUsing = using(cursor);
  const statements: WriteStatement[] = [];
  while (!cursor.phrase('APPLY', 'BATCH')) {
    statements.push(write(cursor));
    cursor.accept(';');
  }
  return { kind: 'batch', type, using: batchUsing, statements };
}

function using(cursor: Cursor): Using {
  let ttl: IntegerValue | null = null;
  let timestamp: IntegerValue | null = null;
  if (cursor.accept('USING')) {
    do {
      if (cursor.accept('TTL')) ttl = integerValue(cursor);
      else if (cursor.accept('TIMESTAMP')) timestamp = integerValue(cursor);
      else throw cursor.expected('TTL or TIMESTAMP');
    } while (cursor.accept('AND'));
  }
  return { ttl, timestamp };
}

function insert(cursor: Cursor): InsertStatement {
  return {
    kind: 'insert',
    table: cursor.qualifiedName('a table name'),
    row: cursor.accept('JSON') ? jsonRow(cursor) : valuesRow(cursor),
    ifNotExists: cursor.phrase('IF', 'NOT', 'EXISTS'),
    using: using(cursor),
  };
}

function valuesRow(cursor: Cursor): InsertStatement['row'] {
  if (!cursor.at('(')) throw cursor.expected('a list of columns or JSON');
  const columns = columnNames(cursor);
  cursor.expect('VALUES');
  return { kind: 'values', columns, values: cursor.parenthesized(term) };
}

function jsonRow(cursor: Cursor): InsertStatement['row'] {
  if (!cursor.at('string') && !cursor.atMarker()) throw cursor.expected('a string of JSON or a bind marker');
  const value = cursor.atMarker()
    ? cursor.marker()
    : ({ kind: 'constant', form: 'string', text: cursor.take() } as const);
  const defaultUnset = cursor.accept('DEFAULT') && !cursor.accept('NULL');
  if (defaultUnset && !cursor.accept('UNSET')) throw cursor.expected('NULL or UNSET');
  return { kind: 'json', value, defaultUnset };
}

function update(cursor: Cursor): UpdateStatement {
  const table = cursor.qualifiedName('a table name');
  const updateUsing = using(cursor);
  cursor.expect('SET');
  const start = cursor.start;
  const assignments = cursor.separated(',', assignment);
  const conflict = assignments.length > 1 ? conflictingColumn(assignments) : null;
  if (conflict !== null) throw cursor.syntaxError(`column ${conflict} is set in conflicting ways; set it once`, start);
  cursor.expect('WHERE');
  const where = relations(cursor);
  const conditions = ifClause(cursor);
  const ifExists = conditions === null;
  return { kind: 'update', table, using: updateUsing, assignments, where, ifExists, conditions: conditions ?? [] };
}

function deletion(cursor: Cursor): DeleteStatement {
  const targets = cursor.at('FROM') ? [] : cursor.separated(',', columnTarget);
  cursor.expect('FROM');
  const table = cursor.qualifiedName('a table name');
  const deleteUsing = { ttl: null, timestamp: cursor.phrase('USING', 'TIMESTAMP') ? integerValue(cursor) : null };
  cursor.expect('WHERE');
  const where = relations(cursor);
  const conditions = ifClause(cursor);
  const ifExists = conditions === null;
  return { kind: 'delete', table, targets, using: deleteUsing, where, ifExists, conditions: conditions ?? [] };
}

/** Null for IF EXISTS. */
function ifClause(cursor: Cursor): Condition[] | null {
  if (!cursor.accept('IF')) return [];
  if (cursor.at('EXISTS') && cursor.lookAhead(endsStatement) && cursor.accept('EXISTS')) return null;
  return cursor.separated('AND', condition);
}

/** Tells the keyword EXISTS from a column of that name. */
function endsStatement({ token }: Cursor): boolean {
  return ['end', ';', 'INSERT', 'UPDATE', 'DELETE', 'APPLY'].includes(token);
}

function assignment(cursor: Cursor): Assignment {
  const target = columnTarget(cursor);
  const whole = target.kind === 'column';
  if (whole && cursor.accept('+=')) return { operation: 'add', target, value: term(cursor) };
  if (whole && cursor.accept('-=')) return { operation: 'subtract', target, value: term(cursor) };
  cursor.expect('=');
  if (whole && atColumn(cursor)) {
    expectSameColumn(cursor, target);
    if (cursor.at('integer')) return { operation: 'add', target, value: integerValue(cursor) };
    if (cursor.accept('+')) return { operation: 'add', target, value: term(cursor) };
    if (cursor.accept('-')) return { operation: 'subtract', target, value: term(cursor) };
    throw cursor.expected("'+' or '-'");
  }
  const value = term(cursor);
  if (!whole || !cursor.accept('+')) return { operation: 'set', target, value };
  expectSameColumn(cursor, target);
  return { operation: 'prepend', target, value };
}

function expectSameColumn(cursor: Cursor, target: ColumnTarget): void {
  if (cursor.text !== target.name) {
    throw cursor.expected(`a value or ${target.name} itself`, "; a string goes in 'single quotes'");
  }
  cursor.advance();
}

/** A column that is replaced and also changed in another way, or that has one field set twice. */
function conflictingColumn(assignments: readonly Assignment[]): string | null {
  const replaced = new Map<string, boolean>();
  const fields = new Set<string>();
  for (const { operation, target } of assignments) {
    const replaces = operation === 'set' && target.kind === 'column';
    const earlier = replaced.get(target.name);
    if (earlier !== undefined && (earlier || replaces)) return target.name;
    replaced.set(target.name, replaces);
    if (target.kind !== 'field') continue;
    const field = JSON.stringify([target.name, target.field]);
    if (fields.has(field)) return target.name;
    fields.add(field);
  }
  return null;
}
