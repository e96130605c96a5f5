import type { Statement } from '../generate/statement.ts';
import type { Outcome } from './outcome.ts';

type Row = readonly (Buffer | null)[];

/** Avoided: small-json-timestamps, tuple-filter-under-sai. */
const NEEDLESS_REFUSALS =
  /timestamp value, but got a Integer|Multi-column slice restrictions cannot be used for filter/;

/** Faults of Cassandra that only its answer gives away, so the generator cannot keep clear of them. */
export function isKnownFault({ cql }: Statement, { reply: theirs }: Outcome, { reply: ours }: Outcome): boolean {
  if (theirs.kind === 'error') return NEEDLESS_REFUSALS.test(theirs.message) && ours.kind !== 'error';
  if (theirs.kind !== 'rows') return false;
  if (ours.kind === 'error') {
    // Avoided: errors-behind-a-false-condition.
    const wasRefused = theirs.columns[0].name === '[applied]' && theirs.rows[0][0]?.[0] === 0;
    return wasRefused && ours.message.startsWith('A DELETE of columns must name whole rows');
  }
  if (ours.kind !== 'rows') return false;
  // Avoided: order-of-map-values-in-a-condition. Compared as UUIDs, all shorter values are equal.
  if (/ IF [^;]*\w\[[\da-f]{8}-/.test(cql)) return theirs.rows[0]?.[0]?.[0] !== ours.rows[0]?.[0]?.[0];
  // Avoided: element-beside-a-slice.
  if (/\b(v\d|s\d|a\d)\[.*\b\1\[/.test(cql.split(' FROM ')[0]) && cql.includes('..'))
    return hasEmptied(theirs.rows, ours.rows);
  if (!/json|cast/i.test(cql)) return false;
  const [a, b] = [theirs, ours].map(({ rows }) =>
    rows.map((row) => row.map((cell) => cell?.toString('latin1')).join('\n')).join('\n'),
  );
  return a !== b && normalText(a) === normalText(b);
}

/** Whether some cell of Cassandra's is shorter than ours, in as many rows. */
function hasEmptied(theirs: readonly Row[], ours: readonly Row[]): boolean {
  const isShorter = (row: Row, at: number): boolean =>
    row.some((cell, column) => (cell?.length ?? 0) < (ours[at][column]?.length ?? 0));
  return theirs.length === ours.length && theirs.some(isShorter);
}

/** Avoided: null-in-a-json-list, digits-of-large-floats. */
function normalText(text: string): string {
  return text
    .replace(/(?<=\[|, )""(?=, |\])/g, 'null')
    .replace(/\b\d\.\d{1,8}E\d\b/g, (float) => String(Math.fround(Number(float))));
}
