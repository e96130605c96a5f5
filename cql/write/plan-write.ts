import { invalid } from '../errors.ts';
import type { PlanContext } from '../plan/plan.ts';
import { planWriteKeys } from '../restrictions/write-keys.ts';
import { findKeyspace, findTable, viewsOf } from '../schema/lookup.ts';
import type { Table } from '../schema/model.ts';
import type { DeleteStatement, UpdateStatement, WriteStatement } from '../syntax/ast.ts';
import { refuseSystemWrite } from '../system/keyspaces.ts';
import { Variables } from '../terms/variables.ts';
import { type Conditions, IF_EXISTS, planColumnConditions } from './conditions/conditions.ts';
import { planInsert } from './insert.ts';
import { OperandSlots } from './operands.ts';
import type { Operation, StatementScope } from './operations/operation.ts';
import { planAssignment, planDeletion } from './operations/plan-operation.ts';
import type { Reading, StatementBody, WritePlan, WriteTarget } from './plan.ts';
import { planTimestamp, planTtl } from './using.ts';

/** `batchMarkers` are those of the batch that the statement is written in. */
export function planWrite(ast: WriteStatement, context: PlanContext, batchMarkers: Variables | null = null): WritePlan {
  const table = findTable(ast.table, context);
  const keyspace = findKeyspace(table.keyspace, context);
  const markers = batchMarkers?.forTable(keyspace, table) ?? new Variables(keyspace, table);
  const counter = table.columns[table.columns.length - 1].type.kind === 'counter';
  const conditional = ast.kind === 'insert' ? ast.ifNotExists : ast.ifExists || ast.conditions.length > 0;
  refuseSystemWrite(table);
  checkStatement(ast, table, counter, conditional);

  const scope: StatementScope = { keyspace, table, markers, conditional, slots: new OperandSlots(markers) };
  const body = ast.kind === 'insert' ? planInsert(ast, scope) : planChange(ast, scope);
  const operations = body.operations.toSorted((a, b) => a.column.id - b.column.id);
  const reading = readingOf(operations, body.conditions);
  return {
    kind: 'write',
    timestamp: planTimestamp(ast.using, markers),
    ttl: planTtl(ast.using, markers),
    variables: markers.specs,
    partitionKeyVariables: body.keys.partitionKeyVariables,
    columns: [],
    warnings: [],
    statement: ast.kind,
    table,
    counter,
    markers,
    document: body.document,
    target: body.target,
    keys: body.keys,
    operands: scope.slots.operands,
    writtenOperands: body.writtenOperands,
    regularOperations: operations.filter(({ column }) => column.kind === 'regular'),
    staticOperations: operations.filter(({ column }) => column.kind === 'static'),
    conditions: body.conditions,
    reading,
    refusable: !counter && (reading !== null || viewsOf(keyspace, table).length > 0),
  };
}

function checkStatement(ast: WriteStatement, table: Table, counter: boolean, conditional: boolean): void {
  if (table.view) {
    throw invalid(`${table.name} is a materialized view. Write to its base table, ${table.view.baseTable}.`);
  }
  if (conditional && ast.using.timestamp) {
    throw invalid('A statement with an IF is stamped by the server. Remove USING TIMESTAMP.');
  }
  if (!counter) return;
  if (ast.kind === 'insert') throw invalid(`${table.name} holds counters. Use UPDATE with SET c = c + 1, not INSERT.`);
  if (conditional) throw invalid(`${table.name} holds counters, which cannot be written with an IF. Remove it.`);
  if (ast.using.timestamp || ast.using.ttl) {
    throw invalid(`${table.name} holds counters, which take neither a TIMESTAMP nor a TTL. Remove USING.`);
  }
}

function planChange(ast: UpdateStatement | DeleteStatement, scope: StatementScope): StatementBody {
  const operations =
    ast.kind === 'update'
      ? ast.assignments.map((assignment) => planAssignment(assignment, scope))
      : ast.targets.map((target) => planDeletion(target, scope));
  const writtenOperands = scope.slots.operands.length;
  const conditions = ast.ifExists ? IF_EXISTS : planColumnConditions(ast.conditions, scope);

  const columns = [...operations.map(({ column }) => column), ...(conditions?.columns ?? [])];
  const onlyStaticColumns = operations.length > 0 && columns.every(({ kind }) => kind === 'static');
  const statement = ast.kind === 'update' ? 'UPDATE' : 'DELETE';
  const where = planWriteKeys(scope.table, ast.where, { statement, onlyStaticColumns }, scope.markers);

  let target: WriteTarget = onlyStaticColumns ? 'static' : 'row';
  if (!onlyStaticColumns && !where.namesRows) {
    if (operations.length > 0 || conditions) {
      const form = conditions ? 'A DELETE with an IF' : 'A DELETE of columns';
      throw invalid(`${form} must name whole rows. Restrict every primary key column of ${scope.table.name} with =.`);
    }
    target = where.restrictsClustering ? 'range' : 'partition';
  }
  return { document: null, target, keys: where, operations, writtenOperands, conditions };
}

function readingOf(operations: readonly Operation[], conditions: Conditions | null): Reading | null {
  const columnsThatRead = (kind: Operation['reads']) =>
    operations.filter(({ reads }) => reads === kind).map(({ column }) => column);
  const values = [...columnsThatRead('value'), ...(conditions?.columns ?? [])];
  const lists = columnsThatRead('list');
  return conditions || values.length + lists.length > 0 ? { values, lists } : null;
}
