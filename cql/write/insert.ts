import { invalid } from '../errors.ts';
import { parseJsonRow } from '../json/row.ts';
import { clusteringCodecOf } from '../keys/clustering.ts';
import { partitionKey } from '../keys/partition-key.ts';
import type { RowKey } from '../restrictions/write-keys.ts';
import { findColumn } from '../schema/lookup.ts';
import { type Column, clusteringOf, partitionKeyOf, type Table } from '../schema/model.ts';
import type { InsertStatement } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings, Term } from '../terms/term.ts';
import { decodeText, EMPTY } from '../types/scalars.ts';
import { NATIVE } from '../types/type.ts';
import { IF_NOT_EXISTS } from './conditions/conditions.ts';
import { evaluateOperands, type Operand, required } from './operands.ts';
import type { StatementScope } from './operations/operation.ts';
import { planReplacement } from './operations/plan-operation.ts';
import type { StatementBody, TargetKeys, WritePlan } from './plan.ts';

type Row<Kind> = Extract<InsertStatement['row'], { kind: Kind }>;

const ONLY_ROW: RowKey[] = [{ key: EMPTY, note: null }];

export function planInsert({ row, ifNotExists }: InsertStatement, scope: StatementScope): StatementBody {
  const terms = row.kind === 'json' ? documentTerms(scope.table) : listedTerms(row, scope);
  const operations = [...terms]
    .filter(([column]) => column.position < 0)
    .map(([column, term]) => planReplacement(column, term, scope));
  const onlyStaticColumns =
    operations.length > 0 && [...terms.keys()].every(({ kind }) => kind === 'partition_key' || kind === 'static');
  return {
    document: row.kind === 'json' ? planDocument(row, scope) : null,
    target: onlyStaticColumns ? 'static' : 'row',
    keys: planKeys(partitionKeyOf(scope.table), onlyStaticColumns ? [] : clusteringOf(scope.table), terms),
    operations,
    writtenOperands: scope.slots.operands.length,
    conditions: ifNotExists ? IF_NOT_EXISTS : null,
  };
}

function listedTerms({ columns, values }: Row<'values'>, { table, markers }: StatementScope): Map<Column, Term> {
  if (columns.length !== values.length) {
    throw invalid(`The INSERT names ${columns.length} columns and gives ${values.length} values. Give one for each.`);
  }
  const terms = new Map<Column, Term>();
  columns.forEach((name, index) => {
    const column = findColumn(table, name);
    if (terms.has(column)) throw invalid(`The INSERT names column ${name} twice. Name it once.`);
    terms.set(column, compileTerm(values[index], column, markers));
  });
  return terms;
}

/** A document's values come in the order of the table's columns. */
function documentTerms(table: Table): Map<Column, Term> {
  return new Map(
    table.columns.map((column, index) => [column, { constant: undefined, marker: -1, evaluate: (row) => row[index] }]),
  );
}

function planDocument({ value, defaultUnset }: Row<'json'>, { table, markers }: StatementScope): WritePlan['document'] {
  const omitted = defaultUnset ? undefined : null;
  const parse = (text: string): Bindings => {
    const given = parseJsonRow(text, table.columns);
    return table.columns.map(({ name }) => (given.has(name) ? given.get(name) : omitted));
  };
  if (value.kind === 'constant') {
    const row = parse(value.text);
    return () => row;
  }
  const term = compileTerm(value, { name: '[json]', type: NATIVE.text }, markers);
  return (bindings) => {
    const text = term.evaluate(bindings);
    if (!text) throw invalid('INSERT JSON has no document. Bind the text of a JSON object.');
    return parse(decodeText(text));
  };
}

function planKeys(partition: readonly Column[], clustering: readonly Column[], terms: Map<Column, Term>): TargetKeys {
  const operandOf = (column: Column): Operand => {
    const term = terms.get(column);
    if (!term) throw invalid(`The INSERT leaves out the primary key column ${column.name}. Give it a value.`);
    return { term, check: required(`The primary key column ${column.name}`), hasElements: false };
  };
  const partitionOperands = partition.map(operandOf);
  const clusteringOperands = clustering.map(operandOf);
  const codec = clusteringCodecOf(clustering);
  const markers = partitionOperands.map(({ term }) => term.marker);
  return {
    partitionKeyVariables: markers.includes(-1) ? [] : markers,
    partitionKeyHasIn: false,
    clusteringHasIn: false,
    partitionKeys: (bindings) => [partitionKey(evaluateOperands(partitionOperands, bindings) as Uint8Array[])],
    clusterings: (bindings) => {
      if (clusteringOperands.length === 0) return ONLY_ROW;
      const values = evaluateOperands(clusteringOperands, bindings) as Uint8Array[];
      return [{ key: codec.key(values), note: codec.note(values) }];
    },
    slices: () => [],
  };
}
