import { ByteWriter, viewOf } from '../../cql/bytes/byte-writer.ts';
import { type CqlError, invalid } from '../../cql/errors.ts';
import { type JsonWriter, jsonWriterOf } from '../../cql/json/write.ts';
import { LIMITS } from '../../cql/limits.ts';
import type { ColumnSpec } from '../../cql/plan/plan.ts';
import { typeName } from '../../cql/types/name.ts';
import type { CqlType } from '../../cql/types/type.ts';
import type { Result, RowsResult } from '../coordinator/contract.ts';
import { releaseRows } from '../coordinator/row-buffers.ts';

const USE_WARNING = 'HTTP keeps no session, so USE has no lasting effect. Send "keyspace" with each request.';
const NULL = 0x6e756c6c;
const COMMA = 0x2c;
const CLOSING_BRACE = 0x7d;

interface Field {
  /** All that stands before the value: a brace or a comma, the name and a colon. */
  readonly lead: DataView;
  readonly leadBytes: number;
  readonly write: JsonWriter;
}

/** The parts of a reply that depend only on its columns. */
interface Layout {
  readonly head: Uint8Array;
  readonly fields: readonly Field[];
}

const layouts = new WeakMap<readonly ColumnSpec[], Layout>();

/** The reply to a statement. Rows go from their wire bytes straight to JSON text. */
export function resultResponse(result: Result): Response {
  const warnings = result.kind === 'keyspace' ? [USE_WARNING] : result.warnings;
  const pagingState = result.kind === 'rows' ? result.pagingState : null;
  const pageState = pagingState === null ? 'null' : `"${Buffer.from(pagingState).toString('base64url')}"`;
  const usage = `{"readUnits":${result.readUnits},"writeUnits":${result.writeUnits}}`;
  const tail = `],"pageState":${pageState},"warnings":${JSON.stringify(warnings)},"usage":${usage}}`;
  const body = result.kind === 'rows' ? rowsBody(result, tail) : `{"columns":[],"rows":[${tail}`;
  return new Response(body, { headers: { 'content-type': 'application/json' } });
}

function rowsBody({ columns, rows, rowCount }: RowsResult, tail: string): Uint8Array {
  const { head, fields } = layoutOf(columns);
  const { bytes, view } = rows;
  const out = new ByteWriter(head.length + 2 * rows.length + 2 * tail.length);
  out.raw(head);
  let at = 0;
  for (let row = 0; row < rowCount; row++) {
    if (row > 0) out.byte(COMMA);
    for (const field of fields) {
      out.range(field.lead, 0, field.leadBytes);
      const length = view.getInt32(at);
      at += 4;
      if (length < 0) {
        out.int(NULL);
      } else {
        field.write(bytes, at, at + length, out);
        at += length;
      }
    }
    out.byte(CLOSING_BRACE);
    if (out.length > LIMITS.resultBytes) throw tooLarge();
  }
  releaseRows(rows);
  out.text(tail);
  return out.peek();
}

function tooLarge(): CqlError {
  return invalid(`The reply is over ${LIMITS.resultBytes / 2 ** 20} MiB as JSON. Ask for a smaller "pageSize".`);
}

function layoutOf(columns: readonly ColumnSpec[]): Layout {
  let layout = layouts.get(columns);
  if (layout === undefined) {
    const keys = distinctKeys(columns);
    const described = columns.map(({ name, type }, index) => ({
      name,
      type: typeName(type),
      key: keys[index] === name ? undefined : keys[index],
    }));
    const fields = columns.map(({ type }, index) => fieldOf(keys[index], type, index));
    layout = { head: Buffer.from(`{"columns":${JSON.stringify(described)},"rows":[`), fields };
    layouts.set(columns, layout);
  }
  return layout;
}

/** A row is an object, so a column whose name is taken gets its position added, or its value would be lost. */
function distinctKeys(columns: readonly ColumnSpec[]): string[] {
  const names = new Set(columns.map(({ name }) => name));
  const seen = new Set<string>();
  return columns.map(({ name }, index) => {
    let key = name;
    while (seen.has(key) || (key !== name && names.has(key))) key += `_${index + 1}`;
    seen.add(key);
    return key;
  });
}

function fieldOf(key: string, type: CqlType, index: number): Field {
  const lead = viewOf(Buffer.from(`${index === 0 ? '{' : ','}${JSON.stringify(key)}:`));
  return { lead, leadBytes: lead.byteLength, write: jsonWriterOf(type, 'http') };
}
