import type { CqlError, ErrorCode } from '../../../cql/errors.ts';
import type { FrameWriter } from '../framing/frame-writer.ts';
import { OPCODE } from '../protocol.ts';
import type { Exchange } from '../requests/exchange.ts';
import { writeShortBytes, writeString, writeStrings } from './notation.ts';

const CODES: Record<ErrorCode, number> = {
  server_error: 0x0000,
  protocol_error: 0x000a,
  bad_credentials: 0x0100,
  unavailable: 0x1000,
  overloaded: 0x1001,
  write_timeout: 0x1100,
  read_failure: 0x1300,
  function_failure: 0x1400,
  syntax_error: 0x2000,
  unauthorized: 0x2100,
  invalid_query: 0x2200,
  config_error: 0x2300,
  already_exists: 0x2400,
  unprepared: 0x2500,
};

/** Protocol 3 lacks two of the codes, and gets these in their place. */
const CODES_BEFORE_4: Record<ErrorCode, number> = {
  ...CODES,
  read_failure: 0x1200,
  function_failure: CODES.invalid_query,
};

/** Bodies that count replicas describe one, the shard, which did not answer. */
export function writeError(frames: FrameWriter, error: CqlError, exchange: Exchange, version: number): void {
  const { details } = error;
  const out = frames.begin(exchange.stream, OPCODE.error, 0);
  out.int((version < 4 ? CODES_BEFORE_4 : CODES)[error.code]);
  writeString(out, error.message);
  const replicas = (first: number, second: number): void => {
    out.short(exchange.consistency);
    out.int(first);
    out.int(second);
  };
  switch (error.code) {
    case 'unavailable':
      replicas(1, 0); // Required, alive.
      break;
    case 'write_timeout':
      replicas(0, 1); // Received, required.
      // The one kind of write that no driver's default policy sends again.
      writeString(out, 'SIMPLE');
      break;
    case 'read_failure':
      replicas(0, 1);
      if (version >= 4) out.int(1); // Failures.
      if (version >= 5) out.raw(Uint8Array.of(4, 0, 0, 0, 0, 0, 0)); // At 0.0.0.0, for an unknown reason.
      out.byte(0); // No data was present.
      break;
    case 'function_failure':
      if (version < 4) break;
      writeString(out, details.keyspace ?? 'system');
      writeString(out, details.function?.name ?? '');
      writeStrings(out, details.function?.argumentTypes ?? []);
      break;
    case 'already_exists':
      writeString(out, details.keyspace ?? '');
      writeString(out, details.table ?? '');
      break;
    case 'unprepared':
      writeShortBytes(out, details.statementId ?? new Uint8Array(0));
      break;
  }
  frames.end(out);
}
