import { crc32 } from '@node-rs/crc32';
import { corrupt, newerFormat } from './errors.ts';

/** A kind of stored JSON document. docs/durability.md has the layout of the envelope around it. */
export interface Format {
  /** Four ASCII characters. */
  readonly magic: string;
  readonly version: number;
}

const CHECKSUM_AT = 4;
const VERSION_AT = 8;
const LENGTH_AT = 12;
const BODY_AT = 16;

/** Wraps a document, and leaves `trailingBytes` after it for the caller to fill. */
export function encodeEnvelope(format: Format, document: unknown, trailingBytes = 0): Buffer {
  const text = JSON.stringify(document);
  const end = BODY_AT + Buffer.byteLength(text);
  const bytes = Buffer.allocUnsafe(end + trailingBytes);
  bytes.write(format.magic, 0, 'latin1');
  bytes.writeUInt32BE(format.version, VERSION_AT);
  bytes.writeUInt32BE(end - BODY_AT, LENGTH_AT);
  bytes.write(text, BODY_AT);
  bytes.writeUInt32BE(crc32(bytes.subarray(VERSION_AT, end)), CHECKSUM_AT);
  return bytes;
}

export interface Opened<Document> {
  readonly document: Document;
  /** Where the envelope ends. */
  readonly end: number;
}

/** The envelope that `stored` starts with, if that is a whole one. A newer version is refused. */
export function findEnvelope<Document>(format: Format, key: string, stored: Uint8Array): Opened<Document> | undefined {
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  if (bytes.length < BODY_AT || bytes.toString('latin1', 0, CHECKSUM_AT) !== format.magic) return undefined;
  const end = BODY_AT + bytes.readUInt32BE(LENGTH_AT);
  if (end > bytes.length || crc32(bytes.subarray(VERSION_AT, end)) !== bytes.readUInt32BE(CHECKSUM_AT))
    return undefined;
  const version = bytes.readUInt32BE(VERSION_AT);
  if (version > format.version) throw newerFormat(key, version, format.version);
  return { document: JSON.parse(bytes.toString('utf8', BODY_AT, end)), end };
}

export function decodeEnvelope<Document>(format: Format, key: string, stored: Uint8Array): Document {
  const opened = findEnvelope<Document>(format, key, stored);
  if (opened?.end !== stored.length) throw corrupt(key, 'its checksum does not match');
  return opened.document;
}
