import { LRUCache } from 'lru-cache';
import type { Compute } from '../../compute/contract.ts';
import { viewOf } from '../../cql/bytes/byte-writer.ts';
import { readInt32 } from '../../cql/bytes/int64.ts';
import { CqlError } from '../../cql/errors.ts';
import type { Environment } from '../../cql/plan/plan.ts';
import { PlannedStatement, planBytesOf, type RunnableStatement } from './planned-statement.ts';
import { ShapeCache } from './shapes/shape-cache.ts';
import type { TenantSchema } from './tenant-schema.ts';

const MIB = 1024 * 1024;
/** For each tenant, by the estimate of `sizeOf`: about 12,000 and 3,000 ordinary statements. */
const PREPARED_BYTES = 64 * MIB;
const BY_TEXT_BYTES = 16 * MIB;
const MAX_CACHED_TEXT_LENGTH = 16_384;
const SIGHTING_SLOTS = 1024;
const ID_BYTES = 16;

/** One tenant's plans: those that were prepared, by id, and those that keep coming, by shape or by text. */
export class StatementCache {
  /**
   * Under the first four bytes of the id, which need no allocation, or the next free number. An eviction can hide the
   * statement behind it, which is then prepared again.
   */
  private readonly byId = new LRUCache<number, PlannedStatement>({ maxSize: PREPARED_BYTES, sizeCalculation: sizeOf });
  private readonly byText = new LRUCache<number, PlannedStatement>({ maxSize: BY_TEXT_BYTES, sizeCalculation: sizeOf });
  /** A text is kept only when it comes again, so a stream of statements with literals evicts and retains nothing. */
  private readonly sightings = new Int32Array(SIGHTING_SLOTS);
  private readonly shapes = new ShapeCache((cql, keyspace) => this.planAfresh(cql, keyspace));

  constructor(
    private readonly schema: TenantSchema,
    private readonly compute: Compute,
    private readonly environment: Environment,
  ) {}

  plan(cql: string, keyspace: string | null): RunnableStatement {
    if (cql.length > MAX_CACHED_TEXT_LENGTH) return this.planAfresh(cql, keyspace);
    return this.shapes.fill(cql, keyspace, hashOf(keyspace ?? '', 0)) ?? this.planExactly(cql, keyspace);
  }

  prepare(cql: string, keyspace: string | null): PlannedStatement {
    const statement = this.planExactly(cql, keyspace);
    const id = viewOf(statement.id);
    let key = id.getInt32(0);
    for (let held = this.byId.peek(key); held !== undefined && !hasId(held.id, id, 0); held = this.byId.peek(key))
      key++;
    this.byId.set(key, statement);
    return statement;
  }

  find(bytes: DataView, offset: number): PlannedStatement {
    for (let key = bytes.getInt32(offset); ; key++) {
      const statement = this.byId.get(key);
      if (statement === undefined) throw unprepared(bytes, offset);
      if (!hasId(statement.id, bytes, offset)) continue;
      if (statement.isCurrent()) return statement;
      try {
        return this.prepare(statement.cql, statement.keyspace);
      } catch (error) {
        // The driver prepares it again, and is then told what is wrong.
        this.byId.delete(key);
        throw error instanceof CqlError ? unprepared(bytes, offset) : error;
      }
    }
  }

  private planExactly(cql: string, keyspace: string | null): PlannedStatement {
    if (cql.length > MAX_CACHED_TEXT_LENGTH) return this.planAfresh(cql, keyspace);
    const hash = hashOf(cql, keyspace === null ? 0 : hashOf(keyspace, 0));
    const cached = this.byText.get(hash);
    const matches = cached?.cql === cql && (cached.keyspace === null || cached.keyspace === keyspace);
    if (matches && cached.isCurrent()) return cached;

    const statement = this.planAfresh(cql, keyspace);
    const slot = (hash >>> 8) % SIGHTING_SLOTS;
    if (matches || this.sightings[slot] === hash || statement.plan.variables.length > 0) {
      this.byText.set(hash, statement);
    }
    this.sightings[slot] = hash;
    return statement;
  }

  private planAfresh(cql: string, keyspace: string | null): PlannedStatement {
    return new PlannedStatement(this.schema, cql, keyspace, this.compute, this.environment);
  }
}

/** The largest plans still fit beside others, or their drivers would prepare for ever. */
function sizeOf({ cql }: PlannedStatement): number {
  return Math.min(planBytesOf(cql), PREPARED_BYTES / 2);
}

/** FNV-1a. A collision only costs planning, since the text is compared too. */
function hashOf(text: string, seed: number): number {
  let hash = seed ^ 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

function hasId(id: Uint8Array, bytes: DataView, offset: number): boolean {
  for (let at = 0; at < ID_BYTES; at += 4) if (readInt32(id, at) !== bytes.getInt32(offset + at)) return false;
  return true;
}

function unprepared(bytes: DataView, offset: number): CqlError {
  const statementId = new Uint8Array(bytes.buffer, bytes.byteOffset + offset, ID_BYTES).slice();
  const message = `No statement is prepared with id ${Buffer.from(statementId).toString('hex')}. Prepare it again.`;
  return new CqlError('unprepared', message, { statementId });
}
