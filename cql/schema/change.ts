import { invalid } from '../errors.ts';
import type { Environment, PlanContext } from '../plan/plan.ts';
import type { SchemaStatement } from '../syntax/ast.ts';
import { refuseSystemChange } from '../system/keyspaces.ts';
import { DEFAULT_DATACENTER } from '../system/state.ts';
import { alterTable } from './ddl/alter-table.ts';
import { type Edit, missing, removeTable, tableEvent } from './ddl/edit.ts';
import { createIndex, dropIndex } from './ddl/indexes.ts';
import { alterKeyspace, createKeyspace, keyspaceEvent } from './ddl/keyspaces.ts';
import { createTable, dropTable, truncate } from './ddl/tables.ts';
import { alterType, createType, dropType, typeEvent } from './ddl/types.ts';
import { alterView, createView } from './ddl/views.ts';
import { findKeyspace, findTable, indexNamed, keyspaceNameOf, tableNamed, typeNamed } from './lookup.ts';
import type { Keyspace, SchemaEvent } from './model.ts';
import { checkPlainName, MAX_KEYSPACE_NAME_LENGTH } from './names.ts';

export interface SchemaChange {
  readonly keyspaceName: string;
  readonly outcome: 'unchanged' | 'changed' | 'dropped';
  /** The new keyspace, if the outcome is `changed`. */
  readonly keyspace: Keyspace | null;
  /** The first is the statement's result; with none, the result is void. */
  readonly events: readonly SchemaEvent[];
  readonly warnings: readonly string[];
}

/** The one keyspace that a statement changes. */
export function schemaChangeKeyspace(statement: SchemaStatement, current: string | null): string {
  if ('keyspace' in statement) return statement.keyspace;
  return keyspaceNameOf((statement.kind === 'create_index' ? statement.table : statement.name).keyspace, current);
}

export function checkKeyspaceName(name: string, creating: boolean): void {
  refuseSystemChange(name, creating);
  checkPlainName(name, 'a keyspace', MAX_KEYSPACE_NAME_LENGTH, 'invalid_query');
}

/** Pure: it is for the caller to store the outcome. `datacenter` is where a bare replication factor applies. */
export function planSchemaChange(
  statement: SchemaStatement,
  context: PlanContext,
  environment: Environment,
  datacenter = DEFAULT_DATACENTER,
): SchemaChange {
  const keyspaceName = schemaChangeKeyspace(statement, context.keyspace);
  checkKeyspaceName(keyspaceName, statement.kind === 'create_keyspace');
  const unchanged: SchemaChange = { keyspaceName, outcome: 'unchanged', keyspace: null, events: [], warnings: [] };
  const before = context.schema.keyspace(keyspaceName);
  if (before === undefined && 'ifExists' in statement && statement.ifExists) return unchanged;

  let edit: Edit;
  if (statement.kind === 'create_keyspace') edit = createKeyspace(statement, before, datacenter);
  else {
    const keyspace = findKeyspace(keyspaceName, context);
    if (statement.kind === 'drop_keyspace') {
      return { ...unchanged, outcome: 'dropped', events: [keyspaceEvent('DROPPED', keyspaceName)] };
    }
    if (statement.kind === 'alter_keyspace') edit = alterKeyspace(statement.properties, keyspace, datacenter);
    else edit = editObjects(statement, keyspace, context, environment);
  }
  if (edit === null) return unchanged;
  const { keyspace, event, warnings = [] } = edit;
  const events = event === null ? [] : [event, ...consequences(event, before ?? keyspace, keyspace)];
  return {
    keyspaceName,
    outcome: 'changed',
    keyspace: { ...keyspace, version: keyspace.version + 1 },
    events,
    warnings,
  };
}

function editObjects(
  statement: Exclude<SchemaStatement, { keyspace: string }>,
  keyspace: Keyspace,
  context: PlanContext,
  environment: Environment,
): Edit {
  if (statement.kind === 'create_index') return createIndex(statement, findTable(statement.table, context), keyspace);
  const { name } = statement.name;
  const absent = (what: string): null =>
    missing(what, keyspace.name, name, 'ifExists' in statement && statement.ifExists);
  const table = tableNamed(keyspace, name);
  const type = typeNamed(keyspace, name);
  switch (statement.kind) {
    case 'create_table':
      return createTable(statement, keyspace, environment);
    case 'alter_table':
      return table ? alterTable(statement.change, table, keyspace, environment) : absent('Table');
    case 'drop_table':
      return table ? dropTable(table, keyspace) : absent('Table');
    case 'truncate':
      return table ? truncate(table, keyspace) : absent('Table');
    case 'create_type':
      return createType(statement, keyspace);
    case 'alter_type':
      return type ? alterType(statement.change, type, keyspace) : absent('Type');
    case 'drop_type':
      return type ? dropType(type, keyspace) : absent('Type');
    case 'drop_index': {
      const index = indexNamed(keyspace, name);
      return index ? dropIndex(index, keyspace) : absent('Index');
    }
    case 'create_view':
      if ((statement.baseTable.keyspace ?? keyspace.name) !== keyspace.name) {
        throw invalid('A materialized view and its base table must be in the same keyspace');
      }
      return createView(statement, keyspace, environment);
    case 'alter_view':
      return table?.view ? alterView(statement.properties, table, keyspace) : absent('Materialized view');
    case 'drop_view':
      return table?.view ? removeTable(keyspace, table) : absent('Materialized view');
  }
}

/** Events for the types, tables and views that changed along with the statement's subject. */
function consequences(subject: SchemaEvent, before: Keyspace, after: Keyspace): SchemaEvent[] {
  if (subject.change !== 'UPDATED') return [];
  return [
    ...after.types.filter((type, index) => type !== before.types[index]).map((type) => typeEvent('UPDATED', type)),
    ...after.tables
      .filter((table, index) => table !== before.tables[index])
      .map((table) => tableEvent('UPDATED', table)),
  ].filter(({ target, name }) => target !== subject.target || name !== subject.name);
}
