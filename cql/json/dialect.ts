/** `cassandra` is the JSON inside CQL, `http` that of the HTTP API. docs/json.md compares them. */
export type Dialect = 'cassandra' | 'http';

/** The key of a column or field in Cassandra's JSON, where a name with capitals stands in quotes of its own. */
export function jsonKey(name: string): string {
  return name === name.toLowerCase() ? name : `"${name}"`;
}

export function nameOfJsonKey(key: string): string {
  return key.length > 1 && key.startsWith('"') && key.endsWith('"') ? key.slice(1, -1) : key.toLowerCase();
}
