import { CqlError, invalid } from '../errors.ts';
import { abbreviate, quoteIdentifier } from '../types/name.ts';
import type { CqlType, Value } from '../types/type.ts';
import { nameOfJsonKey } from './dialect.ts';
import { parseJson } from './parse.ts';
import { type JsonReader, jsonReaderOf } from './read.ts';

export { jsonKey } from './dialect.ts';

type Columns = readonly { readonly name: string; readonly type: CqlType }[];

const readersByColumns = new WeakMap<Columns, Map<string, JsonReader>>();

/** The values of INSERT JSON, by column name. A column that the text leaves out is absent. */
export function parseJsonRow(text: string, columns: Columns): Map<string, Value> {
  const json = parseJson(text);
  if (!(json instanceof Map)) throw invalid('INSERT JSON takes a JSON object, with a key for each column.');
  const readers = readersOf(columns);
  const row = new Map<string, Value>();
  for (const [key, value] of json) {
    const name = nameOfJsonKey(key);
    const read = readers.get(name);
    if (read === undefined) {
      const message = `The JSON has a value for ${quoteIdentifier(abbreviate(name))}, which is no column of the table.`;
      throw new CqlError('invalid_query', message, { unknownName: true });
    }
    try {
      row.set(name, read(value));
    } catch (error) {
      throw error instanceof CqlError ? invalid(`In the JSON for ${quoteIdentifier(name)}: ${error.message}`) : error;
    }
  }
  return row;
}

function readersOf(columns: Columns): Map<string, JsonReader> {
  let readers = readersByColumns.get(columns);
  if (readers === undefined) {
    readers = new Map(columns.map(({ name, type }) => [name, jsonReaderOf(type, 'cassandra')]));
    readersByColumns.set(columns, readers);
  }
  return readers;
}
