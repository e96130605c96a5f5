import { CqlError, type ErrorCode, invalid } from '../errors.ts';

export const MAX_KEYSPACE_NAME_LENGTH = 48;
export const MAX_TABLE_NAME_LENGTH = 222;
/** A column's or a type's name is part of a key in `system_schema`. */
const MAX_FREE_NAME_LENGTH = 16_384;

/** The rule for keyspaces, tables, views and indexes. */
export function checkPlainName(name: string, what: string, maxLength: number, code: ErrorCode): void {
  if (name.length > maxLength) throw new CqlError(code, `The name of ${what} has at most ${maxLength} characters`);
  if (!/^\w+$/.test(name)) {
    throw new CqlError(code, `The name of ${what} holds only letters, digits and underscores, unlike "${name}"`);
  }
}

/** The rule for columns, types and fields. */
export function checkFreeName(name: string, what: string): void {
  if (name.length > MAX_FREE_NAME_LENGTH) {
    throw invalid(`The name of ${what} has at most ${MAX_FREE_NAME_LENGTH} characters`);
  }
}

export function firstRepeated(names: Iterable<string>): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) return name;
    seen.add(name);
  }
  return undefined;
}
