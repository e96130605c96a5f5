import { invalid } from '../errors.ts';
import { type Argument, EXACT_FIT, NO_FIT, WEAK_FIT } from '../functions/function.ts';
import type { Constant, ConstantForm } from '../syntax/ast.ts';
import { packFields } from '../types/composite.ts';
import { typeName } from '../types/name.ts';
import { compareDecimals, parseDecimal } from '../types/numbers/decimal.ts';
import { parseValue } from '../types/text.ts';
import { isNative, NUMERIC_KINDS } from '../types/traits.ts';
import { type CqlType, NATIVE, type NativeKind } from '../types/type.ts';

/** The types that each form of constant can be read as. */
const RECEIVERS: Record<ConstantForm, readonly CqlType['kind'][]> = {
  string: ['ascii', 'text', 'inet', 'date', 'time', 'timestamp', 'tuple'],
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

/** The value of a constant that `canReadConstant` allows. */
export function parseConstant(type: CqlType, text: string): Uint8Array {
  if (isNative(type)) return parseValue(type, text);
  if (type.kind !== 'tuple') throw invalid(`A value of type ${typeName(type)} cannot be written inside a string.`);
  // The old form of a tuple, '1:a', where @ is null and a backslash escapes either sign.
  const fields = text === '' ? [] : text.split(/(?<!\\):/, type.elements.length + 1);
  if (fields.length > type.elements.length) throw invalid(`${typeName(type)} has only ${type.elements.length} fields.`);
  return packFields(
    fields.map((field, index) => {
      const element = type.elements[index];
      const plain = field.replace(/\\([:@])/g, '$1');
      return field === '@' ? null : parseConstant(element, element.kind === 'blob' ? `0x${plain}` : plain);
    }),
  );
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
