import { CqlError, invalid, unknownName } from '../errors.ts';
import { fitOf, NO_FIT } from '../functions/function.ts';
import { CURRENT_TIMESTAMP } from '../functions/generators.ts';
import { resolveType } from '../schema/resolve-type.ts';
import type { Term as Ast, Constant, MapLiteral, SequenceLiteral, TypeHint, UserTypeLiteral } from '../syntax/ast.ts';
import { printTerm } from '../syntax/print.ts';
import { packerOf } from '../types/assemble.ts';
import { abbreviate, quoteIdentifier, typeName } from '../types/name.ts';
import { isCollection, sameType } from '../types/traits.ts';
import { type CqlType, isMultiCell, type Value } from '../types/type.ts';
import { validatorOf } from '../types/validate.ts';
import { termArgument } from './assignability.ts';
import { type Application, argumentReceiver, operandsOf, resolveApplication } from './calls.ts';
import { canReadConstant, parseConstant } from './constants.ts';
import { constantTerm, derivedTerm, type Receiver, type Term } from './term.ts';
import type { Variables } from './variables.ts';

/** Checks that the term can be a value of the receiver, and adds its markers to `variables`. */
export function compileTerm(ast: Ast, receiver: Receiver, variables: Variables): Term {
  switch (ast.kind) {
    case 'constant':
      return compileConstant(ast, receiver, variables);
    case 'marker':
      return variables.marker(ast, receiver);
    case 'null':
      if (receiver.type.kind === 'counter') throw mismatch(ast, receiver);
      return constantTerm(null);
    case 'hint':
      return compileHint(ast, receiver, variables);
    case 'list':
    case 'set':
      return compileElements(ast, receiver, variables);
    case 'map':
      return compileMap(ast, receiver, variables);
    case 'tuple':
      return compileTuple(ast, receiver, variables);
    case 'udt':
      return compileUserType(ast, receiver, variables);
    default:
      return compileApplication(ast, receiver, variables);
  }
}

function mismatch(ast: Ast, { name, type }: Receiver, reason = ''): CqlError {
  return invalid(
    `${abbreviate(printTerm(ast))} cannot be a value of ${abbreviate(name)}, which has type ${typeName(type)}${reason}.`,
  );
}

function compileConstant(ast: Constant, receiver: Receiver, variables: Variables): Term {
  const { name, type } = receiver;
  if (!canReadConstant(ast, type)) throw mismatch(ast, receiver);
  if (type.kind === 'timestamp' && /^now$/i.test(ast.text)) return variables.generated(CURRENT_TIMESTAMP);
  try {
    return constantTerm(parseConstant(type, ast.text));
  } catch (error) {
    throw error instanceof CqlError ? invalid(`In the value for ${abbreviate(name)}: ${error.message}`) : error;
  }
}

/** A hint only guides the choice among overloads: the value is still read as its receiver's type. */
function compileHint(ast: TypeHint<Ast>, receiver: Receiver, variables: Variables): Term {
  const type = resolveType(ast.type, variables.keyspace);
  if (termArgument(ast.operand, variables).fit(type) === NO_FIT)
    throw mismatch(ast.operand, { name: 'its type hint', type });
  if (fitOf(type, receiver.type) === NO_FIT) throw mismatch(ast, receiver);
  return compileTerm(ast.operand, receiver, variables);
}

function compileElements(ast: SequenceLiteral<Ast>, receiver: Receiver, variables: Variables): Term {
  const { name, type } = receiver;
  if (ast.kind === 'set' && type.kind === 'map' && ast.elements.length === 0) return assemble(ast, [], receiver);
  if (!('element' in type) || (type.kind === 'set') !== (ast.kind === 'set')) throw mismatch(ast, receiver);
  if (type.kind === 'vector' && type.dimensions !== ast.elements.length) {
    throw mismatch(ast, receiver, `: it has ${ast.elements.length} elements`);
  }
  const element = { name: `value(${name})`, type: type.element };
  return assemble(
    ast,
    ast.elements.map((term) => compileTerm(term, element, variables)),
    receiver,
  );
}

function compileMap(ast: MapLiteral<Ast>, receiver: Receiver, variables: Variables): Term {
  const { name, type } = receiver;
  if (type.kind !== 'map') throw mismatch(ast, receiver);
  const key = { name: `key(${name})`, type: type.key };
  const value = { name: `value(${name})`, type: type.value };
  const parts = ast.entries.flatMap((entry) => [
    compileTerm(entry.key, key, variables),
    compileTerm(entry.value, value, variables),
  ]);
  return assemble(ast, parts, receiver);
}

function compileTuple(ast: SequenceLiteral<Ast>, receiver: Receiver, variables: Variables): Term {
  const { name, type } = receiver;
  const types =
    type.kind === 'tuple' ? type.elements : type.kind === 'udt' ? type.fields.map((field) => field.type) : null;
  if (types === null && ast.elements.length === 1) return compileTerm(ast.elements[0], receiver, variables);
  if (types === null || ast.elements.length > types.length) throw mismatch(ast, receiver);
  const parts = ast.elements.map((term, index) =>
    compileTerm(term, { name: `${name}[${index}]`, type: types[index] }, variables),
  );
  return assemble(ast, parts, receiver);
}

function compileUserType(ast: UserTypeLiteral, receiver: Receiver, variables: Variables): Term {
  const { type } = receiver;
  if (type.kind !== 'udt') throw mismatch(ast, receiver);
  const positions = new Map(type.fields.map((field, position) => [field.name, position]));
  const parts = Array<Term>(type.fields.length).fill(constantTerm(null));
  for (const { name, value } of ast.fields) {
    const position = positions.get(name);
    if (position === undefined)
      throw unknownName(`Type ${quoteIdentifier(type.name)} has no field ${quoteIdentifier(abbreviate(name))}.`);
    parts[position] = compileTerm(
      value,
      { name: `${receiver.name}.${name}`, type: type.fields[position].type },
      variables,
    );
  }
  return assemble(ast, parts, receiver);
}

function assemble(ast: Ast, parts: readonly Term[], { name, type }: Receiver): Term {
  if (isCollection(type) && parts.some((part) => part.constant === undefined) && containsMarker(ast)) {
    throw invalid(
      `The collection for ${abbreviate(name)} cannot have markers inside it: bind the whole collection to one marker.`,
    );
  }
  return derivedTerm(parts, packerOf(type), () => whenPartIsUnset(name, type));
}

function whenPartIsUnset(name: string, type: CqlType): null {
  if (isMultiCell(type)) return null;
  throw invalid(
    `A part of the value for ${abbreviate(name)} is unset, but it is written as a whole: bind a value or null.`,
  );
}

function containsMarker(ast: Ast): boolean {
  switch (ast.kind) {
    case 'marker':
      return true;
    case 'constant':
    case 'null':
      return false;
    case 'list':
    case 'set':
    case 'tuple':
      return ast.elements.some(containsMarker);
    case 'map':
      return ast.entries.some(({ key, value }) => containsMarker(key) || containsMarker(value));
    case 'udt':
      return ast.fields.some(({ value }) => containsMarker(value));
    case 'hint':
      return containsMarker(ast.operand);
    default:
      return operandsOf(ast).some(containsMarker);
  }
}

function compileApplication(ast: Application<Ast>, receiver: Receiver, variables: Variables): Term {
  const operands = operandsOf(ast);
  const args = operands.map((operand) => termArgument(operand, variables));
  const applied = resolveApplication(ast, args, receiver.type, variables.table);
  if (applied.kind === 'aggregate')
    throw invalid(`${applied.name} is an aggregate: use it only among the selected columns.`);
  if (fitOf(applied.returns, receiver.type) === NO_FIT)
    throw mismatch(ast, receiver, `: it has type ${typeName(applied.returns)}`);
  if (!applied.deterministic) return variables.generated(applied);
  const parts = operands.map((operand, index) => compileTerm(operand, argumentReceiver(applied, index), variables));
  const validate = validatorOf(receiver.type);
  const call = sameType(applied.returns, receiver.type)
    ? applied.call
    : (values: readonly Value[]): Value => {
        // An empty int is no date, although every other int is.
        const result = applied.call(values);
        return result && validate(result);
      };
  return derivedTerm(parts, call, () => {
    throw invalid(`An argument of ${applied.name} is unset: bind a value or null.`);
  });
}
