import { invalid } from '../../errors.ts';
import type { ColumnTarget, Comparison, Condition, InValues, Relation, RelationSubject, Term } from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { term } from './expressions.ts';

export function relations(cursor: Cursor): Relation[] {
  const all: Relation[] = [];
  do relation(cursor, all);
  while (cursor.accept('AND'));
  if (cursor.at('OR')) throw cursor.syntaxError('CQL has no OR; use IN, or send one query for each alternative');
  return all;
}

function relation(cursor: Cursor, all: Relation[]): void {
  if (cursor.at('(') && !cursor.lookAhead(atColumnList)) {
    cursor.descend();
    cursor.advance();
    relation(cursor, all);
    cursor.expect(')');
    cursor.depth--;
    return;
  }
  const subject = relationSubject(cursor);
  const value = subject.kind === 'columns' ? tupleValue : term;
  const operator = optionalComparison(cursor);
  if (operator !== null) all.push({ operator, subject, value: value(cursor) });
  else if (cursor.accept('BETWEEN')) {
    all.push({ operator: '>=', subject, value: value(cursor) });
    cursor.expect('AND');
    all.push({ operator: '<=', subject, value: value(cursor) });
  } else if ((subject.kind === 'column' || subject.kind === 'columns') && cursor.accept('IN')) {
    all.push({ operator: 'in', subject, values: inValues(cursor, value) });
  } else if (subject.kind !== 'column') throw cursor.expected('a comparison, such as = or >');
  else if (cursor.at('CONTAINS')) all.push({ operator: containment(cursor), subject, value: term(cursor) });
  else if (cursor.accept('LIKE')) all.push({ operator: 'like', subject, value: term(cursor) });
  else if (cursor.phrase('IS', 'NOT', 'NULL')) all.push({ operator: 'is_not_null', subject });
  else throw cursor.expected('an operator, such as =, >, IN, BETWEEN or CONTAINS');
}

function atColumnList(cursor: Cursor): boolean {
  cursor.advance();
  return cursor.at(',') || cursor.at(')');
}

export function columnNames(cursor: Cursor): string[] {
  return cursor.parenthesized(columnName);
}

function columnName(cursor: Cursor): string {
  return cursor.columnName();
}

function relationSubject(cursor: Cursor): RelationSubject {
  if (cursor.accept('TOKEN')) return { kind: 'token', names: columnNames(cursor) };
  if (cursor.at('(')) return { kind: 'columns', names: columnNames(cursor) };
  const name = cursor.columnName();
  if (cursor.at('(') && name === 'expr') {
    throw invalid('expr() needs a custom index, which EbbDB does not support; restrict the indexed column instead');
  }
  return cursor.at('[') ? { kind: 'element', name, key: elementKey(cursor) } : { kind: 'column', name };
}

function elementKey(cursor: Cursor): Term {
  cursor.expect('[');
  const key = term(cursor);
  cursor.expect(']');
  return key;
}

function tupleValue(cursor: Cursor): Term {
  return cursor.atMarker() ? cursor.marker() : { kind: 'tuple', elements: cursor.parenthesized(term) };
}

function inValues(cursor: Cursor, value: (cursor: Cursor) => Term): InValues {
  if (cursor.atMarker()) return cursor.marker();
  cursor.expect('(');
  return { kind: 'terms', terms: cursor.optionalListThrough(')', value) };
}

function optionalComparison(cursor: Cursor): Comparison | null {
  const { token } = cursor;
  if (token !== '=' && token !== '<' && token !== '<=' && token !== '>' && token !== '>=' && token !== '!=')
    return null;
  cursor.advance();
  return token;
}

function containment(cursor: Cursor): 'contains' | 'contains_key' {
  cursor.expect('CONTAINS');
  return cursor.accept('KEY') ? 'contains_key' : 'contains';
}

export function columnTarget(cursor: Cursor): ColumnTarget {
  const name = cursor.columnName();
  if (cursor.at('[')) return { kind: 'element', name, key: elementKey(cursor) };
  return cursor.accept('.') ? { kind: 'field', name, field: cursor.name('a field name') } : { kind: 'column', name };
}

export function condition(cursor: Cursor): Condition {
  const target = columnTarget(cursor);
  if (cursor.accept('IN')) return { operator: 'in', target, values: inValues(cursor, term) };
  const operator = target.kind === 'column' && cursor.at('CONTAINS') ? containment(cursor) : optionalComparison(cursor);
  if (operator === null) throw cursor.expected('an operator, such as =, != or IN');
  return { operator, target, value: term(cursor) };
}
