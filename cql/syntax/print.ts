import { quoteIdentifier, quoteString } from '../types/name.ts';
import type { QualifiedName, Relation, RelationSubject, Selector, TypeAst } from './ast.ts';

// CQL text that parses back to the same tree, spaced as Cassandra prints it.

export function printName({ keyspace, name }: QualifiedName): string {
  return keyspace === null ? quoteIdentifier(name) : `${quoteIdentifier(keyspace)}.${quoteIdentifier(name)}`;
}

export function printType(type: TypeAst): string {
  switch (type.kind) {
    case 'native':
      return type.name;
    case 'list':
    case 'set':
      return `${type.kind}<${printType(type.element)}>`;
    case 'map':
      return `map<${printType(type.key)}, ${printType(type.value)}>`;
    case 'tuple':
      return `tuple<${type.elements.map(printType).join(', ')}>`;
    case 'vector':
      return `vector<${printType(type.element)}, ${type.dimensions}>`;
    case 'frozen':
      return `frozen<${printType(type.inner)}>`;
    case 'udt':
      return printName(type.name);
  }
}

export function printTerm(term: Selector): string {
  switch (term.kind) {
    case 'constant':
      return term.form === 'string' ? quoteString(term.text) : term.text;
    case 'null':
      return 'NULL';
    case 'marker':
      return term.name === null ? '?' : `:${quoteIdentifier(term.name)}`;
    case 'list':
      return `[${printTerms(term.elements)}]`;
    case 'set':
      return `{${printTerms(term.elements)}}`;
    case 'tuple':
      return `(${printTerms(term.elements)})`;
    case 'map':
      return `{${term.entries.map(({ key, value }) => `${printTerm(key)}: ${printTerm(value)}`).join(', ')}}`;
    case 'udt':
      return `{${term.fields.map(({ name, value }) => `${quoteIdentifier(name)}: ${printTerm(value)}`).join(', ')}}`;
    case 'call': {
      const isToken = term.function.keyspace === null && term.function.name === 'token';
      return `${isToken ? 'token' : printName(term.function)}(${printTerms(term.arguments)})`;
    }
    case 'arithmetic':
      return `${printTerm(term.left)} ${term.operator} ${printTerm(term.right)}`;
    case 'negation': {
      const operand = printTerm(term.operand);
      return /^[-\dINP]/.test(operand) ? `- ${operand}` : `-${operand}`;
    }
    case 'hint':
      return `(${printType(term.type)})${printTerm(term.operand)}`;
    case 'cast':
      return `cast(${printTerm(term.operand)} as ${term.type})`;
    case 'column':
      return quoteIdentifier(term.name);
    case 'field':
      return `${printTerm(term.operand)}.${quoteIdentifier(term.field)}`;
    case 'element':
      return `${printTerm(term.operand)}[${printTerm(term.key)}]`;
    case 'slice':
      return `${printTerm(term.operand)}[${term.from ? printTerm(term.from) : ''}..${term.to ? printTerm(term.to) : ''}]`;
    case 'writetime':
    case 'maxwritetime':
    case 'ttl':
      return `${term.kind}(${printTerm(term.operand)})`;
    case 'count_rows':
      return 'count(*)';
  }
}

function printTerms(terms: readonly Selector[]): string {
  return terms.map(printTerm).join(', ');
}

export function printRelations(relations: readonly Relation[]): string {
  return relations.map(printRelation).join(' AND ');
}

function printRelation(relation: Relation): string {
  const subject = printSubject(relation.subject);
  const operator = relation.operator.replaceAll('_', ' ').toUpperCase();
  if (relation.operator === 'is_not_null') return `${subject} ${operator}`;
  if (relation.operator !== 'in') return `${subject} ${operator} ${printTerm(relation.value)}`;
  const { values } = relation;
  return `${subject} IN ${values.kind === 'marker' ? printTerm(values) : `(${printTerms(values.terms)})`}`;
}

function printSubject(subject: RelationSubject): string {
  if (subject.kind === 'column') return quoteIdentifier(subject.name);
  if (subject.kind === 'element') return `${quoteIdentifier(subject.name)}[${printTerm(subject.key)}]`;
  const names = `(${subject.names.map((name) => quoteIdentifier(name)).join(', ')})`;
  return subject.kind === 'token' ? `token${names}` : names;
}
