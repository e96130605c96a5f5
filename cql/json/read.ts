import { type CqlError, invalid } from '../errors.ts';
import { packerOf } from '../types/assemble.ts';
import { abbreviate, quoteIdentifier, typeName } from '../types/name.ts';
import { parseValue } from '../types/text.ts';
import { isNative, isNumeric, isText, nestedTypes } from '../types/traits.ts';
import type { CqlType, NativeType, UserType, Value } from '../types/type.ts';
import { checkValueSize } from '../types/validate.ts';
import { type Dialect, nameOfJsonKey } from './dialect.ts';
import { type Json, JsonNumber, parseJson } from './parse.ts';

/** Gives a valid value, with its sets and maps in order. */
export type JsonReader = (json: Json) => Value;

export function jsonReaderOf(type: CqlType, dialect: Dialect): JsonReader {
  if (isNative(type)) return nativeReader(type, dialect);
  const pack = packerOf(type);
  const readParts = partsReader(type, dialect);
  // A string holds the JSON of the value: there is no other way to write the key of a map.
  return (json) => (json === null ? null : pack(readParts(typeof json === 'string' ? parseJson(json) : json)));
}

function nativeReader(type: NativeType, dialect: Dialect): JsonReader {
  const takesNumbers = isNumeric(type) || type.kind === 'timestamp';
  const takesEmpty = dialect === 'cassandra' || isText(type);
  const expected = takesNumbers ? 'a number or a string' : type.kind === 'boolean' ? 'true or false' : 'a string';
  return (json) => {
    if (json === null) return null;
    if (typeof json === 'boolean' && type.kind === 'boolean') return parseValue(type, String(json));
    if (json instanceof JsonNumber && takesNumbers) return parseValue(type, json.text);
    if (typeof json !== 'string') throw mismatch(type, expected, json);
    if (json === '' && (!takesEmpty || type.kind === 'blob')) {
      throw invalid(`An empty string is not a valid ${type.kind}: write null for no value.`);
    }
    const value = parseValue(type, json);
    checkValueSize(value.length);
    return value;
  };
}

function partsReader(type: CqlType, dialect: Dialect): (json: Json) => Value[] {
  const readers = nestedTypes(type).map((nested) => jsonReaderOf(nested, dialect));
  if (type.kind === 'udt') return fieldsReader(type, readers, dialect);
  if (type.kind === 'map') {
    return (json) => {
      if (!(json instanceof Map)) throw mismatch(type, 'an object', json);
      const parts: Value[] = [];
      for (const [key, value] of json) parts.push(readers[0](key), readers[1](value));
      return parts;
    };
  }
  return (json) => {
    if (!Array.isArray(json)) throw mismatch(type, 'an array', json);
    if (type.kind !== 'tuple') return json.map(readers[0]);
    if (json.length === readers.length) return json.map((element, index) => readers[index](element));
    throw invalid(`A value of type ${typeName(type)} needs ${readers.length} elements, not ${json.length}.`);
  };
}

function fieldsReader(type: UserType, readers: readonly JsonReader[], dialect: Dialect): (json: Json) => Value[] {
  const positions = new Map(type.fields.map((field, position) => [field.name, position]));
  return (json) => {
    if (!(json instanceof Map)) throw mismatch(type, 'an object', json);
    const fields = Array<Value>(readers.length).fill(null);
    for (const [key, value] of json) {
      const name = dialect === 'http' ? key : nameOfJsonKey(key);
      const position = positions.get(name);
      if (position === undefined)
        throw invalid(`Type ${quoteIdentifier(type.name)} has no field ${quoteIdentifier(abbreviate(name))}.`);
      fields[position] = readers[position](value);
    }
    return fields;
  };
}

function mismatch(type: CqlType, expected: string, json: Json): CqlError {
  return invalid(`A value of type ${typeName(type)} is ${expected} in JSON, not ${describe(json)}.`);
}

function describe(json: Json): string {
  if (json instanceof JsonNumber) return `the number ${abbreviate(json.text)}`;
  if (typeof json === 'string') return 'a string';
  if (json instanceof Map) return 'an object';
  return Array.isArray(json) ? 'an array' : String(json);
}
