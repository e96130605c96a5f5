import { type Answer, type Column, outputLines } from '../../scripts/doors/door.ts';
import { literalFromBytes } from '../../scripts/values/from-bytes.ts';
import { resultTypeName } from '../../scripts/values/type-names.ts';
import type { Statement } from '../generate/statement.ts';
import type { Connection, Parameters } from '../wire/connection.ts';
import type { Reply, Row } from '../wire/replies.ts';

/** All that is compared of a server's response to a statement. */
export interface Outcome {
  /** With the rows of every page. */
  readonly reply: Exclude<Reply, { kind: 'prepared' }>;
  /** What preparing said about the markers. */
  readonly markers?: string;
}

const MAX_PAGES = 2000;

export async function send(connection: Connection, statement: Statement, context: Parameters): Promise<Outcome> {
  const { bound, batch, pageSize, timestamp } = statement;
  const parameters = { ...context, pageSize, timestamp };
  if (batch) return { reply: await allPages(0, () => connection.batch(batch.type, batch.entries, parameters)) };
  if (!bound) {
    const page = (pagingState: Buffer | null): Promise<Reply> =>
      connection.query(statement.cql, { ...parameters, pagingState });
    return { reply: await allPages(pageSize, page) };
  }
  const prepared = await connection.prepare(bound.cql, context.keyspace ?? '');
  if (prepared.kind !== 'prepared') return { reply: prepared };
  const reply = await allPages(pageSize, (pagingState) =>
    connection.execute(prepared, bound.values, { ...parameters, pagingState }),
  );
  // Avoided: routing-of-several-keys.
  const routing = /^BEGIN| IN |\w [<>]/.test(bound.cql) ? '' : `; partition key at [${prepared.partitionKeyIndexes}]`;
  return { reply, markers: describeColumns(prepared.variables) + routing };
}

async function allPages(
  pageSize: number | undefined,
  fetchPage: (pagingState: Buffer | null) => Promise<Reply>,
): Promise<Outcome['reply']> {
  const rows = [];
  let pagingState: Buffer | null = null;
  for (let count = 0; count < MAX_PAGES; count++) {
    const page: Reply = await fetchPage(pagingState);
    if (page.kind === 'prepared') break;
    if (page.kind !== 'rows') return page;
    if (pageSize && page.rows.length > pageSize) break;
    rows.push(...page.rows);
    if (page.pagingState === null) return { ...page, rows };
    pagingState = page.pagingState;
  }
  return { kind: 'error', code: 'broken_paging', message: 'A page is too long, or the pages never end' };
}

function describeColumns(columns: readonly Column[]): string {
  return columns.map(({ name, type }) => `${name} ${resultTypeName(type)}`).join(', ');
}

export type Difference = 'outcome' | 'error code' | 'columns' | 'rows' | 'markers';

export function difference(expected: Outcome, actual: Outcome): Difference | null {
  const [a, b] = [expected.reply, actual.reply];
  if (a.kind !== b.kind) return 'outcome';
  if (a.kind === 'error' && b.kind === 'error') return a.code === b.code ? null : 'error code';
  if (a.kind === 'rows' && b.kind === 'rows') {
    if (describeColumns(a.columns) !== describeColumns(b.columns)) return 'columns';
    if (a.rows.length !== b.rows.length) return 'rows';
    const sameRow = (row: Row, index: number): boolean =>
      a.columns.every(({ type }, column) => sameValue(row[column], b.rows[index][column], type));
    if (!a.rows.every(sameRow)) return 'rows';
  }
  return expected.markers === actual.markers ? null : 'markers';
}

function sameValue(a: Buffer | null, b: Buffer | null, type: Column['type']): boolean {
  if (a === null || b === null) return a === b;
  // Avoided: bits-of-nan.
  return a.equals(b) || [a, b].every((value) => literalFromBytes(value, type) === 'NaN');
}

/** With `raw`, each value is in hexadecimal. */
export function asAnswer({ reply }: Outcome, raw = false): Answer {
  if (reply.kind !== 'rows') return reply;
  const spell = (cell: Buffer | null, column: number): string =>
    literalFromBytes(cell, raw ? { kind: 'blob' } : reply.columns[column].type);
  return { ...reply, rows: reply.rows.map((row) => row.map(spell)) };
}

/** As in a script. */
export function outcomeLines(outcome: Outcome, raw = false): string[] {
  return outputLines(asAnswer(outcome, raw));
}
