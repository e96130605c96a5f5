/** What went wrong, named by the native protocol's error classes. Each door translates it once, at the edge. */
export type ErrorCode =
  | 'syntax_error'
  | 'invalid_query'
  | 'config_error'
  | 'already_exists'
  | 'function_failure'
  | 'unauthorized'
  | 'bad_credentials'
  | 'unprepared'
  | 'protocol_error'
  /** Not admitted, so a retry is safe. */
  | 'overloaded'
  /** Not admitted, so a retry is safe. */
  | 'unavailable'
  /** The write may or may not have been committed. */
  | 'write_timeout'
  | 'read_failure'
  | 'server_error';

export interface ErrorDetails {
  /** Where in the statement, counted from 1. */
  readonly position?: { readonly line: number; readonly column: number };
  /** For `already_exists` and `function_failure`. */
  readonly keyspace?: string;
  /** For `already_exists`; empty when the keyspace itself exists. */
  readonly table?: string;
  /** For `function_failure`. */
  readonly function?: { readonly name: string; readonly argumentTypes: readonly string[] };
  /** For `unprepared`. */
  readonly statementId?: Uint8Array;
  /** An unknown keyspace, table, column or type: the gateway refreshes its schema before it reports one. */
  readonly unknownName?: boolean;
  readonly cause?: unknown;
}

/** An error that the client is told about. Its message says what to change. */
export class CqlError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
    this.name = 'CqlError';
  }
}

export function invalid(message: string): CqlError {
  return new CqlError('invalid_query', message);
}

export function unknownName(message: string): CqlError {
  return new CqlError('invalid_query', message, { unknownName: true });
}
