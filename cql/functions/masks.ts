import { createHash } from 'node:crypto';
import { invalid } from '../errors.ts';
import { packElements, packFields, packVector } from '../types/composite.ts';
import { abbreviate, quoteString } from '../types/name.ts';
import { decodeInt, decodeText, encodeText } from '../types/scalars.ts';
import { parseValue } from '../types/text.ts';
import { isText, nestedTypes } from '../types/traits.ts';
import { type CqlType, NATIVE, type NativeKind, type NativeType, type Value } from '../types/type.ts';
import { checkValueSize, validatorOf } from '../types/validate.ts';
import { pure, type Template } from './function.ts';
import { argumentType, requireType } from './template.ts';

/** What `mask_default` gives. For the other native types it is 0. */
const DEFAULTS: Partial<Record<NativeKind, string>> = {
  ascii: '****',
  text: '****',
  blob: '0x',
  boolean: 'false',
  date: '1970-01-01',
  duration: '0s',
  inet: '0.0.0.0',
  uuid: '00000000-0000-0000-0000-000000000000',
  timeuuid: '13814000-1dd2-11b2-8080-808080808080',
};

/** Node's names, by Java's. */
const HASHES = new Map([
  ['MD5', 'md5'],
  ['SHA-1', 'sha1'],
  ['SHA-224', 'sha224'],
  ['SHA-256', 'sha256'],
  ['SHA-384', 'sha384'],
  ['SHA-512', 'sha512'],
  ['SHA-512/224', 'sha512-224'],
  ['SHA-512/256', 'sha512-256'],
  ['SHA3-224', 'sha3-224'],
  ['SHA3-256', 'sha3-256'],
  ['SHA3-384', 'sha3-384'],
  ['SHA3-512', 'sha3-512'],
]);

function defaultOf(type: CqlType): Uint8Array {
  switch (type.kind) {
    case 'list':
    case 'set':
    case 'map':
      return packElements([]);
    case 'tuple':
    case 'udt':
      return packFields(nestedTypes(type).map(defaultOf));
    case 'vector': {
      const element = defaultOf(type.element);
      checkValueSize(type.dimensions * Math.max(element.length, 1));
      return packVector(type, Array(type.dimensions).fill(element));
    }
    default:
      return parseValue(type, DEFAULTS[type.kind] ?? '0');
  }
}

function hashNamed(algorithm: Value | undefined): string {
  const name = algorithm ? decodeText(algorithm) : 'SHA-256';
  const hash = HASHES.get(
    name
      .toUpperCase()
      .replace(/^SHA$/, 'SHA1')
      .replace(/^SHA(?=1|\d\d)/, 'SHA-'),
  );
  if (hash === undefined)
    throw invalid(`${quoteString(abbreviate(name))} is no hash: use one of ${[...HASHES.keys()].join(', ')}.`);
  return hash;
}

function paddingOf(value: Value | undefined): string {
  const padding = value ? decodeText(value) : '*';
  if (padding.length !== 1)
    throw invalid(`The padding of a mask must be one character, not ${quoteString(abbreviate(padding))}.`);
  return padding;
}

/** Hides the middle of a text, or its ends. As in Cassandra, lengths count UTF-16 units, and half a pair becomes ?. */
function partialMask(hides: 'inner' | 'outer'): Template {
  return (site) => {
    const type = requireType(
      site,
      argumentType(site, 0, NATIVE.text),
      (given): given is NativeType => isText(given),
      'text',
    );
    const validate = validatorOf(type);
    const parameters = [type, NATIVE.int, NATIVE.int, ...(site.args.length > 3 ? [NATIVE.text] : [])];
    return pure(site.name, parameters, type, ([value, leading, trailing, paddingValue]) => {
      const padding = paddingOf(paddingValue);
      if (value === null) return null;
      const text = decodeText(value);
      const from = Math.min(Math.max(leading ? decodeInt(leading) : 0, 0), text.length);
      const to = Math.min(Math.max(text.length - (trailing ? decodeInt(trailing) : 0), from), text.length);
      const masked =
        hides === 'inner'
          ? text.slice(0, from) + padding.repeat(to - from) + text.slice(to)
          : padding.repeat(from) + text.slice(from, to) + padding.repeat(text.length - to);
      return validate(encodeText(masked.replace(/\p{Surrogate}/gu, '?')));
    });
  };
}

export const MASK_TEMPLATES: Record<string, Template> = {
  mask_null(site) {
    const type = argumentType(site, 0);
    return pure(site.name, [type], type, () => null);
  },
  mask_default(site) {
    const type = argumentType(site, 0);
    const masked = defaultOf(type);
    return pure(site.name, [type], type, () => masked);
  },
  mask_replace(site) {
    const type = argumentType(site, 0, site.receiver);
    return pure(site.name, [type, type], type, (args) => args[1]);
  },
  mask_hash(site) {
    const parameters = [argumentType(site, 0), ...(site.args.length > 1 ? [NATIVE.text] : [])];
    return pure(site.name, parameters, NATIVE.blob, ([value, algorithm]) => {
      const hash = hashNamed(algorithm);
      return value && createHash(hash).update(value).digest();
    });
  },
  mask_inner: partialMask('inner'),
  mask_outer: partialMask('outer'),
};
