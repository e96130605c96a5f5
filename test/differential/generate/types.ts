import { type CqlType, NATIVE_KINDS, type NativeKind, type UserType } from '../../../cql/types/type.ts';
import type { Random } from './random.ts';

const STORABLE = NATIVE_KINDS.filter((kind) => kind !== 'counter');
const ORDERED = STORABLE.filter((kind) => kind !== 'duration');
const NUMERIC: readonly string[] = ['tinyint', 'smallint', 'int', 'bigint', 'varint', 'float', 'double', 'decimal'];

export function isNumeric(type: CqlType): boolean {
  return NUMERIC.includes(type.kind) || type.kind === 'counter';
}

export function isText(type: CqlType): boolean {
  return type.kind === 'text' || type.kind === 'ascii';
}

export function isNative(type: CqlType): boolean {
  return NATIVE_KINDS.includes(type.kind as NativeKind);
}

export function declaration(type: CqlType): string {
  const frozen = (name: string): string => ('frozen' in type && type.frozen ? `frozen<${name}>` : name);
  switch (type.kind) {
    case 'list':
    case 'set':
      return frozen(`${type.kind}<${declaration(type.element)}>`);
    case 'map':
      return frozen(`map<${declaration(type.key)}, ${declaration(type.value)}>`);
    case 'tuple':
      return `tuple<${type.elements.map(declaration).join(', ')}>`;
    case 'vector':
      return `vector<${declaration(type.element)}, ${type.dimensions}>`;
    case 'udt':
      return frozen(type.name);
    default:
      return type.kind;
  }
}

/** Makes types, and keeps the user types among them until they are declared. */
export class TypeMaker {
  private readonly undeclared: UserType[] = [];
  private userTypeCount = 0;

  constructor(private readonly random: Random) {}

  key(): CqlType {
    return this.random.chance(0.15) ? this.composite(true, true, 1) : this.native(true);
  }

  value(): CqlType {
    return this.random.chance(0.45) ? this.composite(this.random.chance(0.25), false, 1) : this.native(false);
  }

  takeDeclarations(): string[] {
    return this.undeclared.splice(0).map(({ name, fields }) => {
      return `CREATE TYPE ${name} (${fields.map((field) => `${field.name} ${declaration(field.type)}`).join(', ')})`;
    });
  }

  private native(ordered: boolean): CqlType {
    const { random } = this;
    return { kind: random.chance(0.35) ? random.pick(['int', 'text']) : random.pick(ordered ? ORDERED : STORABLE) };
  }

  private composite(frozen: boolean, ordered: boolean, depth: number): CqlType {
    const { random } = this;
    const part = (partOrdered = ordered): CqlType =>
      depth < 3 && random.chance(0.15) ? this.composite(true, partOrdered, depth + 1) : this.native(partOrdered);
    const vectorElement = (): CqlType => ({ kind: random.pick(['float', 'float', 'int', 'varint', 'smallint']) });
    return random.weighted<CqlType>([
      [3, () => ({ kind: 'list', element: part(), frozen })],
      [3, () => ({ kind: 'set', element: part(true), frozen })],
      [3, () => ({ kind: 'map', key: part(true), value: part(), frozen })],
      [1.5, () => ({ kind: 'tuple', elements: random.several(2, 3, () => part()) })],
      [0.5, () => ({ kind: 'vector', element: vectorElement(), dimensions: random.between(1, 3) })],
      [2, () => this.userType(frozen, part)],
    ]);
  }

  private userType(frozen: boolean, part: () => CqlType): UserType {
    const fields = this.random.several(1, 3, (index) => ({ name: `f${index}`, type: part() }));
    const type: UserType = { kind: 'udt', keyspace: '', name: `u${this.userTypeCount++}`, fields, frozen };
    this.undeclared.push(type);
    return type;
  }
}
