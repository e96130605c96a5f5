import type { LogStore } from '../log/log-store.ts';
import { decodeRecords, decodeSlot, type LogRecord } from '../log/slot-format.ts';
import { corrupt } from '../store/errors.ts';
import type { Manifest, Owner, SSTableName } from './manifest.ts';

/** Where a tail stops, short of the end of its log. Both are included. */
export interface TailEnd {
  readonly throughSeq: number;
  /** Compared with the time at which each slot was closed. */
  readonly throughMs: number;
}

/** The records that a shard's last owner logged and did not flush. Reading them moves `lastSeq` and the clock. */
export class Tail {
  lastSeq: number;
  clockHighWater: number;
  exhausted = false;

  constructor(
    private readonly shardId: string,
    private readonly manifest: Manifest<SSTableName>,
    private readonly end: TailEnd = { throughSeq: Infinity, throughMs: Infinity },
  ) {
    this.lastSeq = manifest.lastSeq;
    this.clockHighWater = manifest.clockHighWater;
  }

  async *read(logs: LogStore, owner: Owner, endSlot: number): AsyncGenerator<readonly LogRecord[]> {
    for await (const stored of logs.read(owner.log, owner.replaySlot, endSlot)) {
      const { header, sections } = decodeSlot(owner.log, stored);
      if (header.timeMs > this.end.throughMs || this.lastSeq >= this.end.throughSeq) break;
      for (const section of sections) {
        const { shard, epoch, clockHighWater } = section.header;
        if (shard !== this.shardId || epoch !== this.manifest.epoch) continue;
        // A flush may have fallen in the middle of a slot.
        const records = decodeRecords(stored.key, section).filter(
          ({ seq }) => seq > this.manifest.lastSeq && seq <= this.end.throughSeq,
        );
        if (records.length === 0) continue;
        if (records[0].seq !== this.lastSeq + 1) {
          throw corrupt(stored.key, `record ${records[0].seq} of shard ${shard} follows record ${this.lastSeq}`);
        }
        this.lastSeq += records.length;
        this.clockHighWater = Math.max(this.clockHighWater, clockHighWater);
        yield records;
      }
    }
    this.exhausted = true;
  }
}
