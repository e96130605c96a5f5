import { readInt32 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { findColumn } from '../schema/lookup.ts';
import { type Column, partitionKeyOf, type Table } from '../schema/model.ts';
import type { InValues, Relation, Term as TermAst } from '../syntax/ast.ts';
import { compileTerm } from '../terms/compile.ts';
import type { Bindings, Receiver } from '../terms/term.ts';
import type { Variables } from '../terms/variables.ts';
import { splitElements, splitFields } from '../types/composite.ts';
import { typeName } from '../types/name.ts';
import { containsDuration, isCollection, listOf, tupleOf } from '../types/traits.ts';
import { type BoundValue, isMultiCell, NATIVE } from '../types/type.ts';
import { checkChoiceCount } from './combinations.ts';
import { type Member, namesOf, type Restriction, type Tuple } from './restriction.ts';

type ValueRelation = Exclude<Relation, { operator: 'is_not_null' }>;

/** The left side of a comparison, which decides how the terms on the right are read. */
interface Subject {
  readonly columns: readonly Column[];
  readonly parenthesized: boolean;
  /** What a marker for the whole right side is called, and its type. */
  readonly receiver: Receiver;
}

const TOKEN: Receiver = { name: 'partition key token', type: NATIVE.bigint };

/** Checks one relation by itself, and compiles its terms. A token's restriction has the partition key's columns. */
export function compileRelation(table: Table, relation: ValueRelation, variables: Variables): Restriction {
  const { subject, operator } = relation;
  if (operator === '!=') throw invalid('WHERE does not support !=. Use IN, or query the ranges on either side.');
  if (operator === 'like') {
    throw invalid('LIKE is not supported by any index. Use =, or a range such as >= and < on a clustering column.');
  }
  if (subject.kind === 'element')
    return compileEntry(findColumn(table, subject.name), subject.key, relation, variables);
  if (operator === 'contains' || operator === 'contains_key') {
    if (subject.kind !== 'column') throw invalid('CONTAINS applies to a single collection column.');
    return compileContains(findColumn(table, subject.name), operator === 'contains_key', relation.value, variables);
  }
  if (subject.kind === 'column') {
    return compileComparison(columnSubject(findColumn(table, subject.name), relation), relation, variables);
  }
  const columns = subject.names.map((name) => findColumn(table, name));
  if (subject.kind === 'columns') return compileComparison(tupleSubject(columns), relation, variables);
  if (operator === 'in') throw invalid('token() cannot be used with IN. Use =, or a range.');
  return compileComparison(tokenSubject(table, columns), relation, variables);
}

/** A value that a restriction compares with. */
export function required(value: BoundValue, name: string): Uint8Array {
  if (value === null) throw invalid(`Invalid null value for ${name}: a restriction needs a value.`);
  if (value === undefined) throw invalid(`Invalid unset value for ${name}: a restriction needs a value.`);
  return value;
}

function columnSubject(column: Column, { operator }: ValueRelation): Subject {
  const { name, type } = column;
  if (isMultiCell(type)) {
    throw invalid(
      type.kind === 'udt'
        ? `Column ${name} cannot be restricted, because its user type is not frozen.`
        : `Column ${name} (${typeName(type)}) is not frozen, so it cannot be compared as a whole. Use CONTAINS.`,
    );
  }
  if (operator !== '=' && operator !== 'in' && containsDuration(type)) {
    throw invalid(`Column ${name} cannot be restricted by ${operator}, because durations have no order.`);
  }
  return { columns: [column], parenthesized: false, receiver: column };
}

function tupleSubject(columns: readonly Column[]): Subject {
  columns.forEach((column, index) => {
    if (column.kind !== 'clustering') {
      throw invalid(`Only clustering columns can be compared as a tuple, and ${column.name} is not one.`);
    }
    if (column.position !== columns[0].position + index) {
      throw invalid(`The columns in (${namesOf(columns)}) must follow each other as they do in the primary key.`);
    }
  });
  const name = `(${columns.map((column) => column.name).join(',')})`;
  return { columns, parenthesized: true, receiver: { name, type: tupleOf(columns.map((column) => column.type)) } };
}

function tokenSubject(table: Table, columns: readonly Column[]): Subject {
  const key = partitionKeyOf(table);
  if (columns.length !== key.length || columns.some((column, index) => column !== key[index])) {
    throw invalid(`token() takes the whole partition key, in order: write token(${namesOf(key)}).`);
  }
  return { columns, parenthesized: false, receiver: TOKEN };
}

function compileComparison(subject: Subject, relation: ValueRelation, variables: Variables): Restriction {
  if (relation.operator === 'in') return compileIn(subject, relation.values, variables);
  const { operator, value } = relation;
  if (operator === '=') return compileEqual(subject, value, variables);
  const bound = { inclusive: operator.endsWith('='), tuple: compileTuple(subject, value, variables) };
  const [lower, upper] = operator.startsWith('>') ? [bound, null] : [null, bound];
  return { kind: 'range', columns: subject.columns, parenthesized: subject.parenthesized, lower, upper };
}

function compileEqual(subject: Subject, value: TermAst, variables: Variables): Restriction {
  const { columns, parenthesized } = subject;
  const tuple = compileTuple(subject, value, variables);
  const marker = value.kind === 'marker' ? value.index : -1;
  return { kind: 'equal', columns, parenthesized, marker, choices: (bindings) => [tuple(bindings)] };
}

function compileIn(subject: Subject, values: InValues, variables: Variables): Restriction {
  const { columns, parenthesized, receiver } = subject;
  let choices: (bindings: Bindings) => Tuple[];
  if (values.kind === 'marker') {
    const name = parenthesized ? `in${receiver.name}` : `in(${receiver.name})`;
    const list = compileTerm(values, { name, type: listOf(receiver.type, false) }, variables);
    const toTuple = (value: Uint8Array): Tuple => (parenthesized ? splitTuple(value, columns) : [value]);
    choices = (bindings) => {
      const packed = required(list.evaluate(bindings), name);
      checkChoiceCount(packed.length === 0 ? 0 : readInt32(packed, 0));
      return splitElements(packed).map(toTuple);
    };
  } else {
    if (values.terms.length === 1) return compileEqual(subject, values.terms[0], variables);
    checkChoiceCount(values.terms.length);
    const tuples = values.terms.map((term) => compileTuple(subject, term, variables));
    choices = (bindings) => tuples.map((tuple) => tuple(bindings));
  }
  return { kind: 'in', columns, parenthesized, marker: -1, choices };
}

function compileTuple(subject: Subject, value: TermAst, variables: Variables): (bindings: Bindings) => Tuple {
  const { columns, receiver } = subject;
  if (!subject.parenthesized) return compileSingle(value, receiver, variables);
  if (value.kind !== 'tuple') {
    const whole = compileTerm(value, receiver, variables);
    return (bindings) => splitTuple(required(whole.evaluate(bindings), receiver.name), columns);
  }
  if (value.elements.length !== columns.length) {
    throw invalid(`${receiver.name} takes ${columns.length} values, but ${value.elements.length} are given.`);
  }
  return compileEach(value.elements, columns, variables);
}

function compileSingle(value: TermAst, receiver: Receiver, variables: Variables): (bindings: Bindings) => Tuple {
  const term = compileTerm(value, receiver, variables);
  const name = receiver.name;
  return (bindings) => [required(term.evaluate(bindings), name)];
}

function compileEach(
  values: readonly TermAst[],
  receivers: readonly Receiver[],
  variables: Variables,
): (bindings: Bindings) => Tuple {
  const terms = values.map((value, index) => compileTerm(value, receivers[index], variables));
  return (bindings) => terms.map((term, index) => required(term.evaluate(bindings), receivers[index].name));
}

function splitTuple(value: Uint8Array, columns: readonly Column[]): Tuple {
  const fields = splitFields(value);
  return columns.map((column, index) => required(fields[index] ?? null, column.name));
}

function compileContains(column: Column, ofKeys: boolean, value: TermAst, variables: Variables): Restriction {
  const { name, type } = column;
  if (ofKeys) {
    if (type.kind !== 'map') throw invalid(`CONTAINS KEY needs a map, and ${name} is ${typeName(type)}.`);
    const tuple = compileSingle(value, { name: `key(${name})`, type: type.key }, variables);
    return memberRestriction(column, { target: 'keys', tuple });
  }
  if (!isCollection(type)) throw invalid(`CONTAINS needs a list, set or map, and ${name} is ${typeName(type)}.`);
  const receiver = { name: `value(${name})`, type: type.kind === 'map' ? type.value : type.element };
  return memberRestriction(column, { target: 'values', tuple: compileSingle(value, receiver, variables) });
}

function compileEntry(column: Column, key: TermAst, relation: ValueRelation, variables: Variables): Restriction {
  const { name, type } = column;
  if (type.kind !== 'map' || type.frozen) {
    throw invalid(`${name}[...] can be restricted only on a map that is not frozen, and ${name} is ${typeName(type)}.`);
  }
  if (relation.operator !== '=') throw invalid(`An entry of the map ${name} can be restricted only by =.`);
  const receivers = [
    { name: `key(${name})`, type: type.key },
    { name: `value(${name})`, type: type.value },
  ];
  const tuple = compileEach([key, relation.value], receivers, variables);
  return memberRestriction(column, { target: 'entries', tuple });
}

function memberRestriction(column: Column, member: Member): Restriction {
  return { kind: 'members', columns: [column], parenthesized: false, members: [member] };
}
