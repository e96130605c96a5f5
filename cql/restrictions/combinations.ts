import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Bindings } from '../terms/term.ts';
import { valueComparatorOf } from '../types/compare.ts';
import type { ChoiceRestriction, Tuple } from './restriction.ts';

type Choices = readonly Tuple[];

/** Every way to take one choice from each restriction, in the order of the columns and without repeats. */
export function compileCombinations(restrictions: readonly ChoiceRestriction[]): (bindings: Bindings) => Choices {
  const binders = restrictions.map(sortedChoices);
  return binders.length === 1 ? binders[0] : (bindings) => product(bindUntilEmpty(binders, bindings));
}

/** As in Cassandra, the values after an empty IN are not looked at. */
function bindUntilEmpty(binders: readonly ((bindings: Bindings) => Choices)[], bindings: Bindings): Choices[] {
  const lists: Choices[] = [];
  for (const bind of binders) {
    const list = bind(bindings);
    lists.push(list);
    if (list.length === 0) break;
  }
  return lists;
}

/** How many ways there are to take one tuple from each list. Refuses too many, or too much in all. */
export function checkProduct(lists: readonly Choices[]): number {
  let count = 1;
  for (const list of lists) {
    if (list.length === 0) return 0;
    count *= list.length;
  }
  if (count === 1) return count;
  checkChoiceCount(count);
  if (lists.reduce((sum, list) => sum + (sizeOf(list) * count) / list.length, 0) > LIMITS.requestBytes) {
    throw invalid(`The IN lists name more than ${LIMITS.requestBytes / 2 ** 20} MiB of keys. Split the statement.`);
  }
  return count;
}

export function checkChoiceCount(count: number): void {
  if (count > LIMITS.keyCombinations) {
    throw invalid(`The IN lists name more than ${LIMITS.keyCombinations} keys. Split the statement.`);
  }
}

function sortedChoices({ kind, columns, choices }: ChoiceRestriction): (bindings: Bindings) => Choices {
  if (kind === 'equal') return choices;
  const comparators = columns.map((column) => valueComparatorOf(column.type));
  const compare = (a: Tuple, b: Tuple): number => {
    for (let index = 0; index < columns.length; index++) {
      const order = comparators[index](a[index], b[index]);
      if (order !== 0) return columns[index].descending ? -order : order;
    }
    return 0;
  };
  return (bindings) =>
    choices(bindings)
      .sort(compare)
      .filter((tuple, index, sorted) => index === 0 || compare(sorted[index - 1], tuple) !== 0);
}

/** The last list varies fastest. */
function product(lists: readonly Choices[]): Tuple[] {
  const count = checkProduct(lists);
  const tuples: Tuple[] = [];
  for (let index = 0; index < count; index++) {
    const tuple: Uint8Array[] = [];
    let stride = count;
    for (const list of lists) {
      stride /= list.length;
      for (const value of list[((index / stride) | 0) % list.length]) tuple.push(value);
    }
    tuples.push(tuple);
  }
  return tuples;
}

/** As on the wire, so that empty values count too. */
function sizeOf(tuples: Choices): number {
  let sizeBytes = 0;
  for (const tuple of tuples) for (const value of tuple) sizeBytes += 4 + value.length;
  return sizeBytes;
}
