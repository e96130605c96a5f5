import cassandra from 'cassandra-driver';
import type { CqlType, NativeKind } from '../../../cql/types/type.ts';

/** How cassandra-driver describes a type. */
export interface DriverType {
  readonly code: number;
  readonly info?: unknown;
  readonly customTypeName?: string;
}

interface DriverEncoder {
  decode(bytes: Buffer | null, type: DriverType): unknown;
  parseFqTypeName(className: string): DriverType;
}

/** The driver exports its Encoder, but does not declare it. */
export const { Encoder } = cassandra as unknown as {
  Encoder: { new (version: number, options: object): DriverEncoder; prototype: DriverEncoder };
};

const classNames = new Encoder(4, { encoding: {} });
const codes = cassandra.types.dataTypes;

export function fromDriverType({ code, info, customTypeName }: DriverType): CqlType {
  switch (code) {
    case codes.custom: {
      if (customTypeName !== 'vector') return fromClassName(info as string);
      const [element, dimensions] = info as [DriverType, number];
      return { kind: 'vector', element: fromDriverType(element), dimensions };
    }
    case codes.list:
    case codes.set:
      return { kind: code === codes.list ? 'list' : 'set', element: fromDriverType(info as DriverType), frozen: false };
    case codes.map: {
      const [key, value] = (info as DriverType[]).map(fromDriverType);
      return { kind: 'map', key, value, frozen: false };
    }
    case codes.tuple:
      return { kind: 'tuple', elements: (info as DriverType[]).map(fromDriverType) };
    case codes.udt: {
      const type = info as { keyspace: string; name: string; fields: { name: string; type: DriverType }[] };
      const fields = type.fields.map((field) => ({ name: field.name, type: fromDriverType(field.type) }));
      return { kind: 'udt', keyspace: type.keyspace, name: type.name, fields, frozen: false };
    }
    case codes.varchar:
      return { kind: 'text' };
    default:
      return { kind: Object.entries(codes).find(([, value]) => value === code)?.[0] as NativeKind };
  }
}

function fromClassName(className: string): CqlType {
  if (className.endsWith('.DurationType')) return { kind: 'duration' };
  // Cassandra gives the results of a few functions this private name.
  if (className.endsWith('.LegacyTimeUUIDType')) return { kind: 'timeuuid' };
  if (!className.includes('.VectorType(')) throw new Error(`Unknown custom type ${className}`);
  return fromDriverType(classNames.parseFqTypeName(className));
}
