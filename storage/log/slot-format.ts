import { crc32 } from '@node-rs/crc32';
import { encodeEnvelope, type Format, findEnvelope } from '../store/envelope.ts';
import { corrupt } from '../store/errors.ts';
import type { StoredSlot } from './log-store.ts';

export const SLOT: Format = { magic: 'EBBL', version: 1 };
/** Before each record: its length and its write units, 32 bits each. */
export const RECORD_HEADER_BYTES = 8;

/** Describes a run of one shard's records that are numbered in a row and share a schema version. */
export interface SectionHeader {
  readonly shard: string;
  readonly epoch: number;
  readonly firstSeq: number;
  readonly schemaVersion: number;
  readonly clockHighWater: number;
  readonly sizeBytes: number;
  readonly checksum: number;
}

export interface SlotHeader {
  readonly log: string;
  readonly slot: number;
  readonly timeMs: number;
  /** No manifest that names this log, committed or on its way, needs a slot below this. */
  readonly floor: number;
  /** Their records follow the header, in this order. */
  readonly sections: readonly SectionHeader[];
}

export interface Section {
  readonly header: SectionHeader;
  readonly records: Uint8Array;
}

export interface Slot {
  readonly header: SlotHeader;
  /** Not checked yet, and cut short if the bytes were. */
  readonly sections: readonly Section[];
  readonly sizeBytes: number;
}

export interface LogRecord {
  readonly seq: number;
  readonly schemaVersion: number;
  readonly writeUnits: number;
  /** A view of a whole slot: copy what is to be kept for long. */
  readonly bytes: Uint8Array;
}

export function encodeSlot(header: Omit<SlotHeader, 'sections'>, sections: readonly Section[]): Uint8Array {
  const recordBytes = sections.reduce((sum, section) => sum + section.records.length, 0);
  const bytes = encodeEnvelope(SLOT, { ...header, sections: sections.map((section) => section.header) }, recordBytes);
  let offset = bytes.length - recordBytes;
  for (const { records } of sections) {
    bytes.set(records, offset);
    offset += records.length;
  }
  return bytes;
}

/** The slot of this log that `bytes` starts with, if its header is whole. */
export function findSlot(logId: string, key: string, bytes: Uint8Array): Slot | undefined {
  const opened = findEnvelope<SlotHeader>(SLOT, key, bytes);
  if (opened?.document.log !== logId) return undefined;
  let sizeBytes = opened.end;
  const sections = opened.document.sections.map((header) => {
    sizeBytes += header.sizeBytes;
    return { header, records: bytes.subarray(sizeBytes - header.sizeBytes, sizeBytes) };
  });
  return { header: opened.document, sections, sizeBytes };
}

export function decodeSlot(logId: string, { key, slot, bytes }: StoredSlot): Slot {
  const found = findSlot(logId, key, bytes);
  if (found?.header.slot !== slot) throw corrupt(key, `the header of slot ${slot} is unreadable`);
  return found;
}

export function isIntact({ header, records }: Section): boolean {
  return records.length === header.sizeBytes && crc32(records) === header.checksum;
}

/** For those who need the records of every shard. */
export function decodeIntactSlot(logId: string, stored: StoredSlot): Slot {
  const slot = decodeSlot(logId, stored);
  for (const section of slot.sections) requireIntact(stored.key, section);
  return slot;
}

function requireIntact(key: string, section: Section): void {
  if (!isIntact(section))
    throw corrupt(key, `the records of shard ${section.header.shard} do not match their checksum`);
}

export function decodeRecords(key: string, section: Section): LogRecord[] {
  const { header, records } = section;
  requireIntact(key, section);
  const view = new DataView(records.buffer, records.byteOffset, records.length);
  const decoded: LogRecord[] = [];
  for (let offset = 0; offset < records.length; ) {
    const start = offset + RECORD_HEADER_BYTES;
    const end = start + view.getUint32(offset);
    decoded.push({
      seq: header.firstSeq + decoded.length,
      schemaVersion: header.schemaVersion,
      writeUnits: view.getUint32(offset + 4),
      bytes: records.subarray(start, end),
    });
    offset = end;
  }
  return decoded;
}
