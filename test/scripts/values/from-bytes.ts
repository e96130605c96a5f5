import type { CqlType, NativeKind } from '../../../cql/types/type.ts';
import * as spell from './scalars.ts';

const FIXED_WIDTHS: Partial<Record<CqlType['kind'], number>> = {
  bigint: 8,
  boolean: 1,
  double: 8,
  float: 4,
  int: 4,
  timestamp: 8,
  timeuuid: 16,
  uuid: 16,
};

/** The width of each element of a vector of `type`, unless each comes behind its length. */
export function fixedWidth(type: CqlType): number | undefined {
  if (type.kind !== 'vector') return FIXED_WIDTHS[type.kind];
  const width = fixedWidth(type.element);
  return width && width * type.dimensions;
}

/** Reads the pieces that the native protocol's messages and values are made of. */
export class Cursor {
  private offset = 0;

  constructor(private readonly bytes: Buffer) {}

  get done(): boolean {
    return this.offset >= this.bytes.length;
  }

  take(length: number): Buffer {
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  short(): number {
    this.offset += 2;
    return this.bytes.readUInt16BE(this.offset - 2);
  }

  int(): number {
    this.offset += 4;
    return this.bytes.readInt32BE(this.offset - 4);
  }

  string(): string {
    return this.take(this.short()).toString();
  }

  value(): Buffer | null {
    const length = this.int();
    return length < 0 ? null : this.take(length);
  }

  unsignedVint(): bigint {
    const first = this.take(1)[0];
    const extraBytes = Math.clz32(~first << 24);
    let value = BigInt(first & (0xff >> extraBytes));
    for (const byte of this.take(Math.min(extraBytes, 8))) value = (value << 8n) | BigInt(byte);
    return value;
  }

  signedVint(): bigint {
    const zigzag = this.unsignedVint();
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  }
}

const integer = (bytes: Buffer): bigint => BigInt.asIntN(bytes.length * 8, BigInt(`0x${bytes.toString('hex')}`));
const integerLiteral = (bytes: Buffer): string => String(integer(bytes));
const uuidLiteral = (bytes: Buffer): string =>
  bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const SCALARS: Record<NativeKind, (bytes: Buffer) => string> = {
  ascii: (bytes) => spell.textLiteral(bytes.toString()),
  bigint: integerLiteral,
  blob: (bytes) => `0x${bytes.toString('hex')}`,
  boolean: (bytes) => String(bytes[0] !== 0),
  counter: integerLiteral,
  date: (bytes) => spell.dateLiteral(bytes.readUInt32BE() - 2 ** 31),
  decimal: (bytes) => spell.decimalLiteral(integer(bytes.subarray(4)), bytes.readInt32BE()),
  double: (bytes) => spell.doubleLiteral(bytes.readDoubleBE()),
  duration: (bytes) => {
    const cursor = new Cursor(bytes);
    return spell.durationLiteral(cursor.signedVint(), cursor.signedVint(), cursor.signedVint());
  },
  float: (bytes) => spell.floatLiteral(bytes.readFloatBE()),
  inet: (bytes) =>
    spell.inetLiteral(bytes.length === 4 ? bytes.join('.') : bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:')),
  int: integerLiteral,
  smallint: integerLiteral,
  text: (bytes) => spell.textLiteral(bytes.toString()),
  time: (bytes) => spell.timeLiteral(integer(bytes)),
  timestamp: (bytes) => spell.timestampLiteral(integer(bytes)),
  timeuuid: uuidLiteral,
  tinyint: integerLiteral,
  uuid: uuidLiteral,
  varint: integerLiteral,
};

export function holdsAnyBytes(type: CqlType): boolean {
  return type.kind === 'text' || type.kind === 'ascii' || type.kind === 'blob';
}

/** Spells a value in its wire encoding. It shares no code with the server, so that it cannot share a mistake. */
export function literalFromBytes(bytes: Buffer | null, type: CqlType): string {
  if (bytes === null) return 'null';
  if (bytes.length === 0 && !holdsAnyBytes(type)) return 'empty';
  const cursor = new Cursor(bytes);
  const next = (part: CqlType): string => literalFromBytes(cursor.done ? null : cursor.value(), part);
  const repeat = (length: number, element: () => string): string => Array.from({ length }, element).join(', ');
  switch (type.kind) {
    case 'list':
      return `[${repeat(cursor.int(), () => next(type.element))}]`;
    case 'set':
      return `{${repeat(cursor.int(), () => next(type.element))}}`;
    case 'map':
      return `{${repeat(cursor.int(), () => `${next(type.key)}: ${next(type.value)}`)}}`;
    case 'tuple':
      return `(${type.elements.map(next).join(', ')})`;
    case 'udt':
      return `{${type.fields.map((field) => `${field.name}: ${next(field.type)}`).join(', ')}}`;
    case 'vector': {
      const element = (): Buffer => cursor.take(fixedWidth(type.element) ?? Number(cursor.unsignedVint()));
      return `[${repeat(type.dimensions, () => literalFromBytes(element(), type.element))}]`;
    }
    default:
      return SCALARS[type.kind](bytes);
  }
}
