import { MAX_SLOTS_IN_FLIGHT, slotKey } from '../log/bucket-log-store.ts';
import { logPrefix } from '../log/log-store.ts';
import { segmentPrefix } from '../log/segment-writer.ts';
import { decodeSlot, findSlot, type SlotHeader } from '../log/slot-format.ts';
import { type ListedObject, numberOfKey, type ObjectStore } from '../store/object-store.ts';
import { retiredKey } from './retired.ts';
import { DELETES_IN_FLIGHT, type Sweeper } from './sweeper.ts';

/** One page of a listing. It reaches past any seals that lie above a log's records. */
const LISTED_OBJECTS = 1000;
/** Holds the header of a slot that thousands of shards wrote to. */
const HEADER_BYTES = 1024 * 1024;

/** The objects of one log, as they were when it was surveyed. */
export interface SurveyedLog {
  /** No claim, finished or on its way, needs a slot below this to take its shard over. */
  readonly floor: number;
  /** Deletes what holds only slots below `slot`, which is at most the floor. */
  trim(slot: number, sweeper: Sweeper): Promise<void>;
}

/** Nothing if the log holds no records. */
export async function surveyLog(objects: ObjectStore, logId: string): Promise<SurveyedLog | undefined> {
  const [top] = await listRecords(objects, logId);
  if (top === undefined) return undefined;
  return top.key.startsWith(segmentPrefix(logId)) ? surveySegments(objects, logId) : surveySlots(objects, logId, top);
}

/** Deletes all the records of a sealed log. Its seals stay, or an owner that was asleep could write on. */
export async function retireLog(objects: ObjectStore, logId: string, sweeper: Sweeper): Promise<void> {
  await objects.create(retiredKey(logId), new Uint8Array(0));
  for (;;) {
    const records = await listRecords(objects, logId);
    if (records.length === 0) return;
    await sweeper.delete(records.map(({ key }) => key));
  }
}

/** The highest slots or segments. */
async function listRecords(objects: ObjectStore, logId: string): Promise<ListedObject[]> {
  const listed = await objects.list(logPrefix(logId), LISTED_OBJECTS);
  return listed.filter(({ key, sizeBytes }) => sizeBytes > 0 && /\/\d+$/.test(key));
}

async function surveySlots(objects: ObjectStore, logId: string, { key }: ListedObject): Promise<SurveyedLog> {
  const highest = numberOfKey(key);
  const bytes = await objects.get(key);
  const floor = bytes === undefined ? 0 : decodeSlot(logId, { key, slot: highest, bytes }).header.floor;
  return {
    // A taker looks for the log's end among the top slots, and would take a collected one for it.
    floor: Math.min(floor, highest - MAX_SLOTS_IN_FLIGHT),
    async trim(slot, sweeper) {
      const lowest = await lowestStoredSlot(objects, logId, slot);
      // A pass that was cut short may have left holes in the group that it was deleting.
      if (lowest < slot) await sweeper.delete(slotKeys(logId, Math.max(0, lowest - DELETES_IN_FLIGHT), slot));
    },
  };
}

/** A week of slots is too many to list. They are deleted from the bottom up, so it can bisect. */
async function lowestStoredSlot(objects: ObjectStore, logId: string, below: number): Promise<number> {
  const isStored = async (slot: number): Promise<boolean> => (await objects.get(slotKey(logId, slot))) !== undefined;
  if (below <= 0 || !(await isStored(below - 1))) return below;
  let low = 0;
  for (let high = below - 1; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    if (await isStored(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function* slotKeys(logId: string, from: number, to: number): Generator<string> {
  for (let slot = from; slot < to; slot++) yield slotKey(logId, slot);
}

async function surveySegments(objects: ObjectStore, logId: string): Promise<SurveyedLog> {
  const segments = await objects.list(segmentPrefix(logId));
  const firstHeader = async ({ key, sizeBytes }: ListedObject): Promise<SlotHeader | undefined> =>
    findSlot(logId, key, await objects.getRange(key, 0, Math.min(sizeBytes, HEADER_BYTES)))?.header;
  let floor: number | undefined;
  for (let index = 0; floor === undefined && index < segments.length; index++) {
    floor = (await firstHeader(segments[index]))?.floor;
  }
  return {
    floor: floor ?? 0,
    async trim(slot, sweeper) {
      // Oldest first, up to the last segment that starts below the slot: it may hold the slot, or the log's synced end.
      const oldestFirst = segments.toReversed();
      let kept = 0;
      for (let high = segments.length - 1; kept < high; ) {
        const middle = Math.ceil((kept + high) / 2);
        if (((await firstHeader(oldestFirst[middle]))?.slot ?? slot) < slot) kept = middle;
        else high = middle - 1;
      }
      await sweeper.delete(oldestFirst.slice(0, kept).map(({ key }) => key));
    },
  };
}
