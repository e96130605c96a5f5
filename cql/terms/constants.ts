import { type Argument, EXACT_FIT, NO_FIT, WEAK_FIT } from '../functions/function.ts';
import type { Constant, ConstantForm } from '../syntax/ast.ts';
import { compareDecimals, parseDecimal } from '../types/numbers/decimal.ts';
import { NUMERIC_KINDS } from '../types/traits.ts';
import { type CqlType, NATIVE, type NativeKind } from '../types/type.ts';

/** The types that each form of constant can be read as. */
const RECEIVERS: Record<ConstantForm, readonly CqlType['kind'][]> = {
  string: ['ascii', 'text', 'inet', 'date', 'time', 'timestamp'],
  integer: [...NUMERIC_KINDS, 'date', 'time', 'timestamp', 'duration'],
  float: ['float', 'double', 'decimal'],
  boolean: ['boolean'],
  uuid: ['uuid', 'timeuuid'],
  hex: ['blob'],
  duration: ['duration'],
};

export function canReadConstant({ form }: Constant, type: CqlType): boolean {
  return RECEIVERS[form].includes(type.kind);
}

export function constantArgument(constant: Constant): Argument {
  const preferred = NATIVE[preferredKind(constant)];
  return {
    type: null,
    preferred,
    fit: (type) => (type.kind === preferred.kind ? EXACT_FIT : canReadConstant(constant, type) ? WEAK_FIT : NO_FIT),
  };
}

/** The narrowest of the usual types that holds the constant. */
function preferredKind({ form, text }: Constant): NativeKind {
  switch (form) {
    case 'string':
      return /\P{ASCII}/u.test(text) ? 'text' : 'ascii';
    case 'integer': {
      const value = Number(text);
      if (value === (value | 0)) return 'int';
      return Math.abs(value) <= 2 ** 63 && BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? 'bigint' : 'varint';
    }
    case 'float': {
      const [exact, rounded] = [parseDecimal(text), parseDecimal(String(Number(text)))];
      return exact === null || (rounded !== null && compareDecimals(exact, rounded) === 0) ? 'double' : 'decimal';
    }
    case 'uuid':
      return text[14] === '1' ? 'timeuuid' : 'uuid';
    case 'hex':
      return 'blob';
    default:
      return form;
  }
}
