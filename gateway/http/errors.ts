import { z } from '@hono/zod-openapi';
import { CqlError, type ErrorCode } from '../../cql/errors.ts';

/** Mistakes in the HTTP request around a statement. */
type RequestErrorCode =
  | 'invalid_json'
  | 'invalid_request'
  | 'not_found'
  | 'method_not_allowed'
  | 'payload_too_large'
  | 'unsupported_encoding';

const STATUS: Record<ErrorCode | RequestErrorCode, number> = {
  invalid_json: 400,
  invalid_request: 400,
  syntax_error: 400,
  invalid_query: 400,
  config_error: 400,
  function_failure: 400,
  unprepared: 400,
  protocol_error: 400,
  bad_credentials: 401,
  unauthorized: 403,
  not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  payload_too_large: 413,
  unsupported_encoding: 415,
  overloaded: 429,
  read_failure: 500,
  server_error: 500,
  unavailable: 503,
  write_timeout: 504,
};

const HEADERS: Partial<Record<ErrorCode | RequestErrorCode, Record<string, string>>> = {
  bad_credentials: { 'www-authenticate': 'Bearer' },
  overloaded: { 'retry-after': '1' },
  unavailable: { 'retry-after': '1' },
};

export const ErrorReply = z
  .object({
    error: z.object({
      code: z.enum(Object.keys(STATUS)),
      message: z.string(),
      position: z.object({ line: z.int(), column: z.int() }).optional(),
    }),
  })
  .openapi('Error');

export class RequestError extends Error {
  constructor(
    readonly code: RequestErrorCode,
    message: string,
    readonly headers?: Record<string, string>,
  ) {
    super(message);
  }
}

/** What the client is told. A bug goes to `onError`, and its details stay out of the reply. */
export function errorResponse(error: unknown, onError: (error: unknown) => void): Response {
  if (error instanceof RequestError) {
    const { code, message, headers } = error;
    return Response.json({ error: { code, message } }, { status: STATUS[code], headers });
  }
  if (error instanceof CqlError) {
    const { code, message, details } = error;
    const body = { error: { code, message, position: details.position } };
    return Response.json(body, { status: STATUS[code], headers: HEADERS[code] });
  }
  onError(error);
  const message = "The server failed unexpectedly. Its log has the details; the request's outcome is unknown.";
  return Response.json({ error: { code: 'server_error', message } }, { status: STATUS.server_error });
}
