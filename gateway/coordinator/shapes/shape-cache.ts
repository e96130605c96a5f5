import { LRUCache } from 'lru-cache';
import { type PlannedStatement, planBytesOf, type RunnableStatement } from '../planned-statement.ts';
import { Shape } from './shape.ts';

/** For each tenant: about 3,000 ordinary shapes. */
const SHAPES_BYTES = 16 * 1024 * 1024;
/** An attempt costs a second plan, so statements that no shape serves lead to one only this often. */
const MISSES_BETWEEN_ATTEMPTS = 64;

const QUOTE = 0x27;
const MINUS = 0x2d;
const DOT = 0x2e;
const UUID_LENGTH = 36;

interface Entry {
  readonly shape: Shape | null;
  missesLeft: number;
  readonly sizeBytes: number;
}

/** Spares statements with literal values their parsing and planning, from the second of each shape on. */
export class ShapeCache {
  private readonly entries = new LRUCache<number, Entry>({
    maxSize: SHAPES_BYTES,
    sizeCalculation: ({ sizeBytes }) => sizeBytes,
  });

  constructor(private readonly planTemplate: (cql: string, keyspace: string | null) => PlannedStatement) {}

  /** Null if the statement must be planned by itself. `seed` is a hash of the keyspace. */
  fill(cql: string, keyspace: string | null, seed: number): RunnableStatement | null {
    const hash = hashWithoutLiterals(cql, seed);
    const entry = this.entries.get(hash);
    if (entry === undefined) {
      this.entries.set(hash, { shape: null, missesLeft: 1, sizeBytes: planBytesOf(cql) });
      return null;
    }
    if (entry.shape !== null) {
      const { template } = entry.shape;
      if (!template.isCurrent()) {
        entry.missesLeft = 1;
      } else if (template.keyspace === null || template.keyspace === keyspace) {
        const statement = entry.shape.fill(cql);
        if (statement !== null) return statement;
      }
    }
    if (--entry.missesLeft > 0) return null;
    const shape = Shape.of(cql, (text) => this.planTemplate(text, keyspace));
    this.entries.set(hash, { shape, missesLeft: MISSES_BETWEEN_ATTEMPTS, sizeBytes: planBytesOf(cql) });
    return shape === null ? null : shape.fill(cql);
  }
}

/** FNV-1a over all but what looks like a string, a number or a UUID. A wrong guess only costs a miss. */
function hashWithoutLiterals(cql: string, seed: number): number {
  const { length } = cql;
  let hash = seed;
  let isInWord = false;
  for (let at = 0; at < length; ) {
    const code = cql.charCodeAt(at);
    const isWordCode = isWordCharacter(code);
    if (code === QUOTE) {
      at = cql.indexOf("'", at + 1) + 1 || length;
    } else if (isWordCode && !isInWord && (code <= 0x39 || isUuidAt(cql, at))) {
      at = endOfLiteral(cql, at);
    } else {
      if (code !== MINUS) hash = Math.imul(hash ^ code, 0x01000193);
      isInWord = isWordCode;
      at++;
    }
  }
  return hash;
}

function isUuidAt(cql: string, at: number): boolean {
  return at + UUID_LENGTH <= cql.length && cql.charCodeAt(at + 8) === MINUS && cql.charCodeAt(at + 13) === MINUS;
}

function endOfLiteral(cql: string, start: number): number {
  let at = start;
  for (; at < cql.length; at++) {
    const code = cql.charCodeAt(at);
    if (!isWordCharacter(code) && code !== DOT && code !== MINUS) break;
  }
  return at;
}

function isWordCharacter(code: number): boolean {
  const lowerCase = code | 0x20;
  return (lowerCase >= 0x61 && lowerCase <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f;
}
