import { type Int64, MIN_INT64, readInt32, readInt64 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Table } from '../schema/model.ts';
import type { Using } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings, Term } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import { NATIVE } from '../types/type.ts';

export function planTimestamp({ timestamp }: Using, markers: Variables): Term | null {
  return timestamp && compileTerm(timestamp, { name: '[timestamp]', type: NATIVE.bigint }, markers);
}

export function planTtl({ ttl }: Using, markers: Variables): Term | null {
  return ttl && compileTerm(ttl, { name: '[ttl]', type: NATIVE.int }, markers);
}

/** `fallback` stands in for a timestamp that is absent or unset. */
export function bindTimestamp(term: Term | null, bindings: Bindings, fallback: Int64 | null): Int64 | null {
  const value = term?.evaluate(bindings);
  if (value === null || value?.length === 0)
    throw invalid('USING TIMESTAMP has no value. Give one, or leave it unset.');
  const timestamp = value === undefined ? fallback : readInt64(value, 0);
  if (timestamp !== null && timestamp.high === MIN_INT64.high && timestamp.low === MIN_INT64.low) {
    throw invalid('The timestamp -9223372036854775808 is reserved. Use a greater one.');
  }
  return timestamp;
}

/** Null means no TTL, whatever the table's default. */
export function bindTtl(term: Term | null, bindings: Bindings, table: Table): number {
  const value = term?.evaluate(bindings);
  if (value === undefined) return table.options.default_time_to_live;
  if (value === null || value.length === 0) return 0;
  const seconds = readInt32(value, 0);
  if (seconds < 0 || seconds > LIMITS.ttlSeconds) {
    throw invalid(`A TTL of ${seconds} seconds is out of range. Use 0 (no expiry) to ${LIMITS.ttlSeconds} (20 years).`);
  }
  return seconds;
}
