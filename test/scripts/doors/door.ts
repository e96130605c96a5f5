import type { CqlType } from '../../../cql/types/type.ts';
import { CELL_SEPARATOR, type Step } from '../script.ts';
import { resultTypeName } from '../values/type-names.ts';

export interface Request {
  readonly cql: string;
  readonly keyspace: string | null;
  /** 0 is no paging. */
  readonly pageSize: number;
  readonly prepare: boolean;
}

export interface Column {
  readonly name: string;
  readonly type: CqlType;
}

/** With the rows of every page, each cell spelled as in a script. */
export type Answer =
  | { readonly kind: 'done'; readonly keyspace?: string }
  | { readonly kind: 'rows'; readonly columns: readonly Column[]; readonly rows: readonly (readonly string[])[] }
  | { readonly kind: 'error'; readonly code: string; readonly message: string };

/** A way into a database. It takes one request at a time. */
export interface Door {
  send(request: Request): Promise<Answer>;
  close(): Promise<void>;
}

export const DEFAULT_PAGE_SIZE = 5000;

export const ERROR_CODES: Record<number, string> = {
  0: 'server_error',
  10: 'protocol_error',
  256: 'bad_credentials',
  4096: 'unavailable',
  4097: 'overloaded',
  4352: 'write_timeout',
  4608: 'read_timeout',
  4864: 'read_failure',
  5120: 'function_failure',
  5376: 'write_failure',
  8192: 'syntax_error',
  8448: 'unauthorized',
  8704: 'invalid_query',
  8960: 'config_error',
  9216: 'already_exists',
  9472: 'unprepared',
};

export function outputLines(answer: Answer): string[] {
  if (answer.kind === 'done') return [];
  if (answer.kind === 'error') return [`! ${answer.code}`];
  const header = answer.columns.map(({ name, type }) => `${name} ${resultTypeName(type)}`);
  return [header, ...answer.rows].map((cells) => `> ${cells.join(CELL_SEPARATOR)}`);
}

/** One case's own keyspace, which its statements and output call `$ks`. */
export class CaseSession {
  private current: string;

  constructor(readonly keyspace: string) {
    this.current = keyspace;
  }

  async open(door: Door): Promise<void> {
    const cql = `CREATE KEYSPACE ${this.keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`;
    await mustSend(door, cql);
  }

  async run(
    door: Door,
    step: Step,
    defaults: Pick<Request, 'pageSize' | 'prepare'>,
  ): Promise<{ answer: Answer; output: string[] }> {
    const answer = await door.send({
      cql: step.cql.replaceAll('$ks', this.keyspace),
      keyspace: this.current,
      pageSize: Number(step.directives.get('page') ?? defaults.pageSize),
      prepare: step.directives.has('prepare') || defaults.prepare,
    });
    if (answer.kind === 'done' && answer.keyspace) this.current = answer.keyspace;
    return { answer, output: outputLines(answer).map((line) => line.replaceAll(this.keyspace, () => '$ks')) };
  }
}

/** Runs a statement that has no reason to fail, and gives its rows. */
export async function mustSend(door: Pick<Door, 'send'>, cql: string): Promise<readonly (readonly string[])[]> {
  const answer = await door.send({ cql, keyspace: null, pageSize: DEFAULT_PAGE_SIZE, prepare: false });
  if (answer.kind === 'error') throw new Error(`${cql}: ${answer.message}`);
  return answer.kind === 'rows' ? answer.rows : [];
}

/** The keyspace that a USE statement names. */
export function usedKeyspace(cql: string): string | undefined {
  const [, quoted, plain] = /^\s*USE\s+(?:"(.+)"|(\w+))/i.exec(cql) ?? [];
  return quoted ?? plain?.toLowerCase();
}
