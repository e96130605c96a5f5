import { type LogStretch, readableEnd } from '../backup/cut.ts';
import type { LogStore } from '../log/log-store.ts';
import { decodeIntactSlot } from '../log/slot-format.ts';
import { Damage } from '../store/errors.ts';
import type { Storage } from '../store/open-store.ts';
import { orDamage } from './findings.ts';

export interface LogDamage {
  readonly damage: Damage;
  readonly log: string;
  /** It harms nobody who reads from this slot on. */
  readonly below: number;
}

/** Checks a log from a slot to its end, and gives the number of slots that were whole. */
export async function checkLog(
  storage: Storage,
  log: string,
  from: number,
  isSealed: boolean,
  report: (found: LogDamage) => void,
): Promise<number> {
  const to = await findEnd(storage, log, isSealed, report);
  let wholeSlots = 0;
  let next = from;
  const readOn = async (): Promise<void> => {
    for await (const stored of storage.logs.read(log, next, to)) {
      decodeIntactSlot(log, stored);
      wholeSlots++;
      next++;
    }
  };
  while (next < to) {
    const damage = await orDamage(readOn());
    if (!(damage instanceof Damage)) break;
    next = await firstSlotPast(storage.logs, damage.key, { log, from: next, to });
    report({ damage, log, below: next });
  }
  return wholeSlots;
}

/** If the seal is lost, the slots before it can still be checked. */
async function findEnd(
  storage: Storage,
  log: string,
  isSealed: boolean,
  report: (found: LogDamage) => void,
): Promise<number> {
  const end = await orDamage(readableEnd(storage, log, isSealed));
  if (!(end instanceof Damage)) return end;
  report({ damage: end, log, below: Infinity });
  return isSealed ? findEnd(storage, log, false, report) : 0;
}

/** A folder keeps thousands of slots in one object, so it searches for where that object stops being in the way. */
async function firstSlotPast(logs: LogStore, key: string, { log, from, to }: LogStretch): Promise<number> {
  const keyOf = async (slot: number): Promise<string | undefined> => {
    for await (const stored of logs.read(log, slot, slot + 1)) return stored.key;
    return undefined;
  };
  const isPast = async (slot: number): Promise<boolean> => {
    const found = await orDamage(keyOf(slot));
    return (found instanceof Damage ? found.key : found) !== key;
  };
  let within = from;
  let past = from + 1;
  while (past < to && !(await isPast(past))) [within, past] = [past, Math.min(to, 2 * past - from)];
  while (past - within > 1) {
    const middle = Math.floor((within + past) / 2);
    if (await isPast(middle)) past = middle;
    else within = middle;
  }
  return past;
}
