import { isAscii, isUtf8 } from 'node:buffer';
import { readInt32 } from '../bytes/int64.ts';
import { type CqlError, invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { comparatorOf, sortDistinct, sortEntries, valueComparatorOf } from './compare.ts';
import {
  packElements,
  packEntries,
  packFields,
  packVector,
  splitElements,
  splitEntries,
  splitFields,
  splitVector,
  vectorElementEnd,
  vectorElementStart,
} from './composite.ts';
import { typeName } from './name.ts';
import { MAX_VARINT_BYTES, tooManyDigits } from './numbers/varint.ts';
import { rangeOf } from './scalars.ts';
import { checkDuration } from './time/duration.ts';
import { fixedLength, nestedTypes } from './traits.ts';
import { type CqlType, isMultiCell, type NativeKind, type VectorType } from './type.ts';

/** Refuses bytes that are no value of its type. Returns the same array, unless a set or map in it had to be sorted. */
export type Validator = (value: Uint8Array) => Uint8Array;

/** Throws if the range is no value of its type. Returns whether its sets and maps are in order. */
type Check = (bytes: Uint8Array, start: number, end: number) => boolean;

/** Up to here a loop over ASCII beats a call into the runtime. */
const LOOP_TEXT_BYTES = 96;
/** Taken apart, an element can take thirty times the memory of its bytes. */
const MAX_ELEMENTS = 1_000_000;

export function validatorOf(type: CqlType): Validator {
  const check = checkOf(type);
  const maxBytes = isMultiCell(type) ? LIMITS.requestBytes : LIMITS.valueBytes;
  let sort: Validator | undefined;
  return (value) => {
    checkValueSize(value.length, maxBytes);
    if (check(value, 0, value.length)) return value;
    sort ??= sorterOf(type);
    return sort(value);
  };
}

export function checkValueSize(sizeBytes: number, maxBytes: number = LIMITS.valueBytes): void {
  if (sizeBytes > maxBytes) {
    throw invalid(`A value of ${sizeBytes} bytes is over the limit of ${maxBytes}: split it over several rows.`);
  }
}

function checkOf(type: CqlType): Check {
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return collectionCheck(type);
    case 'tuple':
    case 'udt':
      return fieldsCheck(type);
    case 'vector':
      return vectorCheck(type);
    default:
      return NATIVE_CHECKS[type.kind];
  }
}

function sized(kind: NativeKind, size: number, mayBeEmpty: boolean): Check {
  return (_bytes, start, end) => {
    if (end - start === size || (mayBeEmpty && start === end)) return true;
    throw invalid(`A value of type ${kind} takes ${size} bytes, not ${end - start}.`);
  };
}

function isShortAscii(bytes: Uint8Array, start: number, end: number): boolean {
  if (end - start > LOOP_TEXT_BYTES) return false;
  let bits = 0;
  for (let at = start; at < end; at++) bits |= bytes[at];
  return bits < 0x80;
}

const checkUuidSize = sized('timeuuid', 16, true);

const NATIVE_CHECKS: Record<NativeKind, Check> = {
  bigint: sized('bigint', 8, true),
  boolean: sized('boolean', 1, true),
  counter: sized('counter', 8, true),
  date: sized('date', 4, false),
  double: sized('double', 8, true),
  float: sized('float', 4, true),
  int: sized('int', 4, true),
  smallint: sized('smallint', 2, false),
  time: sized('time', 8, false),
  timestamp: sized('timestamp', 8, true),
  tinyint: sized('tinyint', 1, false),
  uuid: sized('uuid', 16, true),
  blob: () => true,
  ascii(bytes, start, end) {
    if (isShortAscii(bytes, start, end) || isAscii(rangeOf(bytes, start, end))) return true;
    throw invalid('A value of type ascii has a character above 127: use the type text for it.');
  },
  text(bytes, start, end) {
    if (isShortAscii(bytes, start, end) || isUtf8(rangeOf(bytes, start, end))) return true;
    throw invalid('A value of type text is not valid UTF-8: use the type blob for arbitrary bytes.');
  },
  timeuuid(bytes, start, end) {
    checkUuidSize(bytes, start, end);
    if (start === end || bytes[start + 6] >> 4 === 1) return true;
    throw invalid(`A timeuuid must be a version 1 UUID, not version ${bytes[start + 6] >> 4}.`);
  },
  inet(_bytes, start, end) {
    if (start === end || end - start === 4 || end - start === 16) return true;
    throw invalid(`A value of type inet takes 4 or 16 bytes, not ${end - start}.`);
  },
  varint(_bytes, start, end) {
    if (end - start > MAX_VARINT_BYTES) throw tooManyDigits();
    return true;
  },
  decimal(_bytes, start, end) {
    if (end - start > 4 + MAX_VARINT_BYTES) throw tooManyDigits();
    if (start === end || end - start > 4) return true;
    throw invalid(`A value of type decimal takes at least 5 bytes, not ${end - start}.`);
  },
  duration(bytes, start, end) {
    checkDuration(bytes, start, end);
    return true;
  },
};

function malformed(type: CqlType, fault: string): CqlError {
  return invalid(`The bytes are no value of type ${typeName(type)}: ${fault}.`);
}

/** The length of the item at `at`, which must lie within the value. Negative for null. */
function itemLength(type: CqlType, bytes: Uint8Array, at: number, end: number): number {
  const length = readInt32(bytes, at);
  if (at + 4 + Math.max(length, 0) > end) throw malformed(type, 'they end too early');
  checkValueSize(length);
  return length;
}

function collectionCheck(type: CqlType): Check {
  const nested = nestedTypes(type);
  const checks = nested.map(checkOf);
  const compare = type.kind === 'list' ? null : comparatorOf(nested[0]);
  return (bytes, start, end) => {
    const count = readInt32(bytes, start);
    if (end - start < 4 || count < 0) throw malformed(type, 'they do not start with a count');
    if (count > MAX_ELEMENTS)
      throw invalid(`A collection is sent with ${MAX_ELEMENTS} elements at most, not ${count}: use rows.`);
    let inOrder = true;
    let at = start + 4;
    for (let index = 0, keyStart = 0, keyEnd = 0; index < count; index++) {
      for (let part = 0; part < checks.length; part++) {
        const length = itemLength(type, bytes, at, end);
        if (length < 0) throw invalid('A collection cannot hold null: leave the element out.');
        const itemStart = at + 4;
        at = itemStart + length;
        inOrder = checks[part](bytes, itemStart, at) && inOrder;
        if (part > 0 || compare === null) continue;
        inOrder &&= index === 0 || compare(bytes, keyStart, keyEnd, bytes, itemStart, at) < 0;
        keyStart = itemStart;
        keyEnd = at;
      }
    }
    if (at !== end) throw malformed(type, 'more follow the last element');
    return inOrder;
  };
}

function fieldsCheck(type: CqlType): Check {
  const checks = nestedTypes(type).map(checkOf);
  return (bytes, start, end) => {
    let inOrder = true;
    for (let at = start, index = 0; at < end; index++) {
      if (index === checks.length) throw malformed(type, `they hold more than its ${checks.length} fields`);
      const length = itemLength(type, bytes, at, end);
      at += 4;
      if (length < 0) continue;
      inOrder = checks[index](bytes, at, at + length) && inOrder;
      at += length;
    }
    return inOrder;
  };
}

function vectorCheck(type: VectorType): Check {
  const check = checkOf(type.element);
  const width = fixedLength(type.element);
  const anyBytesWillDo = width > 0 && type.element.kind !== 'timeuuid' && type.element.kind !== 'vector';
  return (bytes, start, end) => {
    if (anyBytesWillDo && end - start === width * type.dimensions) return true;
    let inOrder = true;
    let at = start;
    for (let index = 0; index < type.dimensions; index++) {
      const next = vectorElementEnd(width, bytes, at);
      if (at >= end || !(next <= end)) throw malformed(type, `they hold only ${index} elements`);
      inOrder = check(bytes, vectorElementStart(width, bytes, at), next) && inOrder;
      at = next;
    }
    if (at !== end) throw malformed(type, 'more follow the last element');
    return inOrder;
  };
}

/** Rebuilds a valid value with its sets and maps in order. */
function sorterOf(type: CqlType): Validator {
  const nested = nestedTypes(type).map(sorterOf);
  switch (type.kind) {
    case 'list':
      return (value) => packElements(splitElements(value).map(nested[0]));
    case 'set': {
      const compare = valueComparatorOf(type.element);
      return (value) => packElements(sortDistinct(splitElements(value).map(nested[0]), compare));
    }
    case 'map': {
      const compare = valueComparatorOf(type.key);
      return (value) => {
        const entries = splitEntries(value).map(([key, item]) => [nested[0](key), nested[1](item)] as const);
        return packEntries(sortEntries(entries, compare));
      };
    }
    case 'tuple':
    case 'udt':
      return (value) => packFields(splitFields(value).map((field, index) => field && nested[index](field)));
    case 'vector':
      return (value) => packVector(type, splitVector(type, value).map(nested[0]));
    default:
      return (value) => value;
  }
}
