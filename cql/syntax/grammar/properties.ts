import type { ClusteringOrder, Properties } from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { optionalConstant } from './expressions.ts';
import { compactStorageRefusal } from './refusals.ts';

type PropertyMap = Map<string, string | ReadonlyMap<string, string>>;

/** What follows WITH. */
export function properties(cursor: Cursor): Properties {
  const all: PropertyMap = new Map();
  do property(cursor, all);
  while (cursor.accept('AND'));
  return all;
}

/** The optional WITH clause of a new table or view. */
export function layoutProperties(cursor: Cursor): { clusteringOrder: ClusteringOrder[]; properties: Properties } {
  const all: PropertyMap = new Map();
  const orders: ClusteringOrder[][] = [];
  if (cursor.accept('WITH')) {
    do {
      if (cursor.phrase('COMPACT', 'STORAGE')) throw compactStorageRefusal();
      if (cursor.phrase('CLUSTERING', 'ORDER', 'BY')) orders.push(cursor.parenthesized(clusteringOrder));
      else property(cursor, all);
    } while (cursor.accept('AND'));
  }
  return { clusteringOrder: orders.flat(), properties: all };
}

function clusteringOrder(cursor: Cursor): ClusteringOrder {
  const column = cursor.name('a column name');
  const descending = cursor.accept('DESC');
  if (!descending && !cursor.accept('ASC')) throw cursor.expected('ASC or DESC');
  return { column, descending };
}

function property(cursor: Cursor, all: PropertyMap): void {
  const start = cursor.start;
  const name = cursor.name('an option');
  if (all.has(name)) throw cursor.syntaxError(`option ${name} is given twice; keep one`, start);
  cursor.expect('=');
  if (cursor.accept('{')) all.set(name, optionMap(cursor));
  else if (cursor.isName && !cursor.at('name') && !cursor.at('quoted name')) all.set(name, cursor.take());
  else all.set(name, constantText(cursor));
}

function optionMap(cursor: Cursor): Map<string, string> {
  const options = new Map<string, string>();
  cursor.optionalListThrough('}', () => {
    const start = cursor.start;
    const key = constantText(cursor);
    if (options.has(key)) throw cursor.syntaxError(`option '${key}' is given twice; keep one`, start);
    cursor.expect(':');
    options.set(key, constantText(cursor));
  });
  return options;
}

function constantText(cursor: Cursor): string {
  const written = cursor.written();
  const constant = optionalConstant(cursor);
  if (constant === null) throw cursor.expected("a constant, such as 10 or 'text'");
  return constant.form === 'boolean' ? written : constant.text;
}
