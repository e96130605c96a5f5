import { invalid } from '../errors.ts';
import type { PlanContext } from '../plan/plan.ts';
import type { BatchStatement } from '../syntax/ast.ts';
import type { Variables } from '../terms/variables.ts';
import type { BatchKind, BatchPlan, WritePlan } from './plan.ts';
import { planWrite } from './plan-write.ts';
import { planTimestamp } from './using.ts';

export function planBatch(ast: BatchStatement, context: PlanContext): BatchPlan {
  let markers: Variables | null = null;
  const statements: WritePlan[] = [];
  for (const statement of ast.statements) {
    const plan = planWrite(statement, context, markers);
    markers = plan.markers;
    statements.push(plan);
  }
  checkBatch(ast.type, statements);
  checkUsing(ast, statements);
  const timestamp = markers && planTimestamp(ast.using, markers);
  const routable = statements.every(({ table }) => table === statements[0].table);
  return {
    kind: 'batch',
    variables: markers?.specs ?? [],
    partitionKeyVariables: routable ? (statements.at(-1)?.partitionKeyVariables ?? []) : [],
    columns: [],
    warnings: [],
    type: ast.type,
    markers,
    timestamp,
    statements,
  };
}

/** Whether these statements may share a batch, however it was sent. */
export function checkBatch(type: BatchKind, statements: readonly WritePlan[]): void {
  let counters = 0;
  for (const { counter } of statements) if (counter) counters++;
  if (counters < statements.length && (counters > 0 || type === 'counter')) {
    throw invalid(
      'A batch holds either counter updates or other writes, and a COUNTER batch only the former. Split it.',
    );
  }
  if (counters > 0 && type === 'logged') {
    throw invalid('Counters cannot be updated in a logged batch. Use a COUNTER batch.');
  }
  if (statements.some(isConditional) && statements.some(({ table }) => table !== statements[0].table)) {
    throw invalid('A batch with an IF must keep to one partition of one table. Split it.');
  }
}

export function isConditional(plan: WritePlan): boolean {
  return plan.conditions !== null;
}

function checkUsing({ type, using }: BatchStatement, statements: readonly WritePlan[]): void {
  if (using.ttl) throw invalid('A batch takes no TTL. Put USING TTL on each of its statements.');
  if (!using.timestamp) return;
  if (type === 'counter' || statements.some((plan) => plan.counter || isConditional(plan))) {
    throw invalid('A batch with counters or an IF is stamped by the server. Remove USING TIMESTAMP.');
  }
  if (statements.some(({ timestamp }) => timestamp !== null)) {
    throw invalid('Both the batch and one of its statements have USING TIMESTAMP. Keep only one of the two.');
  }
}
