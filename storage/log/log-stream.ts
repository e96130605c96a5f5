import { crc32 } from '@node-rs/crc32';
import type { Batch } from './batch.ts';
import { RECORD_HEADER_BYTES, type Section } from './slot-format.ts';

const FIRST_BUFFER_BYTES = 1024;
/** A buffer that grew past this is kept only while batches fill a quarter of it. */
const KEPT_BUFFER_BYTES = 1024 * 1024;

/** One shard's records in a log, during one epoch. It gathers them until their batch is closed. */
export class LogStream {
  lastSeq: number;
  durableSeq: number;
  /** The batch of the last record, until that is durable. */
  batch: Batch | undefined = undefined;

  private buffer = new Uint8Array(FIRST_BUFFER_BYTES);
  private view = new DataView(this.buffer.buffer);
  private usedBytes = 0;
  private sections: Section[] = [];
  private sectionStart = 0;
  private sectionFirstSeq: number;
  private schemaVersion = 0;

  constructor(
    private readonly shard: string,
    private readonly epoch: number,
    lastSeq: number,
    public clockHighWater: number,
    /** The lowest slot that a taker of this shard may need. */
    public replaySlot: number,
  ) {
    this.lastSeq = lastSeq;
    this.durableSeq = lastSeq;
    this.sectionFirstSeq = lastSeq + 1;
  }

  add(bytes: Uint8Array, start: number, end: number, writeUnits: number, schemaVersion: number): void {
    if (schemaVersion !== this.schemaVersion) {
      this.endSection();
      this.schemaVersion = schemaVersion;
    }
    const offset = this.usedBytes;
    const usedBytes = offset + RECORD_HEADER_BYTES + end - start;
    if (usedBytes > this.buffer.length) this.resize(Math.max(usedBytes, 2 * this.buffer.length));
    this.view.setUint32(offset, end - start);
    this.view.setUint32(offset + 4, writeUnits);
    this.buffer.set(bytes.subarray(start, end), offset + RECORD_HEADER_BYTES);
    this.usedBytes = usedBytes;
    this.lastSeq++;
  }

  /** What was added since the last call. The bytes are valid until the next `add`. */
  takeSections(): Section[] {
    this.endSection();
    const { sections } = this;
    this.sections = [];
    const isOversized = this.buffer.length > Math.max(KEPT_BUFFER_BYTES, 4 * this.usedBytes);
    this.usedBytes = 0;
    this.sectionStart = 0;
    if (isOversized) this.resize(FIRST_BUFFER_BYTES);
    return sections;
  }

  private endSection(): void {
    if (this.usedBytes === this.sectionStart) return;
    const records = this.buffer.subarray(this.sectionStart, this.usedBytes);
    const header = {
      shard: this.shard,
      epoch: this.epoch,
      firstSeq: this.sectionFirstSeq,
      schemaVersion: this.schemaVersion,
      clockHighWater: this.clockHighWater,
      sizeBytes: records.length,
      checksum: crc32(records),
    };
    this.sections.push({ header, records });
    this.sectionStart = this.usedBytes;
    this.sectionFirstSeq = this.lastSeq + 1;
  }

  private resize(capacityBytes: number): void {
    const buffer = new Uint8Array(capacityBytes);
    buffer.set(this.buffer.subarray(0, this.usedBytes));
    this.buffer = buffer;
    this.view = new DataView(buffer.buffer);
  }
}
