import type { Runtime } from '../runtime/runtime.ts';
import { decodeEnvelope, encodeEnvelope, type Format } from '../store/envelope.ts';
import { corrupt, type Damage, missing } from '../store/errors.ts';
import type { FolderStore } from '../store/folder-store.ts';
import { numberOfKey } from '../store/object-store.ts';
import { type LogSettings, type LogStore, logPrefix, type SlotWriter, type StoredSlot } from './log-store.ts';
import { SegmentWriter, sealKey, segmentKey, segmentPrefix } from './segment-writer.ts';
import { findSlot, isIntact, SLOT, type Slot } from './slot-format.ts';

const END: Format = { magic: 'EBBE', version: 1 };
const USUAL_HEADER_BYTES = 4096;

interface LogEnd {
  readonly endSlot: number;
}

interface PlacedSlot extends Slot {
  readonly offset: number;
}

interface FoundEnd {
  readonly endSlot: number;
  /** The newest segment that holds a slot. */
  readonly lastKey: string | undefined;
  readonly damage: Damage | undefined;
}

interface SegmentContents {
  readonly key: string;
  readonly bytes: Buffer;
  /** The run of slots that the segment starts with. */
  readonly slots: readonly PlacedSlot[];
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
    for (;;) {
      const recorded = await this.recordedEnd(logId);
      if (recorded !== undefined) return recorded;
      await this.folder.create(sealKey(logId), Buffer.alloc(0));
      const { endSlot, lastKey, damage } = await this.findEnd(logId);
      if (lastKey !== undefined) await this.syncSegment(lastKey);
      if (damage !== undefined) throw damage;
      const end: LogEnd = { endSlot };
      if ((await this.folder.create(endKey(logId), encodeEnvelope(END, end))) === 'mine') return endSlot;
    }
  }

  async end(logId: string, isSealed: boolean): Promise<number> {
    const recorded = await this.recordedEnd(logId);
    if (recorded !== undefined) return recorded;
    if (isSealed) throw missing(endKey(logId));
    const { endSlot, damage } = await this.findEnd(logId);
    // A read that races the owner can miss one slot and see a later one. Unlike damage, that gap closes.
    if (damage !== undefined && (await this.findEnd(logId)).endSlot <= endSlot) throw damage;
    return endSlot;
  }

  async *read(logId: string, from: number, to: number): AsyncGenerator<StoredSlot> {
    if (from >= to) return;
    let next = from;
    for (let number = await this.segmentHolding(logId, from); ; number++) {
      const { key, bytes, slots } = await this.readSegment(logId, number);
      if (slots.length === 0) throw corrupt(key, `slot ${next} is unreadable`);
      if (slots[0].header.slot > next) throw corrupt(segmentKey(logId, number - 1), `slot ${next} is unreadable`);
      for (const { header, offset, sizeBytes } of slots) {
        if (header.slot !== next) continue;
        yield { key, slot: next, bytes: bytes.subarray(offset, offset + sizeBytes) };
        if (++next === to) return;
      }
      // The owner leaves a segment only when slots fill it.
      const last = slots[slots.length - 1];
      if (last.offset + last.sizeBytes !== bytes.length) throw corrupt(key, `slot ${next} is unreadable`);
    }
  }

  private async recordedEnd(logId: string): Promise<number | undefined> {
    const recorded = await this.folder.get(endKey(logId));
    return recorded && decodeEnvelope<LogEnd>(END, endKey(logId), recorded).endSlot;
  }

  /** -1 if there is none. */
  private async newestSegment(logId: string): Promise<number> {
    const [newest] = await this.folder.list(segmentPrefix(logId), 1);
    return newest === undefined ? -1 : numberOfKey(newest.key);
  }

  /** Searches from the newest, since a takeover starts near the end. A branch may pass weeks of segments. */
  private async segmentHolding(logId: string, slot: number): Promise<number> {
    for (let number = await this.newestSegment(logId); number > 0; number--) {
      const first =
        (await this.readSegment(logId, number, USUAL_HEADER_BYTES)).slots.at(0) ??
        (await this.readSegment(logId, number)).slots.at(0);
      if (first !== undefined && first.header.slot <= slot) return number;
    }
    return 0;
  }

  private async findEnd(logId: string): Promise<FoundEnd> {
    // The newest segments may have been allocated and never used, or hold nothing but a torn slot.
    const newer: SegmentContents[] = [];
    let endSlot = 0;
    let lastKey: string | undefined;
    for (let number = await this.newestSegment(logId); number >= 0; number--) {
      const segment = await this.readSegment(logId, number);
      newer.push(segment);
      const last = segment.slots.at(-1);
      if (last === undefined) continue;
      endSlot = last.header.slot + (last.sections.every(isIntact) ? 1 : 0);
      lastKey = segment.key;
      break;
    }
    const [damage] = newer.flatMap((segment) => damageBeyond(logId, segment, endSlot) ?? []);
    return { endSlot, lastKey, damage };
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

  private async readSegment(logId: string, number: number, maxBytes = Infinity): Promise<SegmentContents> {
    const key = segmentKey(logId, number);
    const file = this.folder.openFile(key, 'read');
    let bytes: Buffer;
    try {
      bytes = Buffer.allocUnsafe(Math.min(file.sizeBytes(), maxBytes));
      bytes = bytes.subarray(0, await file.read(bytes, 0));
    } finally {
      file.close();
    }
    const slots: PlacedSlot[] = [];
    for (let offset = 0; ; ) {
      const slot = findSlot(logId, key, bytes.subarray(offset));
      if (slot === undefined) break;
      slots.push({ ...slot, offset });
      offset += slot.sizeBytes;
    }
    return { key, bytes, slots };
  }
}

function endKey(logId: string): string {
  return `${logPrefix(logId)}end`;
}

/** A slot is begun only once the one before it is synced. So if a later one exists, the end is damage and not a tear. */
function damageBeyond(logId: string, { key, bytes, slots }: SegmentContents, endSlot: number): Damage | undefined {
  const start = slots.at(-1)?.offset ?? 0;
  for (let at = bytes.indexOf(SLOT.magic, start); at >= 0; at = bytes.indexOf(SLOT.magic, at + 1)) {
    const later = findSlot(logId, key, bytes.subarray(at))?.header.slot ?? endSlot;
    if (later > endSlot) return corrupt(key, `it holds slot ${later}, but slot ${endSlot} is unreadable`);
  }
  return undefined;
}
