import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Statement } from '../generate/statement.ts';
import type { Connection } from '../wire/connection.ts';
import { type Difference, difference, type Outcome, send } from './outcome.ts';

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

/** Avoided: cassandra-fails. */
const FAILURES = ['server_error', 'read_failure', 'write_failure', 'read_timeout', 'write_timeout', 'protocol_error'];

/** Cassandra, and the server that must answer as it does. */
export class Pair {
  constructor(
    private readonly cassandra: Connection,
    private readonly subject: Subject,
  ) {}

  /** Runs the statements in a new keyspace on both. It stops early once their data may differ. */
  async run(statements: readonly Statement[], observer: Observer = {}): Promise<Disagreement[]> {
    const keyspace = `differential_${randomBytes(5).toString('hex')}`;
    const startSeconds = Math.floor(Date.now() / 1000) + CLOCK_LEAD_SECONDS;
    const disagreements: Disagreement[] = [];
    await this.onBoth(
      `CREATE KEYSPACE ${keyspace} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`,
    );
    try {
      for (const [index, statement] of statements.entries()) {
        const { kind, elapsedSeconds } = statement;
        if (kind === 'flush' || kind === 'compact') {
          await this.subject[kind](keyspace);
          continue;
        }
        const context = { keyspace, nowSeconds: startSeconds + (elapsedSeconds ?? 0) };
        const expected = await send(this.cassandra, statement, context);
        if (expected.reply.kind === 'error' && FAILURES.includes(expected.reply.code)) {
          observer.skipped?.(statement, expected);
          if (kind === 'read' || expected.reply.code === 'server_error') continue;
          break;
        }
        const actual = await send(this.subject.connection, statement, context);
        if (/^CREATE (INDEX|MATERIALIZED)/.test(statement.cql)) await this.untilBuilt(keyspace);
        observer.compared?.(statement, expected);
        const found = difference(expected, actual);
        if (found === null) continue;
        if (found === 'rows' && kind === 'read' && statement.pageSize) {
          // Avoided: cassandra-pages-wrongly.
          const unpaged = await send(this.cassandra, { ...statement, pageSize: 0 }, context);
          if (difference(unpaged, actual) === null) continue;
        }
        disagreements.push({ statements: statements.slice(0, index + 1), difference: found, expected, actual });
        if (kind !== 'read' && (found === 'outcome' || found === 'rows' || found === 'columns')) break;
      }
    } finally {
      await this.onBoth(`DROP KEYSPACE ${keyspace}`);
    }
    return disagreements;
  }

  private async onBoth(cql: string): Promise<void> {
    for (const reply of await Promise.all([this.cassandra.query(cql), this.subject.connection.query(cql)])) {
      if (reply.kind === 'error') throw new Error(`${cql}: ${reply.message}`);
    }
  }

  /** Cassandra builds indexes and views after it has acknowledged them. */
  private async untilBuilt(keyspace: string): Promise<void> {
    const count = async (table: string, column = 'keyspace_name'): Promise<number> => {
      const reply = await this.cassandra.query(`SELECT ${column} FROM ${table} WHERE ${column} = '${keyspace}'`);
      return reply.kind === 'rows' ? reply.rows.length : 0;
    };
    const wanted = (await count('system_schema.indexes')) + (await count('system_schema.views'));
    for (let attempt = 0; attempt < 500; attempt++) {
      if ((await count('system."IndexInfo"', 'table_name')) + (await count('system.built_views')) >= wanted) return;
      await sleep(20);
    }
  }
}
