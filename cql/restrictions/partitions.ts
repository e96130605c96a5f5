import { compareInt64, type Int64, MAX_INT64, MIN_INT64, readInt64 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { partitionKey } from '../keys/partition-key.ts';
import type { PartitionKey, PartitionRange } from '../rows/source.ts';
import type { Bindings } from '../terms/term.ts';
import { EMPTY } from '../types/scalars.ts';
import { compileCombinations } from './combinations.ts';
import type { ChoiceRestriction, RangeBound, Restriction } from './restriction.ts';
import type { Where } from './where.ts';

export type Partitions = readonly PartitionKey[] | PartitionRange;

interface TokenBound {
  readonly token: Int64;
  readonly inclusive: boolean;
}

export const NO_PARTITIONS: readonly PartitionKey[] = [];
const WHOLE_RING: PartitionRange = { from: startOfToken(MIN_INT64), through: MAX_INT64 };

export function isKeyList(partitions: Partitions): partitions is readonly PartitionKey[] {
  return Array.isArray(partitions);
}

/** Stands before every partition of a token. */
export function startOfToken({ high, low }: Int64): PartitionKey {
  return { high, low, key: EMPTY };
}

/** The keys that whole partition key restrictions name, in the order of their values. */
export function compilePartitionKeys(
  restrictions: readonly ChoiceRestriction[],
): (bindings: Bindings) => PartitionKey[] {
  const combinations = compileCombinations(restrictions);
  return (bindings) => {
    const tuples = combinations(bindings);
    const keys = new Array<PartitionKey>(tuples.length);
    for (let index = 0; index < tuples.length; index++) keys[index] = partitionKey(tuples[index]);
    return keys;
  };
}

export function partitionKeyVariablesOf({ partitionKeys }: Where): readonly number[] {
  const markers = partitionKeys?.map(({ marker }) => marker) ?? [];
  return markers.includes(-1) ? [] : markers;
}

/** The partitions that a read must visit. */
export function compilePartitions({ partitionKeys, token }: Where): (bindings: Bindings) => Partitions {
  if (partitionKeys === null) {
    return token === null ? () => WHOLE_RING : (bindings) => tokenRange(...bindTokenBounds(token, bindings));
  }
  const keys = compilePartitionKeys(partitionKeys);
  if (token === null) return keys;
  return (bindings) => {
    const [lower, upper] = bindTokenBounds(token, bindings);
    return keys(bindings).filter((key) => isBetween(key, lower, upper));
  };
}

function bindTokenBounds(restriction: Restriction, bindings: Bindings): [TokenBound | null, TokenBound | null] {
  const bind = (bound: RangeBound | null): TokenBound | null =>
    bound && { token: tokenOf(bound.tuple(bindings)[0]), inclusive: bound.inclusive };
  if (restriction.kind === 'range') return [bind(restriction.lower), bind(restriction.upper)];
  const only = bind({ inclusive: true, tuple: () => (restriction as ChoiceRestriction).choices(bindings)[0] });
  return [only, only];
}

function tokenOf(value: Uint8Array): Int64 {
  if (value.length === 0) throw invalid('A token is a bigint, and cannot be empty.');
  return readInt64(value, 0);
}

/** As an upper bound the least token stands for the end of the ring, which is how drivers write its last range. */
function tokenRange(lower: TokenBound | null, upper: TokenBound | null): Partitions {
  let first = MIN_INT64;
  if (lower !== null) {
    if (!lower.inclusive && compareInt64(lower.token, MAX_INT64) === 0) return NO_PARTITIONS;
    first = lower.inclusive ? lower.token : successor(lower.token);
  }
  let last = MAX_INT64;
  if (upper !== null && compareInt64(upper.token, MIN_INT64) !== 0) {
    last = upper.inclusive ? upper.token : predecessor(upper.token);
  }
  return compareInt64(first, last) > 0 ? NO_PARTITIONS : { from: startOfToken(first), through: last };
}

/** Beside named keys, a range whose bounds are the wrong way round wraps around the ring, as in Cassandra. */
function isBetween(token: Int64, lower: TokenBound | null, upper: TokenBound | null): boolean {
  const above = lower === null || compareInt64(token, lower.token) >= (lower.inclusive ? 0 : 1);
  const below = upper === null || compareInt64(upper.token, token) >= (upper.inclusive ? 0 : 1);
  const wraps = lower !== null && upper !== null && compareInt64(lower.token, upper.token) > 0;
  return wraps ? above || below : above && below;
}

function successor({ high, low }: Int64): Int64 {
  return { high: low === -1 ? high + 1 : high, low: (low + 1) | 0 };
}

function predecessor({ high, low }: Int64): Int64 {
  return { high: low === 0 ? high - 1 : high, low: (low - 1) | 0 };
}
