import { type Plan, planStatement } from '../../../cql/plan/prepare.ts';
import { planSchemaChange } from '../../../cql/schema/change.ts';
import type { Keyspace } from '../../../cql/schema/model.ts';
import { parse } from '../../../cql/syntax/parser.ts';
import type { SchemaStatement } from '../../../cql/syntax/schema-ast.ts';
import { EPOCH_MS } from '../world/process.ts';

const TABLES = [
  "CREATE KEYSPACE simulated WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
  // With no grace, compaction forgets deletions within a run.
  'CREATE TABLE rows (k int, c int, v int, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 0',
  'CREATE TABLE counters (k int PRIMARY KEY, v counter)',
  // Batches have a table of their own: as in Cassandra, conditions do not order themselves against them.
  'CREATE TABLE batched (k int PRIMARY KEY, v int, marks list<int>)',
];

/** A schema and its plans, which all simulations share. */
export class SharedSchema {
  readonly keyspace: Keyspace;
  private readonly plans = new Map<string, Plan>();

  constructor(readonly isIndexed: boolean) {
    const environment = { wallMs: () => EPOCH_MS, fillRandom: (bytes: Uint8Array) => bytes.fill(1) };
    for (const cql of isIndexed ? [...TABLES, 'CREATE INDEX ON rows (v)'] : TABLES) {
      this.keyspace = planSchemaChange(parse(cql) as SchemaStatement, this.context(), environment).keyspace as Keyspace;
    }
  }

  plan(cql: string): Plan {
    const plan = this.plans.get(cql) ?? planStatement(cql, this.context());
    this.plans.set(cql, plan);
    return plan;
  }

  private context() {
    return { keyspace: 'simulated', schema: { keyspace: () => this.keyspace, keyspaces: () => [this.keyspace] } };
  }
}

export const SCHEMAS = [new SharedSchema(false), new SharedSchema(true)];
