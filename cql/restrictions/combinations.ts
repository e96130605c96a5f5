import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Bindings } from '../terms/term.ts';
import { valueComparatorOf } from '../types/compare.ts';
import type { ChoiceRestriction, Tuple } from './restriction.ts';

const NO_VALUES: readonly Tuple[] = [[]];

/** Every way to take one choice from each restriction, in the order of the columns and without repeats. */
export function compileCombinations(
  restrictions: readonly ChoiceRestriction[],
): (bindings: Bindings) => readonly Tuple[] {
  if (restrictions.length === 0) return () => NO_VALUES;
  return restrictions
    .map(sortedChoices)
    .reduce((left, right) => (bindings) => product(left(bindings), right(bindings)));
}

function sortedChoices({ kind, columns, choices }: ChoiceRestriction): (bindings: Bindings) => Tuple[] {
  if (kind === 'equal') return choices;
  const comparators = columns.map((column) => valueComparatorOf(column.type));
  const compare = (a: Tuple, b: Tuple): number => {
    for (let index = 0; index < columns.length; index++) {
      const order = comparators[index](a[index], b[index]);
      if (order !== 0) return columns[index].descending ? -order : order;
    }
    return 0;
  };
  return (bindings) => {
    const tuples = choices(bindings);
    checkCount(tuples.length);
    return tuples.sort(compare).filter((tuple, index) => index === 0 || compare(tuples[index - 1], tuple) !== 0);
  };
}

function product(heads: readonly Tuple[], tails: readonly Tuple[]): Tuple[] {
  if (heads.length > 1 || tails.length > 1) checkProduct(heads, tails);
  const tuples: Tuple[] = [];
  for (const head of heads) for (const tail of tails) tuples.push(joined(head, tail));
  return tuples;
}

/** `concat` takes a slow path for arrays of objects. */
export function joined(head: Tuple, tail: Tuple, tailLength = tail.length): Tuple {
  const tuple = new Array<Uint8Array>(head.length + tailLength);
  for (let index = 0; index < head.length; index++) tuple[index] = head[index];
  for (let index = 0; index < tailLength; index++) tuple[head.length + index] = tail[index];
  return tuple;
}

/** Refuses to pair every head with every tail if the keys would be too many, or too large in all. */
export function checkProduct(heads: readonly Tuple[], tails: readonly Tuple[]): void {
  checkCount(heads.length * tails.length);
  if (sizeOf(heads) * tails.length + sizeOf(tails) * heads.length > LIMITS.requestBytes) {
    throw invalid(`The IN lists name more than ${LIMITS.requestBytes / 2 ** 20} MiB of keys. Split the statement.`);
  }
}

/** As on the wire, so that empty values count too. */
function sizeOf(tuples: readonly Tuple[]): number {
  let sizeBytes = 0;
  for (const tuple of tuples) for (const value of tuple) sizeBytes += 4 + value.length;
  return sizeBytes;
}

function checkCount(combinations: number): void {
  if (combinations > LIMITS.keyCombinations) {
    throw invalid(`The IN lists name more than ${LIMITS.keyCombinations} keys. Split the statement.`);
  }
}
