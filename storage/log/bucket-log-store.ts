import { missing } from '../store/errors.ts';
import { numberedKey, numberOfKey, type ObjectStore } from '../store/object-store.ts';
import { readAhead } from '../store/read-ahead.ts';
import { type LogSettings, type LogStore, logPrefix, type SlotWriter, type StoredSlot } from './log-store.ts';

/** Part of the format: when a slot is written, all those this far below it or further are durable. */
export const MAX_SLOTS_IN_FLIGHT = 8;
/** Enough to hold the slots that may have been in flight, and the seals of many rivals above them. */
const LISTED_SLOTS = 64;
/** How far ahead of a busy owner a seal is put, for it to run into. */
const BARRIER_DISTANCE = 2 * MAX_SLOTS_IN_FLIGHT;
const SEAL = Buffer.alloc(0);

/** The top of a log as one listing showed it. */
interface LogTop {
  /** Every slot below this holds records. */
  readonly filledBelow: number;
  readonly sizes: ReadonlyMap<number, number>;
}

/** Each slot is an object, and a seal is an empty object in a slot's place. The log ends at its lowest seal. */
export class BucketLogStore implements LogStore {
  constructor(
    private readonly objects: ObjectStore,
    readonly settings: LogSettings,
  ) {
    if (settings.slotsInFlight > MAX_SLOTS_IN_FLIGHT) {
      throw new RangeError(`A log may have at most ${MAX_SLOTS_IN_FLIGHT} slots in flight`);
    }
  }

  writer(logId: string): SlotWriter {
    return {
      write: async (slot, bytes) => (await this.objects.create(slotKey(logId, slot), bytes)) === 'mine',
      isSealed: async (nextSlot) => (await this.objects.get(slotKey(logId, nextSlot)))?.length === 0,
      close: async () => undefined,
    };
  }

  /** Walks upward and never passes an absent slot: a write to it may be in flight, and be acknowledged yet. */
  async seal(logId: string): Promise<number> {
    let barred = false;
    for (let slot = 0, racesLost = 0; ; slot++, racesLost++) {
      const { filledBelow, sizes } = await this.listTop(logId);
      slot = Math.max(slot, filledBelow);
      while ((sizes.get(slot) ?? 0) > 0) slot++;
      if (sizes.has(slot) || (await this.trySeal(logId, slot))) return slot;
      // A busy owner has always sent the lowest absent slot already, and would win that race for ever.
      if (racesLost > 0 && !barred) barred = await this.trySeal(logId, slot + BARRIER_DISTANCE * racesLost);
    }
  }

  async end(logId: string, isSealed: boolean): Promise<number> {
    const { filledBelow, sizes } = await this.listTop(logId);
    let slot = Math.max(0, filledBelow);
    while ((sizes.get(slot) ?? 0) > 0) slot++;
    if (isSealed && !sizes.has(slot)) throw missing(slotKey(logId, slot));
    return slot;
  }

  read(logId: string, from: number, to: number): AsyncIterable<StoredSlot> {
    return readAhead(from, to, async (slot) => {
      const key = slotKey(logId, slot);
      const bytes = await this.objects.get(key);
      if (bytes === undefined) throw missing(key);
      return { key, slot, bytes };
    });
  }

  private async trySeal(logId: string, slot: number): Promise<boolean> {
    return (await this.objects.create(slotKey(logId, slot), SEAL)) === 'mine';
  }

  private async listTop(logId: string): Promise<LogTop> {
    const listed = await this.objects.list(logPrefix(logId), LISTED_SLOTS);
    const highest = listed.find(({ sizeBytes }) => sizeBytes > 0);
    return {
      filledBelow: highest === undefined ? 0 : numberOfKey(highest.key) - MAX_SLOTS_IN_FLIGHT + 1,
      sizes: new Map(listed.map(({ key, sizeBytes }) => [numberOfKey(key), sizeBytes])),
    };
  }
}

export function slotKey(logId: string, slot: number): string {
  return numberedKey(logPrefix(logId), slot);
}
