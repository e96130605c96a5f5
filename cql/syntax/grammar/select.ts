import type { AliasedSelector, Ordering, SelectStatement } from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { atOperand, integerValue, selector, term } from './expressions.ts';
import { relations } from './relations.ts';

export function select(cursor: Cursor): SelectStatement {
  cursor.expect('SELECT');
  const json = modifier(cursor, 'JSON');
  const distinct = modifier(cursor, 'DISTINCT');
  const selected = selectors(cursor);
  cursor.expect('FROM');
  return {
    kind: 'select',
    table: cursor.qualifiedName('a table name'),
    json,
    distinct,
    selectors: selected,
    where: cursor.accept('WHERE') ? relations(cursor) : [],
    groupBy: cursor.phrase('GROUP', 'BY') ? cursor.separated(',', selector) : [],
    orderBy: cursor.phrase('ORDER', 'BY') ? cursor.separated(',', ordering) : [],
    perPartitionLimit: cursor.phrase('PER', 'PARTITION', 'LIMIT') ? integerValue(cursor) : null,
    limit: cursor.accept('LIMIT') ? integerValue(cursor) : null,
    allowFiltering: cursor.phrase('ALLOW', 'FILTERING'),
  };
}

/** Either word may also name a column. */
function modifier(cursor: Cursor, word: 'JSON' | 'DISTINCT'): boolean {
  return cursor.at(word) && cursor.lookAhead(atSelectors) && cursor.accept(word);
}

function atSelectors(cursor: Cursor): boolean {
  if (cursor.accept('AS')) return !cursor.isName || cursor.at('AS');
  return cursor.at('*') || cursor.at('-') || atOperand(cursor);
}

export function selectors(cursor: Cursor): AliasedSelector[] {
  return cursor.accept('*') ? [] : cursor.separated(',', aliasedSelector);
}

function aliasedSelector(cursor: Cursor): AliasedSelector {
  return { selector: selector(cursor), alias: cursor.accept('AS') ? cursor.name('an alias') : null };
}

function ordering(cursor: Cursor): Ordering {
  const column = cursor.columnName();
  const annOf = cursor.phrase('ANN', 'OF') ? term(cursor) : null;
  return { column, descending: !cursor.accept('ASC') && cursor.accept('DESC'), annOf };
}
