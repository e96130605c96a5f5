import type { Runtime } from '../runtime/runtime.ts';
import { decodeEnvelope, encodeEnvelope, type Format } from '../store/envelope.ts';
import { corrupt } from '../store/errors.ts';
import type { FolderStore } from '../store/folder-store.ts';
import { type LogSettings, type LogStore, logPrefix, type SlotWriter, type StoredSlot } from './log-store.ts';
import { SegmentWriter, sealKey, segmentPrefix } from './segment-writer.ts';
import { findSlot, isIntact, SLOT, type Slot } from './slot-format.ts';

const END: Format = { magic: 'EBBE', version: 1 };

interface LogEnd {
  readonly endSlot: number;
}

interface SegmentContents {
  readonly key: string;
  readonly bytes: Buffer;
  /** The run of slots that the segment starts with, and where each begins. */
  readonly slots: readonly (Slot & { readonly offset: number })[];
}

/**
 * Keeps slots in segment files. To seal a log, a taker makes its seal file, which the owner looks for after every
 * sync; then finds the last whole slot, syncs it, and records that end, unless another taker has recorded one.
 */
export class FolderLogStore implements LogStore {
  /** One slot in flight means that only the last can be torn. */
  readonly settings: LogSettings = { leaseMs: 250, slotsInFlight: 1, intervalMs: 0 };

  constructor(
    private readonly folder: FolderStore,
    private readonly runtime: Runtime,
  ) {}

  writer(logId: string): SlotWriter {
    return new SegmentWriter(this.folder, this.runtime, logId);
  }

  async seal(logId: string): Promise<number> {
    const key = `${logPrefix(logId)}end`;
    for (;;) {
      const recorded = await this.folder.get(key);
      if (recorded !== undefined) return decodeEnvelope<LogEnd>(END, key, recorded).endSlot;
      await this.folder.create(sealKey(logId), Buffer.alloc(0));
      const end: LogEnd = { endSlot: await this.findEnd(logId) };
      if ((await this.folder.create(key, encodeEnvelope(END, end))) === 'mine') return end.endSlot;
    }
  }

  async *read(logId: string, from: number, to: number): AsyncGenerator<StoredSlot> {
    if (from >= to) return;
    let next = from;
    let key = segmentPrefix(logId);
    for (key of await this.segmentsFrom(logId, from)) {
      const { bytes, slots } = await this.readSegment(logId, key);
      for (const { header, offset, sizeBytes } of slots) {
        if (header.slot !== next) continue;
        yield { key, slot: next, bytes: bytes.subarray(offset, offset + sizeBytes) };
        if (++next === to) return;
      }
      if (next === from || slots.at(-1)?.header.slot !== next - 1) break;
    }
    throw corrupt(key, `slot ${next} is missing from it or from the segment before it`);
  }

  /** The keys of the segment that holds a slot and of those after it, in order. */
  private async segmentsFrom(logId: string, slot: number): Promise<string[]> {
    const keys: string[] = [];
    for (const { key } of await this.folder.list(segmentPrefix(logId))) {
      keys.push(key);
      const [first] = (await this.readSegment(logId, key, 1)).slots;
      if (first !== undefined && first.header.slot <= slot) break;
    }
    return keys.reverse();
  }

  private async findEnd(logId: string): Promise<number> {
    // The newest segments may have been allocated and never used, or hold nothing but a torn slot.
    const newer: SegmentContents[] = [];
    let endSlot = 0;
    for (const { key } of await this.folder.list(segmentPrefix(logId))) {
      const segment = await this.readSegment(logId, key);
      newer.push(segment);
      const last = segment.slots.at(-1);
      if (last === undefined) continue;
      endSlot = last.header.slot + (last.sections.every(isIntact) ? 1 : 0);
      await this.syncSegment(key);
      break;
    }
    for (const segment of newer) refuseSlotsBeyond(logId, segment, endSlot);
    return endSlot;
  }

  /** The owner may have died between writing its last slot and syncing it. */
  private async syncSegment(key: string): Promise<void> {
    const file = this.folder.openFile(key, 'write');
    try {
      await file.sync();
    } finally {
      file.close();
    }
  }

  private async readSegment(logId: string, key: string, limit = Number.POSITIVE_INFINITY): Promise<SegmentContents> {
    const file = this.folder.openFile(key, 'read');
    let bytes: Buffer;
    try {
      bytes = Buffer.allocUnsafe(file.sizeBytes());
      bytes = bytes.subarray(0, await file.read(bytes, 0));
    } finally {
      file.close();
    }
    const slots: SegmentContents['slots'][number][] = [];
    for (let offset = 0; slots.length < limit; ) {
      const slot = findSlot(logId, key, bytes.subarray(offset));
      if (slot === undefined) break;
      slots.push({ ...slot, offset });
      offset += slot.sizeBytes;
    }
    return { key, bytes, slots };
  }
}

/** A slot is begun only once the one before it is synced. So if a later one exists, the end is damage and not a tear. */
function refuseSlotsBeyond(logId: string, { key, bytes, slots }: SegmentContents, endSlot: number): void {
  const start = slots.at(-1)?.offset ?? 0;
  for (let at = bytes.indexOf(SLOT.magic, start); at >= 0; at = bytes.indexOf(SLOT.magic, at + 1)) {
    const later = findSlot(logId, key, bytes.subarray(at))?.header.slot ?? endSlot;
    if (later > endSlot) throw corrupt(key, `it holds slot ${later}, but slot ${endSlot} is unreadable`);
  }
}
