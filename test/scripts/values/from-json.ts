import type { CqlType, NativeKind } from '../../../cql/types/type.ts';
import { holdsAnyBytes } from './from-bytes.ts';
import * as spell from './scalars.ts';

function decimalLiteral(text: string): string {
  const [mantissa, exponent = '0'] = text.toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return spell.decimalLiteral(BigInt(whole + fraction), fraction.length - Number(exponent));
}

/** The types that the HTTP API spells differently from a script. */
const RESPELLED: Partial<Record<NativeKind, (text: string) => string>> = {
  ascii: spell.textLiteral,
  decimal: decimalLiteral,
  double: (text) => spell.doubleLiteral(Number(text)),
  float: (text) => spell.floatLiteral(Number(text)),
  inet: spell.inetLiteral,
  text: spell.textLiteral,
};

/** A JSON value whose numbers are kept as text, and whose objects keep their order. */
export type Json = null | boolean | string | Json[] | Map<string, Json>;

export function parseJson(text: string): Json {
  const tokens = text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s[\]{},:]+/g);
  const next = (): string => tokens.next().value?.[0] ?? '';
  const value = (token: string): Json => {
    if (token !== '[' && token !== '{') return /^["tfn]/.test(token) ? JSON.parse(token) : token;
    const items: Json[] = [];
    for (let item = next(); item !== ']' && item !== '}'; item = next()) items.push(value(item));
    if (token === '[') return items;
    return new Map(items.flatMap((item, index) => (index % 2 === 0 ? [[item as string, items[index + 1]]] : [])));
  };
  JSON.parse(text);
  return value(next());
}

/** Spells a value of the HTTP API as `literalFromBytes` spells its wire encoding. */
export function literalFromJson(json: Json, type: CqlType): string {
  if (json === null) return 'null';
  if (json === '' && !holdsAnyBytes(type)) return 'empty';
  const elements = (typeAt: (index: number) => CqlType): string =>
    (json as Json[]).map((element, index) => literalFromJson(element, typeAt(index))).join(', ');
  const members = json as Map<string, Json>;
  switch (type.kind) {
    case 'list':
    case 'vector':
      return `[${elements(() => type.element)}]`;
    case 'set':
      return `{${elements(() => type.element)}}`;
    case 'tuple':
      return `(${elements((index) => type.elements[index])})`;
    case 'map': {
      const nested = Object.keys(type.key).length > 1;
      const key = (text: string): string => literalFromJson(nested ? parseJson(text) : text, type.key);
      return `{${[...members].map(([text, value]) => `${key(text)}: ${literalFromJson(value, type.value)}`).join(', ')}}`;
    }
    case 'udt': {
      const fields = type.fields.map(
        ({ name, type }) => `${name}: ${literalFromJson(members.get(name) ?? null, type)}`,
      );
      return `{${fields.join(', ')}}`;
    }
    default:
      return (RESPELLED[type.kind] ?? String)(String(json));
  }
}
