import { CqlError, invalid } from '../errors.ts';
import type { ColumnSpec, PlanContext } from '../plan/plan.ts';
import type { DescribeStatement } from '../syntax/ast.ts';
import { encodeValue, type Row } from '../system/encode.ts';
import { isSystemKeyspace } from '../system/keyspaces.ts';
import type { SystemState } from '../system/state.ts';
import { quoteIdentifier } from '../types/name.ts';
import { decodeText, encodeText } from '../types/scalars.ts';
import { listOf, mapOf } from '../types/traits.ts';
import { type CqlType, NATIVE } from '../types/type.ts';
import { elementsOf } from './elements.ts';

export interface Description {
  readonly columns: readonly ColumnSpec[];
  readonly rows: readonly Row[];
  readonly pagingState: Uint8Array | null;
}

export interface PageRequest {
  /** 0 is no paging. */
  readonly size: number;
  readonly state: Uint8Array | null;
}

function column(name: string, type: CqlType = NATIVE.text): ColumnSpec {
  return { keyspace: 'system', table: 'describe', name, type };
}

const LISTINGS = ['keyspaces', 'tables', 'types', 'functions', 'aggregates'];
const LISTING = [column('keyspace_name'), column('type'), column('name')];
const STATEMENTS = [...LISTING, column('create_statement')];
const CLUSTER = [column('cluster'), column('partitioner'), column('snitch')];
const OWNERSHIP = column('range_ownership', mapOf(NATIVE.text, listOf(NATIVE.text)));

/** Empty for DESCRIBE CLUSTER, whose columns depend on whether a keyspace is in use. */
export function describeColumns({ subject }: DescribeStatement): readonly ColumnSpec[] {
  if (subject.kind === 'cluster') return [];
  return LISTINGS.includes(subject.kind) ? LISTING : STATEMENTS;
}

export function describe(
  statement: DescribeStatement,
  context: PlanContext,
  state: SystemState,
  page: PageRequest,
): Description {
  if (statement.subject.kind === 'cluster') return describeCluster(context, state);
  const columns = describeColumns(statement);
  const elements = elementsOf(statement.subject, context);
  const start = page.state === null ? 0 : resumeAt(page.state, state);
  const end = page.size > 0 ? start + page.size : elements.length;
  const rows = elements.slice(start, end).map((element) => {
    const texts = [quoteIdentifier(element.keyspace), element.type, quoteIdentifier(element.name)];
    if (columns === STATEMENTS) texts.push(element.statement(statement.withInternals));
    return texts.map((text) => encodeText(text));
  });
  return { columns, rows, pagingState: end < elements.length ? encodeText(`${state.schemaVersion} ${end}`) : null };
}

function resumeAt(pagingState: Uint8Array, state: SystemState): number {
  const parts = /^(\S+) (\d{1,9})$/.exec(decodeText(pagingState));
  if (parts === null) throw new CqlError('protocol_error', 'This paging state did not come from DESCRIBE');
  if (parts[1] !== state.schemaVersion) throw invalid('The schema changed between two pages; run DESCRIBE again');
  return Number(parts[2]);
}

function describeCluster(context: PlanContext, state: SystemState): Description {
  const row = [state.clusterName, 'Murmur3Partitioner', 'SimpleSnitch'].map((text) => encodeText(text));
  if (context.keyspace === null || isSystemKeyspace(context.keyspace)) {
    return { columns: CLUSTER, rows: [row], pagingState: null };
  }
  const owners = [state.local, ...state.peers].flatMap(({ address, port, tokens }) =>
    tokens.map((token) => [token, [`/${address}:${port}`]]),
  );
  const ownership = encodeValue(OWNERSHIP.type, Object.fromEntries(owners));
  return { columns: [...CLUSTER, OWNERSHIP], rows: [[...row, ownership]], pagingState: null };
}
