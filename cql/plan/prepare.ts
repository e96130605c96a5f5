import { createHash } from 'node:crypto';
import { describeColumns } from '../describe/describe.ts';
import { findKeyspace } from '../schema/lookup.ts';
import { planSelect, type SelectPlan } from '../select/plan.ts';
import { parse } from '../syntax/parser.ts';
import type { DescribeStatement, SchemaStatement } from '../syntax/schema-ast.ts';
import type { BatchPlan, WritePlan } from '../write/plan.ts';
import { planBatch } from '../write/plan-batch.ts';
import { planWrite } from '../write/plan-write.ts';
import type { PlanBase, PlanContext } from './plan.ts';

export type Plan = SelectPlan | WritePlan | BatchPlan | SchemaPlan | DescribePlan | UsePlan;

/** Only parsed: a change is checked when it runs, against the schema of that moment. */
export interface SchemaPlan extends PlanBase {
  readonly kind: 'schema';
  readonly statement: SchemaStatement;
  readonly keyspace: string | null;
}

export interface DescribePlan extends PlanBase {
  readonly kind: 'describe';
  readonly statement: DescribeStatement;
  readonly keyspace: string | null;
}

export interface UsePlan extends PlanBase {
  readonly kind: 'use';
  readonly keyspace: string;
}

const NOTHING_BOUND = { variables: [], partitionKeyVariables: [], columns: [], warnings: [] } as const;

export function planStatement(cql: string, context: PlanContext): Plan {
  const statement = parse(cql);
  switch (statement.kind) {
    case 'select':
      return planSelect(statement, context);
    case 'insert':
    case 'update':
    case 'delete':
      return planWrite(statement, context);
    case 'batch':
      return planBatch(statement, context);
    case 'use':
      return { ...NOTHING_BOUND, kind: 'use', keyspace: findKeyspace(statement.keyspace, context).name };
    case 'describe': {
      const columns = describeColumns(statement);
      return { ...NOTHING_BOUND, kind: 'describe', columns, statement, keyspace: context.keyspace };
    }
    default:
      return { ...NOTHING_BOUND, kind: 'schema', statement, keyspace: context.keyspace };
  }
}

/** 16 bytes that depend on nothing else, so every gateway finds the same. */
export function statementId(tenant: string, keyspace: string | null, cql: string): Uint8Array {
  const hash = createHash('sha256')
    .update(JSON.stringify([tenant, keyspace]))
    .update(cql);
  return Uint8Array.from(hash.digest().subarray(0, 16));
}
