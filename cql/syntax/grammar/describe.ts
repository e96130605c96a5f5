import type { DescribeStatement, DescribeSubject } from '../ast.ts';
import type { Cursor } from '../cursor.ts';

const LISTINGS = ['cluster', 'keyspaces', 'tables', 'types', 'functions', 'aggregates'] as const;
const UNRESERVED_OBJECTS = ['type', 'function', 'aggregate'] as const;

export function describe(cursor: Cursor): DescribeStatement {
  cursor.advance();
  return { kind: 'describe', subject: subject(cursor), withInternals: cursor.phrase('WITH', 'INTERNALS') };
}

function subject(cursor: Cursor): DescribeSubject {
  if (cursor.phrase('FULL', 'SCHEMA')) return { kind: 'schema', full: true };
  if (cursor.accept('SCHEMA')) return { kind: 'schema', full: false };
  const only = cursor.at('ONLY') && cursor.lookAhead(() => cursor.at('KEYSPACE')) && cursor.accept('ONLY');
  if (cursor.accept('KEYSPACE')) return { kind: 'keyspace', name: cursor.isName ? cursor.take() : null, only };
  if (cursor.accept('TABLE')) return { kind: 'table', name: cursor.qualifiedName('a table name') };
  if (cursor.accept('INDEX')) return { kind: 'index', name: cursor.qualifiedName('an index name') };
  if (cursor.phrase('MATERIALIZED', 'VIEW')) return { kind: 'view', name: cursor.qualifiedName('a view name') };

  const word = cursor.at('quoted name') ? '' : cursor.text;
  const first = cursor.qualifiedName('what to describe');
  if (first.keyspace !== null) return { kind: 'any', name: first };
  const listing = LISTINGS.find((kind) => kind === word);
  if (listing !== undefined) return { kind: listing };
  const object = UNRESERVED_OBJECTS.find((kind) => kind === word);
  if (object !== undefined && cursor.isName) return { kind: object, name: cursor.qualifiedName(`a ${object} name`) };
  return { kind: 'any', name: first };
}
