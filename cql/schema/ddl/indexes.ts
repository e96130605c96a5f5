import { CqlError, invalid } from '../../errors.ts';
import type { CreateIndex, IndexTarget } from '../../syntax/ast.ts';
import { quoteIdentifier, typeName } from '../../types/name.ts';
import { containsDuration, isCollection, isText } from '../../types/traits.ts';
import { findColumn, type IndexOfTable, indexNamed, termTypes } from '../lookup.ts';
import type { Column, Index, Keyspace, Table } from '../model.ts';
import { checkPlainName, MAX_TABLE_NAME_LENGTH } from '../names.ts';
import {
  asMap,
  BOOLEAN_RULE,
  checkKnown,
  checkSettings,
  choiceRule,
  integerRule,
  type Rules,
  type Settings,
  settingsOf,
} from '../options/values.ts';
import { isCounterTable, isKey } from './columns.ts';
import { type Edit, refuseView, sameData, updateTables } from './edit.ts';

const STORAGE_ATTACHED = /^(sai|(org\.apache\.cassandra\.index\.sai\.)?StorageAttachedIndex)$/i;

const MAX_INDEXED_DIMENSIONS = 16_384;

const TEXT_RULES: Rules = { ascii: BOOLEAN_RULE, case_sensitive: BOOLEAN_RULE, normalize: BOOLEAN_RULE };
const VECTOR_RULES: Rules = {
  construction_beam_width: integerRule(1, 3200),
  maximum_node_connections: integerRule(1, 512),
  optimize_for: choiceRule('latency', 'recall'),
  similarity_function: choiceRule('cosine', 'dot_product', 'euclidean'),
};

export function createIndex(statement: CreateIndex, table: Table, keyspace: Keyspace): Edit {
  const kind = indexKind(statement);
  const given = givenOptions(statement, kind);
  const givenName = statement.indexName?.name;
  if (givenName !== undefined && indexNamed(keyspace, givenName) !== undefined) {
    if (statement.ifNotExists) return null;
    throw invalid(`Index ${quoteIdentifier(givenName)} already exists; add IF NOT EXISTS, or choose another name`);
  }
  refuseView(table, 'index its base table');
  if (isCounterTable(table)) throw invalid('A table of counters cannot have an index');
  if (statement.targets.length !== 1) throw invalid('An index covers exactly one column; create one for each');

  const column = findColumn(table, statement.targets[0].column);
  const target = checkTarget(statement.targets[0], column, table);
  const options =
    statement.using === null || kind === 'secondary' ? {} : attachedOptions(statement.using, given, column, target);
  const twin = table.indexes.find(
    (index) => index.columnId === column.id && index.target === target && index.kind === kind,
  );
  if (twin !== undefined) {
    if (statement.ifNotExists && sameData({ ...twin.options, class_name: '' }, { ...options, class_name: '' }))
      return null;
    throw invalid(
      `Index ${twin.name} already covers ${quoteIdentifier(column.name)} in this way; use it, or drop it first`,
    );
  }
  if (givenName !== undefined) checkPlainName(givenName, 'an index', MAX_TABLE_NAME_LENGTH, 'config_error');
  const name = givenName ?? freeName(table, column, keyspace);
  const index: Index = { id: keyspace.nextId, name, kind, columnId: column.id, target, options };
  return updateTables({ ...keyspace, nextId: index.id + 1 }, [{ ...table, indexes: [...table.indexes, index] }]);
}

export function dropIndex({ table, index }: IndexOfTable, keyspace: Keyspace): Edit {
  return updateTables(keyspace, [{ ...table, indexes: table.indexes.filter((other) => other !== index) }]);
}

function indexKind({ using, custom }: CreateIndex): Index['kind'] {
  if (using !== null && STORAGE_ATTACHED.test(using)) return 'storage_attached';
  if (!custom && (using === null || using.toLowerCase() === 'legacy_local_table')) return 'secondary';
  if (using?.endsWith('SASIIndex')) {
    throw invalid("SASI indexes are not supported; use a storage-attached index: CREATE INDEX ... USING 'sai'");
  }
  const problem = using === null ? 'A CUSTOM index needs a class' : `The index class '${using}' is not supported`;
  throw new CqlError('config_error', `${problem}; use a storage-attached index: CREATE INDEX ... USING 'sai'`);
}

function givenOptions({ properties }: CreateIndex, kind: Index['kind']): ReadonlyMap<string, string> {
  checkKnown(properties, ['options']);
  const value = properties.get('options');
  if (value === undefined) return new Map();
  if (kind === 'secondary') throw invalid("Only a storage-attached index takes options; add USING 'sai'");
  const options = asMap(value, 'options');
  if (options.has('target') || options.has('class_name')) {
    throw invalid("The statement itself gives 'target' and 'class_name'; leave them out of the options");
  }
  return options;
}

function checkTarget({ part }: IndexTarget, { name, type, kind }: Column, table: Table): Index['target'] {
  const column = quoteIdentifier(name);
  if (containsDuration(type)) throw invalid(`Column ${column} cannot be indexed, since durations have no order`);
  if (kind === 'partition_key' && table.partitionKeyCount === 1) {
    throw invalid(`Column ${column} is the whole partition key, and needs no index`);
  }
  if (type.kind === 'udt' && !type.frozen) throw invalid(`Column ${column} can be indexed only if its type is frozen`);
  if (!isCollection(type)) {
    if (part !== 'simple') throw invalid(`Column ${column} is not a collection; index it without ${part}()`);
  } else if (type.frozen) {
    if (part !== 'full') throw invalid(`A frozen collection is indexed as a whole; write full(${column})`);
  } else if (part === 'simple') return 'values';
  else if (part === 'full') throw invalid(`full() is for frozen collections; write values(${column})`);
  else if (part !== 'values' && type.kind !== 'map') throw invalid(`${part}() is for maps; write values(${column})`);
  return part;
}

function attachedOptions(
  className: string,
  given: ReadonlyMap<string, string>,
  column: Column,
  target: Index['target'],
): Settings {
  checkSettings(given, { ...TEXT_RULES, ...VECTOR_RULES }, 'a storage-attached index', invalid);
  const name = quoteIdentifier(column.name);
  const types = termTypes(column.type, target);
  const [type] = types;
  if (types.some(({ kind }) => kind === 'blob')) {
    throw invalid(`A storage-attached index cannot hold the blobs of ${name}; leave out USING for a secondary index`);
  }
  for (const option of given.keys()) {
    const fits = option in TEXT_RULES ? types.length === 1 && isText(type) : type.kind === 'vector';
    if (!fits) throw invalid(`Option '${option}' does not apply to ${name}, of type ${typeName(column.type)}`);
    if (option in TEXT_RULES && isKey(column)) throw invalid(`Option '${option}' does not apply to key column ${name}`);
  }
  if (type.kind === 'vector') {
    if (type.element.kind !== 'float') throw invalid(`Only vectors of float can be indexed, which ${name} is not`);
    if (type.dimensions > MAX_INDEXED_DIMENSIONS) {
      throw invalid(`An indexed vector has at most ${MAX_INDEXED_DIMENSIONS} dimensions, not ${type.dimensions}`);
    }
    if (type.dimensions === 1 && (given.get('similarity_function') ?? 'cosine').toLowerCase() === 'cosine') {
      throw invalid("Cosine says nothing about vectors of one dimension; set 'similarity_function' to 'euclidean'");
    }
  }
  return settingsOf([...given, ['class_name', className]]);
}

function freeName(table: Table, column: Column, keyspace: Keyspace): string {
  const stem = `${`${table.name}_${column.name}`.replace(/\W/g, '').slice(0, MAX_TABLE_NAME_LENGTH - 12)}_idx`;
  let name = stem;
  for (let suffix = 1; indexNamed(keyspace, name) !== undefined; suffix++) name = `${stem}_${suffix}`;
  return name;
}
