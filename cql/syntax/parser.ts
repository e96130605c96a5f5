import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Relation, Statement, Term } from './ast.ts';
import { Cursor } from './cursor.ts';
import { alter, drop } from './grammar/alter.ts';
import { create } from './grammar/create.ts';
import { describe } from './grammar/describe.ts';
import { term } from './grammar/expressions.ts';
import { accessControlRefusal } from './grammar/refusals.ts';
import { relations } from './grammar/relations.ts';
import { select } from './grammar/select.ts';
import { batch, write } from './grammar/writes.ts';

export function parse(cql: string): Statement {
  if (cql.length > LIMITS.statementBytes / 3 && Buffer.byteLength(cql) > LIMITS.statementBytes) {
    throw invalid(`A statement may hold at most ${LIMITS.statementBytes} bytes; bind large values to markers`);
  }
  return whole(cql, statement);
}

export function parseTerm(cql: string): Term {
  return whole(cql, term);
}

/** The relations of a WHERE clause, without that word. */
export function parseWhere(cql: string): Relation[] {
  return whole(cql, relations);
}

function whole<Result>(cql: string, rule: (cursor: Cursor) => Result): Result {
  const cursor = new Cursor(cql);
  const result = rule(cursor);
  let ended = false;
  while (cursor.accept(';')) ended = true;
  if (cursor.at('end')) return result;
  throw cursor.expected('the end of the statement', ended ? '; send one statement at a time, or a BATCH' : '');
}

function statement(cursor: Cursor): Statement {
  switch (cursor.token) {
    case 'SELECT':
      return select(cursor);
    case 'INSERT':
    case 'UPDATE':
    case 'DELETE':
      return write(cursor);
    case 'BEGIN':
      return batch(cursor);
    case 'CREATE':
      return create(cursor);
    case 'ALTER':
      return alter(cursor);
    case 'DROP':
      return drop(cursor);
    case 'DESC':
    case 'DESCRIBE':
      return describe(cursor);
    case 'USE':
      cursor.advance();
      return { kind: 'use', keyspace: cursor.name('a keyspace name') };
    case 'TRUNCATE':
      cursor.advance();
      cursor.accept('TABLE');
      return { kind: 'truncate', name: cursor.qualifiedName('a table name') };
    case 'GRANT':
    case 'REVOKE':
    case 'LIST':
      throw accessControlRefusal();
    default:
      if (cursor.phrase('ADD', 'IDENTITY')) throw accessControlRefusal();
      throw cursor.expected('a statement, such as SELECT, INSERT, UPDATE, DELETE or CREATE');
  }
}
