import { type Column, ERROR_CODES } from '../../scripts/doors/door.ts';
import { type DriverType, fromDriverType } from '../../scripts/values/driver-types.ts';
import { Cursor } from '../../scripts/values/from-bytes.ts';

export type Row = (Buffer | null)[];

export type Reply =
  | { readonly kind: 'done' }
  | { readonly kind: 'error'; readonly code: string; readonly message: string }
  | { readonly kind: 'rows'; readonly columns: Column[]; readonly rows: Row[]; readonly pagingState: Buffer | null }
  | {
      readonly kind: 'prepared';
      readonly id: Buffer;
      readonly metadataId: Buffer;
      readonly variables: Column[];
      readonly partitionKeyIndexes: number[];
    };

const OPCODE = { error: 0, result: 8 };
const RESULT = { rows: 2, prepared: 4 };
const FLAG = { oneTable: 1, morePages: 2, metadataChanged: 8 };
const FRAME_HAS_WARNINGS = 8;
const TYPE = { custom: 0, list: 0x20, map: 0x21, set: 0x22, udt: 0x30, tuple: 0x31 };

function repeat<T>(length: number, item: () => T): T[] {
  return Array.from({ length }, item);
}

export function readReply(frameFlags: number, opcode: number, body: Buffer): Reply {
  const cursor = new Cursor(body);
  if (frameFlags & FRAME_HAS_WARNINGS) repeat(cursor.short(), () => cursor.string());
  if (opcode === OPCODE.error) return { kind: 'error', code: ERROR_CODES[cursor.int()], message: cursor.string() };
  const kind = opcode === OPCODE.result ? cursor.int() : 0;
  if (kind === RESULT.rows) return readRows(cursor);
  return kind === RESULT.prepared ? readPrepared(cursor) : { kind: 'done' };
}

function readRows(cursor: Cursor): Reply {
  const flags = cursor.int();
  const columnCount = cursor.int();
  const pagingState = flags & FLAG.morePages ? cursor.value() : null;
  if (flags & FLAG.metadataChanged) cursor.take(cursor.short());
  const columns = readColumns(cursor, flags, columnCount);
  return { kind: 'rows', columns, rows: repeat(cursor.int(), () => columns.map(() => cursor.value())), pagingState };
}

function readPrepared(cursor: Cursor): Reply {
  const [id, metadataId] = repeat(2, () => cursor.take(cursor.short()));
  const flags = cursor.int();
  const variableCount = cursor.int();
  const partitionKeyIndexes = repeat(cursor.int(), () => cursor.short());
  return {
    kind: 'prepared',
    id,
    metadataId,
    partitionKeyIndexes,
    variables: readColumns(cursor, flags, variableCount),
  };
}

function readColumns(cursor: Cursor, flags: number, count: number): Column[] {
  const skipTable = (): unknown => repeat(2, () => cursor.string());
  if (flags & FLAG.oneTable) skipTable();
  return repeat(count, () => {
    if (!(flags & FLAG.oneTable)) skipTable();
    return { name: cursor.string(), type: fromDriverType(readType(cursor)) };
  });
}

function readType(cursor: Cursor): DriverType {
  const code = cursor.short();
  switch (code) {
    case TYPE.custom:
      return { code, info: cursor.string() };
    case TYPE.list:
    case TYPE.set:
      return { code, info: readType(cursor) };
    case TYPE.map:
    case TYPE.tuple:
      return { code, info: repeat(code === TYPE.map ? 2 : cursor.short(), () => readType(cursor)) };
    case TYPE.udt: {
      const [keyspace, name] = repeat(2, () => cursor.string());
      const fields = repeat(cursor.short(), () => ({ name: cursor.string(), type: readType(cursor) }));
      return { code, info: { keyspace, name, fields } };
    }
    default:
      return { code };
  }
}
