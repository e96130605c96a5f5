import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import type { CqlType, NativeKind } from '../../../cql/types/type.ts';
import { writeString } from './notation.ts';

const CODE = { custom: 0x00, list: 0x20, map: 0x21, set: 0x22, udt: 0x30, tuple: 0x31 } as const;
const MARSHAL_PACKAGE = 'org.apache.cassandra.db.marshal.';

/** Each type's code, the first protocol that has the code, and the Java class that drivers know it by otherwise. */
const NATIVE_TYPES: Record<NativeKind, readonly [code: number, since: number, javaClass: string]> = {
  ascii: [0x01, 3, 'AsciiType'],
  bigint: [0x02, 3, 'LongType'],
  blob: [0x03, 3, 'BytesType'],
  boolean: [0x04, 3, 'BooleanType'],
  counter: [0x05, 3, 'CounterColumnType'],
  decimal: [0x06, 3, 'DecimalType'],
  double: [0x07, 3, 'DoubleType'],
  float: [0x08, 3, 'FloatType'],
  int: [0x09, 3, 'Int32Type'],
  timestamp: [0x0b, 3, 'TimestampType'],
  uuid: [0x0c, 3, 'UUIDType'],
  text: [0x0d, 3, 'UTF8Type'],
  varint: [0x0e, 3, 'IntegerType'],
  timeuuid: [0x0f, 3, 'TimeUUIDType'],
  inet: [0x10, 3, 'InetAddressType'],
  date: [0x11, 4, 'SimpleDateType'],
  time: [0x12, 4, 'TimeType'],
  smallint: [0x13, 4, 'ShortType'],
  tinyint: [0x14, 4, 'ByteType'],
  duration: [0x15, 5, 'DurationType'],
};

export function writeType(out: ByteWriter, type: CqlType, version: number): void {
  switch (type.kind) {
    case 'list':
    case 'set':
      out.short(CODE[type.kind]);
      writeType(out, type.element, version);
      break;
    case 'map':
      out.short(CODE.map);
      writeType(out, type.key, version);
      writeType(out, type.value, version);
      break;
    case 'tuple':
      out.short(CODE.tuple);
      out.short(type.elements.length);
      for (const element of type.elements) writeType(out, element, version);
      break;
    case 'udt':
      out.short(CODE.udt);
      writeString(out, type.keyspace);
      writeString(out, type.name);
      out.short(type.fields.length);
      for (const field of type.fields) {
        writeString(out, field.name);
        writeType(out, field.type, version);
      }
      break;
    default:
      if (type.kind !== 'vector' && version >= NATIVE_TYPES[type.kind][1]) {
        out.short(NATIVE_TYPES[type.kind][0]);
      } else {
        out.short(CODE.custom);
        writeString(out, javaName(type));
      }
  }
}

/** Only the outermost frozen type says that it is, and a tuple never does. */
function javaName(type: CqlType, withinFrozen = false): string {
  if (!withinFrozen && 'frozen' in type) return applied('FrozenType', [javaName(type, true)]);
  const inner = (nested: CqlType): string => javaName(nested, true);
  switch (type.kind) {
    case 'vector':
      return `${MARSHAL_PACKAGE}VectorType(${javaName(type.element, withinFrozen)} , ${type.dimensions})`;
    case 'list':
      return applied('ListType', [inner(type.element)]);
    case 'set':
      return applied('SetType', [inner(type.element)]);
    case 'map':
      return applied('MapType', [inner(type.key), inner(type.value)]);
    case 'tuple':
      return applied('TupleType', type.elements.map(inner));
    case 'udt': {
      const fields = type.fields.map((field) => `${hex(field.name)}:${inner(field.type)}`);
      return applied('UserType', [type.keyspace, hex(type.name), ...fields]);
    }
    default:
      return MARSHAL_PACKAGE + NATIVE_TYPES[type.kind][2];
  }
}

function applied(javaClass: string, parameters: readonly string[]): string {
  return `${MARSHAL_PACKAGE}${javaClass}(${parameters.join(',')})`;
}

function hex(name: string): string {
  return Buffer.from(name).toString('hex');
}
