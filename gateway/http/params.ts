import { CqlError, invalid } from '../../cql/errors.ts';
import type { Json } from '../../cql/json/parse.ts';
import { type JsonReader, jsonReaderOf } from '../../cql/json/read.ts';
import type { ColumnSpec } from '../../cql/plan/plan.ts';
import { typeName } from '../../cql/types/name.ts';
import type { Value } from '../../cql/types/type.ts';

export type Params = Json[] | Map<string, Json>;

const readersByVariables = new WeakMap<readonly ColumnSpec[], JsonReader[]>();

/** The wire value for each bind marker. */
export function valuesOf(variables: readonly ColumnSpec[], params: Params): Value[] {
  const ordered = Array.isArray(params) ? params : inMarkerOrder(variables, params);
  if (ordered.length !== variables.length) {
    throw invalid(
      `Give "params" one value for each bind marker: the statement has ${variables.length}, not ${ordered.length}.`,
    );
  }
  if (variables.length === 0) return [];
  return readersOf(variables).map((read, index) => {
    try {
      return read(ordered[index]);
    } catch (error) {
      if (!(error instanceof CqlError)) throw error;
      const { name, type } = variables[index];
      throw invalid(`Parameter ${index + 1} (${name}, of type ${typeName(type)}) is not valid. ${error.message}`);
    }
  });
}

function readersOf(variables: readonly ColumnSpec[]): JsonReader[] {
  let readers = readersByVariables.get(variables);
  if (readers === undefined) {
    readers = variables.map(({ type }) => jsonReaderOf(type, 'http'));
    readersByVariables.set(variables, readers);
  }
  return readers;
}

/** CQL folds `:userId` to `userid`, so a key that names no marker as it stands is folded too. */
function inMarkerOrder(variables: readonly ColumnSpec[], params: Map<string, Json>): Json[] {
  const names = new Set(variables.map(({ name }) => name));
  const byName = new Map<string, Json>();
  for (const [key, value] of params) {
    const name = names.has(key) ? key : key.toLowerCase();
    if (!names.has(name))
      throw invalid(`"params" has "${key}", but no bind marker has that name. Remove or rename it.`);
    if (byName.has(name)) throw invalid(`"params" gives the bind marker :${name} two values. Remove one.`);
    byName.set(name, value);
  }
  return variables.map(({ name }) => {
    const value = byName.get(name);
    if (value === undefined) throw invalid(`"params" has no value for the bind marker :${name}. Add it, or send null.`);
    return value;
  });
}
