import { randomBytes } from 'node:crypto';
import { untilBuilt } from '../../scripts/doors/built.ts';
import type { Answer, Request } from '../../scripts/doors/door.ts';
import type { Statement } from '../generate/statement.ts';
import type { Connection } from '../wire/connection.ts';
import { isKnownFault } from './known-faults.ts';
import { asAnswer, type Difference, difference, type Outcome, send } from './outcome.ts';

export interface Disagreement {
  /** Up to the statement that the servers disagree on. */
  readonly statements: readonly Statement[];
  readonly difference: Difference;
  readonly expected: Outcome;
  readonly actual: Outcome;
}

export interface Subject {
  readonly connection: Connection;
  flush(keyspace: string): Promise<unknown>;
  compact(keyspace: string): Promise<unknown>;
}

export interface Observer {
  compared?(statement: Statement, outcome: Outcome): void;
  skipped?(statement: Statement, outcome: Outcome): void;
}

/** The client's time stays ahead of the real one, so that a compaction drops nothing that the client still sees. */
const CLOCK_LEAD_SECONDS = 86_400;

const LARGE_PAGE = 5000;

/** Avoided: cassandra-fails. */
const FAILURES = ['server_error', 'read_failure', 'write_failure', 'read_timeout', 'write_timeout'];

function filtering({ cql, bound, ...rest }: Statement): Statement {
  const allowed = (text: string): string => text.replace(/( ALLOW FILTERING)?$/, ' ALLOW FILTERING');
  return { ...rest, cql: allowed(cql), bound: bound && { ...bound, cql: allowed(bound.cql) } };
}

/** One keyspace, on Cassandra and on the server that must answer as it does. */
export class Pair {
  private readonly keyspace = `differential_${randomBytes(5).toString('hex')}`;
  private readonly startSeconds = Math.floor(Date.now() / 1000) + CLOCK_LEAD_SECONDS;
  /** The statements that made the keyspace's schema, or null while there is no keyspace. */
  private schema: string[] | null = null;

  constructor(
    private readonly cassandra: Connection,
    private readonly subject: Subject,
  ) {}

  /** Runs the statements from an empty keyspace on. It stops early once the servers' data may differ. */
  async run(statements: readonly Statement[], observer: Observer = {}): Promise<Disagreement[]> {
    const disagreements: Disagreement[] = [];
    for (let index = await this.reset(statements); index < statements.length; index++) {
      const statement = statements[index];
      const { kind, cql } = statement;
      if (kind === 'flush' || kind === 'compact') {
        await this.subject[kind](this.keyspace);
        continue;
      }
      if (kind === 'schema') this.schema?.push(cql);
      // Avoided: cassandra-pages-wrongly.
      const unpaged = { ...statement, pageSize: statement.pageSize && LARGE_PAGE };
      let expected = await this.send(this.cassandra, unpaged);
      if (expected.reply.kind === 'error' && FAILURES.includes(expected.reply.code)) {
        observer.skipped?.(statement, expected);
        if (kind === 'read' || expected.reply.code === 'server_error') continue;
        break;
      }
      const actual = await this.send(this.subject.connection, statement);
      if (/^CREATE (INDEX|MATERIALIZED)/.test(cql)) await this.untilBuilt();
      if (kind === 'read' && difference(expected, actual) === 'rows') expected = await this.askAgain(unpaged, actual);
      if (isKnownFault(statement, expected, actual)) {
        observer.skipped?.(statement, expected);
        if (kind === 'read') continue;
        break;
      }
      observer.compared?.(statement, expected);
      const found = difference(expected, actual);
      if (found === null) continue;
      disagreements.push({ statements: statements.slice(0, index + 1), difference: found, expected, actual });
      if (kind !== 'read' && (found === 'outcome' || found === 'rows' || found === 'columns')) break;
    }
    return disagreements;
  }

  async drop(): Promise<void> {
    if (this.schema !== null) await this.onBoth(`DROP KEYSPACE ${this.keyspace}`);
    this.schema = null;
  }

  /** Gives how many of the statements are already in effect. Keeping a schema makes a replay ten times as fast. */
  private async reset(statements: readonly Statement[]): Promise<number> {
    const { schema, keyspace } = this;
    const reusable = schema?.length && schema.length < statements.length;
    if (reusable && schema.every((cql, index) => cql === statements[index].cql)) {
      await this.onBoth(`TRUNCATE ${keyspace}.t`);
      return schema.length;
    }
    await this.drop();
    await this.onBoth(
      `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`,
    );
    this.schema = [];
    return 0;
  }

  private async send(connection: Connection, statement: Statement): Promise<Outcome> {
    const nowSeconds = this.startSeconds + (statement.elapsedSeconds ?? 0);
    const { reply, markers } = await send(connection, statement, { keyspace: this.keyspace, nowSeconds });
    if (reply.kind !== 'rows' || !statement.verdictOnly) return { reply, markers };
    return { reply: { ...reply, columns: reply.columns.slice(0, 1), rows: [reply.rows[0].slice(0, 1)] }, markers };
  }

  /** Avoided: lost-index-entries, sai-on-an-altered-type. Cassandra's indexes can disagree with its own rows. */
  private async askAgain(statement: Statement, actual: Outcome): Promise<Outcome> {
    const ask = async (cql: string): Promise<string[][]> => {
      const { reply } = await this.send(this.cassandra, { kind: 'read', cql });
      return reply.kind === 'rows' ? reply.rows.map((row) => row.map(String)) : [];
    };
    const indexes = await ask(`SELECT index_name FROM system_schema.indexes WHERE keyspace_name = '${this.keyspace}'`);
    const definitions: string[] = [];
    for (const [name] of indexes) {
      definitions.push((await ask(`DESCRIBE INDEX ${this.keyspace}.${name}`))[0][3]);
      await ask(`DROP INDEX ${this.keyspace}.${name}`);
    }
    const hasAlteredType = this.schema?.some((cql) => cql.startsWith('ALTER TYPE'));
    const filtered = hasAlteredType ? await this.send(this.cassandra, filtering(statement)) : null;
    for (const definition of definitions) await ask(definition);
    await this.untilBuilt();
    return filtered && difference(filtered, actual) === null ? filtered : this.send(this.cassandra, statement);
  }

  private async onBoth(cql: string): Promise<void> {
    for (const reply of await Promise.all([this.cassandra.query(cql), this.subject.connection.query(cql)])) {
      if (reply.kind === 'error') throw new Error(`${cql}: ${reply.message}`);
    }
  }

  private untilBuilt(): Promise<void> {
    const ask = async ({ cql }: Request): Promise<Answer> =>
      asAnswer(await this.send(this.cassandra, { kind: 'read', cql }));
    return untilBuilt({ send: ask }, this.keyspace);
  }
}
