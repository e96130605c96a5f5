import type {
  ArithmeticOperator,
  Constant,
  ConstantForm,
  IntegerValue,
  QualifiedName,
  Selector,
  Term,
} from '../ast.ts';
import type { Cursor } from '../cursor.ts';
import { nativeType, type } from './types.ts';

// Terms and selectors share one grammar. With `selecting` off, no rule makes a node that is not a term.

export function term(cursor: Cursor): Term {
  return sum(cursor, false) as Term;
}

export function selector(cursor: Cursor): Selector {
  return sum(cursor, true);
}

export function integerValue(cursor: Cursor): IntegerValue {
  if (cursor.atMarker()) return cursor.marker();
  if (!cursor.at('integer')) throw cursor.expected('an integer or a bind marker');
  return { kind: 'constant', form: 'integer', text: cursor.take() };
}

export function optionalConstant(cursor: Cursor): Constant | null {
  const form = constantForm(cursor);
  if (form === null) return null;
  const special = cursor.at('NAN') ? 'NaN' : cursor.at('INFINITY') ? 'Infinity' : null;
  const text = cursor.take();
  return { kind: 'constant', form, text: special ?? text };
}

function constantForm({ token }: Cursor): ConstantForm | null {
  switch (token) {
    case 'string':
    case 'integer':
    case 'float':
    case 'uuid':
    case 'hex':
    case 'duration':
      return token;
    case 'TRUE':
    case 'FALSE':
      return 'boolean';
    case 'NAN':
    case 'INFINITY':
      return 'float';
    default:
      return null;
  }
}

/** AS could name a column, but in this place it is far likelier to begin an alias. */
export function atOperand(cursor: Cursor): boolean {
  if (cursor.isName) return !cursor.at('AS');
  const opens = cursor.at('(') || cursor.at('[') || cursor.at('{');
  return opens || cursor.atMarker() || cursor.at('NULL') || cursor.at('TOKEN') || constantForm(cursor) !== null;
}

/** Whether the cursor is at a name that calls no function. */
export function atColumn(cursor: Cursor): boolean {
  return cursor.isName && !cursor.lookAhead(continuesCall);
}

function continuesCall(cursor: Cursor): boolean {
  if (cursor.accept('.')) cursor.advance();
  return cursor.at('(');
}

function sum(cursor: Cursor, selecting: boolean): Selector {
  const depth = cursor.depth;
  cursor.descend();
  let left = product(cursor, selecting);
  // The column of `list = [1] + list` is not part of the term.
  while (cursor.at('-') || (cursor.at('+') && (selecting || !cursor.lookAhead(atColumn)))) {
    left = { kind: 'arithmetic', operator: operator(cursor), left, right: product(cursor, selecting) };
  }
  cursor.depth = depth;
  return left;
}

function product(cursor: Cursor, selecting: boolean): Selector {
  const depth = cursor.depth;
  let left = factor(cursor, selecting);
  while (cursor.at('*') || cursor.at('/') || cursor.at('%')) {
    left = { kind: 'arithmetic', operator: operator(cursor), left, right: factor(cursor, selecting) };
  }
  cursor.depth = depth;
  return left;
}

function operator(cursor: Cursor): ArithmeticOperator {
  const sign = cursor.token as ArithmeticOperator;
  cursor.descend();
  cursor.advance();
  return sign;
}

function factor(cursor: Cursor, selecting: boolean): Selector {
  if (cursor.accept('-')) {
    cursor.descend();
    return { kind: 'negation', operand: selecting ? factor(cursor, true) : operand(cursor, false) };
  }
  return selecting ? withParts(cursor, operand(cursor, true)) : operand(cursor, false);
}

/** Any fields, elements and slices that follow. */
function withParts(cursor: Cursor, whole: Selector): Selector {
  let part = whole;
  while (cursor.at('.') || cursor.at('[')) {
    cursor.descend();
    if (cursor.accept('.')) part = { kind: 'field', operand: part, field: cursor.name('a field name') };
    else part = elementOrSlice(cursor, part);
  }
  return part;
}

function elementOrSlice(cursor: Cursor, whole: Selector): Selector {
  cursor.expect('[');
  const from = cursor.at('..') ? null : term(cursor);
  if (from !== null && cursor.accept(']')) return { kind: 'element', operand: whole, key: from };
  if (!cursor.accept('..')) throw cursor.expected("']' or '..'");
  const to = from !== null && cursor.at(']') ? null : term(cursor);
  cursor.expect(']');
  return { kind: 'slice', operand: whole, from, to };
}

function operand(cursor: Cursor, selecting: boolean): Selector {
  if (cursor.isName || cursor.at('TOKEN')) return columnOrCall(cursor, selecting);
  if (cursor.atMarker()) return cursor.marker();
  const constant = optionalConstant(cursor);
  if (constant !== null) return constant;
  if (cursor.accept('NULL')) return { kind: 'null' };
  const part = selecting ? selector : term;
  if (cursor.accept('[')) return { kind: 'list', elements: cursor.optionalListThrough(']', part) };
  if (cursor.accept('{')) return braces(cursor, selecting);
  if (!cursor.at('(')) throw cursor.expected(selecting ? 'a column or an expression' : 'a value');
  if (!cursor.lookAhead(atTypeHint)) return { kind: 'tuple', elements: cursor.parenthesized(part) };
  cursor.advance();
  const hinted = type(cursor);
  cursor.expect(')');
  cursor.descend();
  return { kind: 'hint', type: hinted, operand: operand(cursor, selecting) };
}

function atTypeHint(cursor: Cursor): boolean {
  if (!cursor.isName && !cursor.at('SET')) return false;
  cursor.advance();
  if (cursor.at('<')) return true;
  if (cursor.accept('.')) cursor.advance();
  return cursor.accept(')') && atOperand(cursor);
}

function braces(cursor: Cursor, selecting: boolean): Selector {
  if (cursor.accept('}')) return { kind: 'set', elements: [] };
  if (!selecting && atColumn(cursor)) return { kind: 'udt', fields: cursor.listThrough('}', field) };
  const part = selecting ? selector : term;
  const first = part(cursor);
  if (!cursor.at(':')) {
    const elements: Selector[] = [first];
    while (cursor.acceptSeparator(',')) elements.push(part(cursor));
    cursor.expect('}');
    return { kind: 'set', elements };
  }
  const entries: { key: Selector; value: Selector }[] = [];
  for (let key = first; ; key = part(cursor)) {
    cursor.expect(':');
    entries.push({ key, value: part(cursor) });
    if (!cursor.acceptSeparator(',')) break;
  }
  cursor.expect('}');
  return { kind: 'map', entries };
}

function field(cursor: Cursor): { name: string; value: Term } {
  const name = cursor.name('a field name');
  cursor.expect(':');
  return { name, value: term(cursor) };
}

function columnOrCall(cursor: Cursor, selecting: boolean): Selector {
  const { token, start } = cursor;
  const name = cursor.take();
  if (cursor.accept('(')) {
    const special = token === 'name' ? null : specialCall(cursor, token, selecting);
    return special ?? call(cursor, { keyspace: null, name }, selecting);
  }
  if (cursor.at('.') && cursor.lookAhead(atUnqualifiedCall)) {
    cursor.advance();
    const qualified = { keyspace: name, name: cursor.take() };
    cursor.advance();
    return call(cursor, qualified, selecting);
  }
  if (token === 'TOKEN') throw cursor.expected("'('");
  if (selecting) return { kind: 'column', name };
  cursor.rewind(start);
  throw cursor.expected('a value', "; a string goes in 'single quotes'");
}

function atUnqualifiedCall(cursor: Cursor): boolean {
  if (!cursor.isName && !cursor.at('TOKEN')) return false;
  cursor.advance();
  return cursor.at('(');
}

function call(cursor: Cursor, name: QualifiedName, selecting: boolean): Selector {
  return { kind: 'call', function: name, arguments: cursor.optionalListThrough(')', selecting ? selector : term) };
}

/** The forms that look like calls but have a grammar of their own. */
function specialCall(cursor: Cursor, word: Cursor['token'], selecting: boolean): Selector | null {
  let special: Selector;
  if (word === 'CAST') {
    const cast = sum(cursor, selecting);
    cursor.expect('AS');
    special = { kind: 'cast', type: nativeType(cursor), operand: cast };
  } else if (word === 'WRITETIME' || word === 'MAXWRITETIME' || word === 'TTL') {
    if (!selecting) throw cursor.syntaxError(`${word} can only be selected; it is not a value`);
    const column = withParts(cursor, { kind: 'column', name: cursor.name('a column name') });
    special = { kind: word === 'TTL' ? 'ttl' : word === 'WRITETIME' ? 'writetime' : 'maxwritetime', operand: column };
  } else if (word === 'COUNT' && selecting && cursor.accept('*')) special = { kind: 'count_rows' };
  else return null;
  cursor.expect(')');
  return special;
}
