import { ByteWriter } from '../bytes/byte-writer.ts';
import type { ClusteringCodec } from '../keys/clustering.ts';
import { keyCodecOf } from '../keys/codec.ts';
import { ALL_ROWS, type Slice } from '../rows/source.ts';
import { derived } from '../schema/lookup.ts';
import { type Column, clusteringOf, type Table } from '../schema/model.ts';
import type { Bindings } from '../terms/term.ts';
import { compareBytes } from '../types/compare.ts';
import { checkProduct, compileCombinations } from './combinations.ts';
import type { Tuple } from './restriction.ts';
import type { Slicing } from './where.ts';

/** Follows a key or a prefix, to stand after every key that starts with it. */
export const AFTER = 0xff;

type BoundEncoder = Pick<ClusteringCodec, 'encode'>;

const scratch = new ByteWriter();

/** For bounds that are only compared, and so may be longer than a stored key. */
export const searchEncoderFor = derived((table: Table): BoundEncoder => {
  const codecs = clusteringOf(table).map(({ type, descending }) => keyCodecOf(type, descending));
  return {
    encode: (values, out) => {
      for (let position = 0; position < values.length; position++) codecs[position].encode(values[position], out);
    },
  };
});

/** The rows that the clustering restrictions name, as ascending, disjoint slices. */
export function compileSlices(
  { prefix, range }: Slicing,
  codec: BoundEncoder,
): (bindings: Bindings) => readonly Slice[] {
  if (prefix.length === 0 && range === null) return () => ALL_ROWS;
  const prefixes = compileCombinations(prefix);
  if (range === null) {
    return (bindings) =>
      prefixes(bindings).map((values) => ({ start: edge(codec, values, false), end: edge(codec, values, true) }));
  }

  const { columns, lower, upper } = range;
  const above = lower === null ? null : compileSide(codec, columns, true, lower.inclusive);
  const below = upper === null ? null : compileSide(codec, columns, false, upper.inclusive);
  return (bindings) => {
    const from = lower?.tuple(bindings);
    const to = upper?.tuple(bindings);
    const slices: Slice[] = [];
    const heads = prefixes(bindings);
    if (heads.length > 1) checkProduct([heads, [from ?? []], [to ?? []]]);
    for (const values of heads) {
      intersect(above && from ? above(values, from) : ALL_ROWS, below && to ? below(values, to) : ALL_ROWS, slices);
    }
    return slices;
  };
}

/** Appends what two ascending, disjoint lists have in common to `out`. */
export function intersect(a: readonly Slice[], b: readonly Slice[], out: Slice[]): Slice[] {
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const start = compareKeys(a[i].start, b[j].start) > 0 ? a[i].start : b[j].start;
    const end = compareKeys(a[i].end, b[j].end) < 0 ? a[i++].end : b[j++].end;
    if (compareKeys(start, end) < 0) out.push({ start, end });
  }
  return out;
}

export function isInSlices(key: Uint8Array, slices: readonly Slice[]): boolean {
  let low = 0;
  for (let high = slices.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compareKeys(slices[middle].end, key) <= 0) low = middle + 1;
    else high = middle;
  }
  return low < slices.length && compareKeys(slices[low].start, key) <= 0;
}

export function compareKeys(a: Uint8Array, b: Uint8Array): number {
  return compareBytes(a, 0, a.length, b, 0, b.length);
}

/**
 * The rows under a prefix whose values lie on one side of a tuple. `(a, b) > (1, 2)` means `a > 1`, or `a = 1 AND
 * b > 2`: one slice for each run of columns that are stored in the same direction.
 */
function compileSide(
  codec: BoundEncoder,
  columns: readonly Column[],
  greater: boolean,
  inclusive: boolean,
): (prefix: Tuple, bound: Tuple) => Slice[] {
  return (prefix, bound) => {
    const slices: Slice[] = [];
    let runStart = 0;
    for (let runEnd = 1; runEnd <= bound.length; runEnd++) {
      const descending = columns[runStart].descending;
      const isLast = runEnd === bound.length;
      if (!isLast && columns[runEnd].descending === descending) continue;
      const outer = extended(prefix, bound, runStart);
      const inner = extended(prefix, bound, runEnd);
      const withEqual = isLast && inclusive;
      slices.push(
        greater === descending
          ? { start: edge(codec, outer, false), end: edge(codec, inner, withEqual) }
          : { start: edge(codec, inner, !withEqual), end: edge(codec, outer, true) },
      );
      runStart = runEnd;
    }
    return slices.length === 1 ? slices : slices.sort((a, b) => compareKeys(a.start, b.start));
  };
}

/** A prefix, followed by the first `count` values of a bound. */
function extended(prefix: Tuple, bound: Tuple, count: number): Tuple {
  if (count === 0) return prefix;
  const values = prefix.slice();
  for (let index = 0; index < count; index++) values.push(bound[index]);
  return values;
}

/** The place just before or just after the rows that start with some values. */
function edge(codec: BoundEncoder, values: Tuple, after: boolean): Uint8Array {
  if (values.length === 0) return after ? ALL_ROWS[0].end : ALL_ROWS[0].start;
  scratch.length = 0;
  codec.encode(values, scratch);
  if (after) scratch.byte(AFTER);
  return scratch.copy();
}
