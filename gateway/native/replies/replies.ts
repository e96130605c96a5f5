import type { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import type { SchemaEvent } from '../../../cql/schema/model.ts';
import type { Result } from '../../coordinator/contract.ts';
import { releaseRows } from '../../coordinator/row-buffers.ts';
import { COMPRESSIONS } from '../framing/compression.ts';
import type { FrameWriter } from '../framing/frame-writer.ts';
import { EVENT_STREAM, FRAME_FLAG, OPCODE, VERSION_NAMES } from '../protocol.ts';
import type { Exchange, Reply } from '../requests/exchange.ts';
import { writePlanMetadata, writeRowsMetadata } from './metadata.ts';
import { writeShortBytes, writeString, writeStrings } from './notation.ts';

const RESULT_KIND = { void: 1, rows: 2, keyspace: 3, prepared: 4, schema: 5 } as const;

const SUPPORTED = Object.entries({
  CQL_VERSION: ['3.4.7'],
  COMPRESSION: [...COMPRESSIONS.keys()],
  PROTOCOL_VERSIONS: VERSION_NAMES,
});

/** Some drivers send a password only to an authenticator whose name they know. */
const AUTHENTICATOR = 'org.apache.cassandra.auth.PasswordAuthenticator';

export function writeReply(frames: FrameWriter, reply: Reply, exchange: Exchange, version: number): void {
  let out: ByteWriter;
  switch (reply.kind) {
    case 'rows':
      out = beginResult(frames, exchange, version, reply.warnings, reply);
      out.int(RESULT_KIND.rows);
      writeRowsMetadata(out, reply.columns, reply.pagingState, exchange, version);
      out.int(reply.rowCount);
      out.range(reply.rows.view, 0, reply.rows.length);
      releaseRows(reply.rows);
      break;
    case 'void':
      out = beginResult(frames, exchange, version, reply.warnings, reply);
      out.int(RESULT_KIND.void);
      break;
    case 'keyspace':
      out = beginResult(frames, exchange, version, reply.warnings, reply);
      out.int(RESULT_KIND.keyspace);
      writeString(out, reply.keyspace);
      break;
    case 'schema':
      out = beginResult(frames, exchange, version, reply.warnings, reply);
      out.int(RESULT_KIND.schema);
      writeSchemaChange(out, reply.event);
      break;
    case 'prepared':
      out = beginResult(frames, exchange, version, reply.prepared.plan.warnings, null);
      out.int(RESULT_KIND.prepared);
      writeShortBytes(out, reply.prepared.id);
      writePlanMetadata(out, reply.prepared.plan, version);
      break;
    case 'supported':
      out = frames.begin(exchange.stream, OPCODE.supported, 0);
      out.short(SUPPORTED.length);
      for (const [option, choices] of SUPPORTED) {
        writeString(out, option);
        writeStrings(out, choices);
      }
      break;
    case 'ready':
      out = frames.begin(exchange.stream, OPCODE.ready, 0);
      break;
    case 'authenticate':
      out = frames.begin(exchange.stream, OPCODE.authenticate, 0);
      writeString(out, AUTHENTICATOR);
      break;
    case 'authenticated':
      out = frames.begin(exchange.stream, OPCODE.authSuccess, 0);
      out.value(null);
      break;
  }
  frames.end(out);
}

export function writeSchemaEvent(frames: FrameWriter, event: SchemaEvent): void {
  const out = frames.begin(EVENT_STREAM, OPCODE.event, 0);
  writeString(out, 'SCHEMA_CHANGE');
  writeSchemaChange(out, event);
  frames.end(out);
}

/** Starts a RESULT with what may stand before its body: the trace's id, warnings, and a custom payload. */
function beginResult(
  frames: FrameWriter,
  { stream, tracer, wantsUsage }: Exchange,
  version: number,
  warnings: readonly string[],
  result: Result | null,
): ByteWriter {
  const warns = warnings.length > 0 && version >= 4;
  const reportsUsage = wantsUsage && result !== null;
  const flags =
    (tracer === null ? 0 : FRAME_FLAG.tracing) |
    (warns ? FRAME_FLAG.warnings : 0) |
    (reportsUsage ? FRAME_FLAG.customPayload : 0);
  const out = frames.begin(stream, OPCODE.result, flags);
  if (tracer !== null) out.raw(tracer.finish(result));
  if (warns) writeStrings(out, warnings);
  if (reportsUsage) writeUsage(out, result);
  return out;
}

function writeUsage(out: ByteWriter, { readUnits, writeUnits }: Result): void {
  out.short(2);
  writeString(out, 'ebbdb-read-units');
  out.value(Buffer.from(String(readUnits)));
  writeString(out, 'ebbdb-write-units');
  out.value(Buffer.from(String(writeUnits)));
}

function writeSchemaChange(out: ByteWriter, event: SchemaEvent): void {
  writeString(out, event.change);
  writeString(out, event.target);
  writeString(out, event.keyspace);
  if (event.name !== null) writeString(out, event.name);
}
