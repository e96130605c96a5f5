import { CqlError } from '../../cql/errors.ts';

export const OLDEST_VERSION = 3;
export const NEWEST_VERSION = 5;
export const VERSION_NAMES = ['3/v3', '4/v4', '5/v5'];

/** Version, flags, stream (2 bytes), opcode, and the body's length (4 bytes). */
export const HEADER_BYTES = 9;
/** Set in the version byte of what a server sends. */
export const FROM_SERVER = 0x80;
export const EVENT_STREAM = -1;
export const ID_BYTES = 16;

export const FRAME_FLAG = { compressed: 0x01, tracing: 0x02, customPayload: 0x04, warnings: 0x08 } as const;

export const OPCODE = {
  error: 0x00,
  startup: 0x01,
  ready: 0x02,
  authenticate: 0x03,
  options: 0x05,
  supported: 0x06,
  query: 0x07,
  result: 0x08,
  prepare: 0x09,
  execute: 0x0a,
  register: 0x0b,
  event: 0x0c,
  batch: 0x0d,
  authResponse: 0x0f,
  authSuccess: 0x10,
} as const;

/** Indexed by their codes. */
export const CONSISTENCY_LEVELS = [
  'ANY',
  'ONE',
  'TWO',
  'THREE',
  'QUORUM',
  'ALL',
  'LOCAL_QUORUM',
  'EACH_QUORUM',
  'SERIAL',
  'LOCAL_SERIAL',
  'LOCAL_ONE',
];

export function protocolError(message: string): CqlError {
  return new CqlError('protocol_error', message);
}
