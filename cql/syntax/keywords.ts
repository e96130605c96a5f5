import { NATIVE_KINDS } from '../types/type.ts';

// biome-ignore format: a table of words
const RESERVED = [
  'ADD', 'ALLOW', 'ALTER', 'AND', 'APPLY', 'ASC', 'AUTHORIZE', 'BATCH', 'BEGIN', 'BY', 'COLUMNFAMILY', 'CREATE',
  'DELETE', 'DESC', 'DESCRIBE', 'DROP', 'ENTRIES', 'EXECUTE', 'FALSE', 'FROM', 'FULL', 'GRANT', 'IF', 'IN', 'INDEX',
  'INFINITY', 'INSERT', 'INTO', 'IS', 'KEYSPACE', 'LIMIT', 'MATERIALIZED', 'MODIFY', 'NAN', 'NORECURSIVE', 'NOT',
  'NULL', 'OF', 'ON', 'OR', 'ORDER', 'PRIMARY', 'RENAME', 'REVOKE', 'SCHEMA', 'SELECT', 'SET', 'TABLE', 'TO', 'TOKEN',
  'TRUE', 'TRUNCATE', 'UNLOGGED', 'UPDATE', 'USE', 'USING', 'VIEW', 'WHERE', 'WITH',
] as const;

// biome-ignore format: a table of words
const UNRESERVED = [
  'AGGREGATE', 'AGGREGATES', 'ALL', 'ANN', 'AS', 'BETWEEN', 'CAST', 'CLUSTER', 'CLUSTERING', 'COMPACT', 'CONTAINS',
  'COUNT', 'CUSTOM', 'DEFAULT', 'DISTINCT', 'EXISTS', 'FILTERING', 'FROZEN', 'FUNCTION', 'FUNCTIONS', 'GROUP',
  'IDENTITY', 'INTERNALS', 'JSON', 'KEY', 'KEYS', 'KEYSPACES', 'LIKE', 'LIST', 'MAP', 'MASKED', 'MAXWRITETIME', 'ONLY',
  'PARTITION', 'PER', 'ROLE', 'STATIC', 'STORAGE', 'TABLES', 'TRIGGER', 'TTL', 'TUPLE', 'TYPE', 'TYPES', 'UNSET',
  'USER', 'VALUES', 'VECTOR', 'WRITETIME',
] as const;

export type Keyword = (typeof RESERVED)[number] | (typeof UNRESERVED)[number] | 'COUNTER' | 'TIMESTAMP';

/** Any other native type. */
export type TypeWord = 'type name';

export interface Word {
  readonly token: Keyword | TypeWord;
  readonly lowerCase: string;
  readonly reserved: boolean;
}

const SLOT_MASK = 1023;

/** Open addressing on `extendHash`, so that the lexer recognizes a keyword without making a string. */
const SLOTS = new Array<Word | null>(SLOT_MASK + 1).fill(null);

/** Takes no notice of a letter's case. */
export function extendHash(hash: number, code: number): number {
  return (Math.imul(hash, 31) + (code | 0x20)) | 0;
}

function register(token: Word['token'], spelling: string, reserved: boolean): void {
  let hash = 0;
  for (const letter of spelling) hash = extendHash(hash, letter.charCodeAt(0));
  while (SLOTS[hash & SLOT_MASK] !== null) hash++;
  SLOTS[hash & SLOT_MASK] = { token, lowerCase: spelling.toLowerCase(), reserved };
}

for (const word of RESERVED) register(word === 'COLUMNFAMILY' ? 'TABLE' : word, word, true);
for (const word of UNRESERVED) register(word, word, false);
for (const kind of [...NATIVE_KINDS, 'varchar']) {
  register(kind === 'counter' ? 'COUNTER' : kind === 'timestamp' ? 'TIMESTAMP' : 'type name', kind, false);
}

/** The keyword that a range of letters, digits and underscores spells. */
export function findWord(source: string, start: number, end: number, hash: number): Word | null {
  for (let slot = hash; ; slot++) {
    const word = SLOTS[slot & SLOT_MASK];
    if (word === null) return null;
    const spelling = word.lowerCase;
    if (spelling.length !== end - start) continue;
    let at = start;
    while (at < end && (source.charCodeAt(at) | 0x20) === spelling.charCodeAt(at - start)) at++;
    if (at === end) return word;
  }
}

/** Lower-case. A name among them needs quotes. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(RESERVED.map((word) => word.toLowerCase()));
