import type { Int64 } from '../../../cql/bytes/int64.ts';
import { invalid } from '../../../cql/errors.ts';
import type { ColumnSpec } from '../../../cql/plan/plan.ts';
import type { BoundValue } from '../../../cql/types/type.ts';
import type { QueryOptions } from '../../coordinator/contract.ts';
import type { BodyReader } from '../framing/body-reader.ts';
import { CONSISTENCY_LEVELS, protocolError } from '../protocol.ts';
import type { Exchange } from './exchange.ts';

const FLAG = {
  values: 0x01,
  skipMetadata: 0x02,
  pageSize: 0x04,
  pagingState: 0x08,
  serialConsistency: 0x10,
  timestamp: 0x20,
  names: 0x40,
  keyspace: 0x80,
  nowSeconds: 0x100,
} as const;

const NULL_LENGTH = -1;
const UNSET_LENGTH = -2;
const NO_VALUES: readonly BoundValue[] = [];

/** The tail of QUERY, EXECUTE and BATCH. */
export interface Parameters extends QueryOptions {
  values: readonly BoundValue[];
  /** Set when the values came by name, until `orderValues`. */
  readonly named: ReadonlyMap<string, BoundValue> | null;
  readonly keyspace: string | null;
}

export function readParameters(body: BodyReader, version: number, exchange: Exchange): Parameters {
  exchange.consistency = readConsistency(body);
  const flags = version >= 5 ? body.int() : body.byte();
  exchange.skipMetadata = (flags & FLAG.skipMetadata) !== 0;
  let values = NO_VALUES;
  let named: ReadonlyMap<string, BoundValue> | null = null;
  if (flags & FLAG.values) {
    if (flags & FLAG.names) named = readNamedValues(body, version);
    else values = readValues(body, version);
  }
  const pageSize = flags & FLAG.pageSize ? readPageSize(body) : 0;
  const pagingState = flags & FLAG.pagingState ? body.value() : null;
  if (flags & FLAG.serialConsistency) readConsistency(body);
  const timestamp = flags & FLAG.timestamp ? readTimestamp(body) : null;
  const keyspace = flags & FLAG.keyspace ? body.string() : null;
  const nowSeconds = flags & FLAG.nowSeconds ? body.int() >>> 0 : null;
  return { values, pageSize, pagingState, timestamp, nowSeconds, named, keyspace };
}

/** Puts values that came by name in the order of the statement's markers. */
export function orderValues(parameters: Parameters, variables: readonly ColumnSpec[]): Parameters {
  const { named } = parameters;
  if (named === null) return parameters;
  parameters.values = variables.map(({ name }) => {
    if (!named.has(name)) throw invalid(`No value is named ${name}: give one for each bind marker`);
    return named.get(name);
  });
  return parameters;
}

export function readValues(body: BodyReader, version: number): BoundValue[] {
  const values = new Array<BoundValue>(body.short());
  for (let index = 0; index < values.length; index++) values[index] = readValue(body, version);
  return values;
}

function readNamedValues(body: BodyReader, version: number): ReadonlyMap<string, BoundValue> {
  return new Map(body.list(() => [body.string(), readValue(body, version)]));
}

function readValue(body: BodyReader, version: number): BoundValue {
  const length = body.int();
  if (length >= 0) return body.raw(length);
  if (length === NULL_LENGTH || version < 4) return null;
  if (length === UNSET_LENGTH) return undefined;
  throw protocolError(`A value cannot have the length ${length}: use -1 for null, or -2 for unset`);
}

function readConsistency(body: BodyReader): number {
  const code = body.short();
  if (code >= CONSISTENCY_LEVELS.length) throw protocolError(`No consistency level has the code ${code}`);
  return code;
}

function readPageSize(body: BodyReader): number {
  const size = body.int();
  if (size === 0) throw protocolError('A page cannot hold 0 rows: leave the page size out to turn paging off');
  return Math.max(size, 0);
}

function readTimestamp(body: BodyReader): Int64 {
  const high = body.int();
  const low = body.int();
  if (high === -0x8000_0000 && low === 0) throw protocolError('The timestamp -2^63 is reserved: use a greater one');
  return { high, low };
}
