import type { z } from '@hono/zod-openapi';
import type { HonoRequest } from 'hono';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { CqlError } from '../../cql/errors.ts';
import { type Json, JsonNumber, parseJson } from '../../cql/json/parse.ts';
import { LIMITS } from '../../cql/limits.ts';
import { RequestError } from './errors.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const SHOWN_ISSUE_LENGTH = 300;

/** The body as `schema` has it. Whatever is under a key `params` stays lossless JSON, for a column's type to read. */
export async function readBody<T>(request: HonoRequest, schema: z.ZodType<T>): Promise<T> {
  return checked(schema, envelopeOf(jsonOf(await bytesOf(request))), 'The body');
}

/** `value` as `schema` has it, or an error that names the first field at fault. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, subject: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt field explains a missing one.
  const { path, message } = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const place = path.length === 0 ? subject : `The field "${path.join('.')}"`;
  const reason = message
    .replace(/^Invalid \w+: /, '')
    .replace('received undefined', 'but it is missing')
    .slice(0, SHOWN_ISSUE_LENGTH);
  throw new RequestError('invalid_request', `${place} is not valid: ${reason}. /openapi.json describes the request.`);
}

function bytesOf(request: HonoRequest): Promise<ArrayBuffer | Uint8Array> {
  const encoding = request.header('content-encoding');
  if (encoding !== undefined && encoding !== 'identity') {
    throw new RequestError('unsupported_encoding', 'Send the body uncompressed, with no Content-Encoding.');
  }
  const declaredBytes = request.header('content-length');
  if (declaredBytes === undefined) return collect(request.raw.body).catch(interrupted);
  if (Number(declaredBytes) > LIMITS.requestBytes) throw tooLarge();
  return request.raw.arrayBuffer().catch(interrupted);
}

async function collect(stream: ReadableStream<Uint8Array> | null): Promise<Uint8Array> {
  const body = new ByteWriter();
  for await (const chunk of stream?.values({ preventCancel: true }) ?? []) {
    if (body.length + chunk.length > LIMITS.requestBytes) throw tooLarge();
    body.raw(chunk);
  }
  return body.peek();
}

function interrupted(error: unknown): never {
  if (error instanceof RequestError) throw error;
  throw new RequestError('invalid_request', 'The connection ended before the body did. Send the request again.');
}

function tooLarge(): RequestError {
  const limitMib = LIMITS.requestBytes / 2 ** 20;
  return new RequestError('payload_too_large', `The body is over ${limitMib} MiB. Send it as several requests.`);
}

function jsonOf(bytes: ArrayBuffer | Uint8Array): Json {
  const text = textOf(bytes);
  if (text === '') throw new RequestError('invalid_json', 'The body is empty. Send a JSON object.');
  try {
    return parseJson(text);
  } catch (error) {
    throw error instanceof CqlError ? new RequestError('invalid_json', error.message) : error;
  }
}

function textOf(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new RequestError(
      'invalid_json',
      'The body is not valid UTF-8. Encode it as UTF-8, and blobs as "0x" and hex.',
    );
  }
}

function envelopeOf(json: Json): unknown {
  if (json instanceof JsonNumber) return Number(json.text);
  // A copy: as a slice, a statement would keep its whole request in memory for as long as its plan is cached.
  if (typeof json === 'string') return ` ${json}`.slice(1);
  if (Array.isArray(json)) return json.map(envelopeOf);
  if (!(json instanceof Map)) return json;
  const fields: [string, unknown][] = [];
  for (const [key, value] of json) fields.push([key, key === 'params' ? value : envelopeOf(value)]);
  return Object.fromEntries(fields);
}
