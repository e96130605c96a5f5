import type { Runtime } from '../runtime/runtime.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { uniqueId } from '../store/unique-id.ts';
import type { Sweeper } from './sweeper.ts';

// A hold is an empty object, `holds/EXPIRY-ID`. Its taker creates it and then reads the horizons; a pass moves the
// horizons and then looks for holds. So a pass either stops, or deletes only what lies behind what the taker read.

const HOLDS = 'holds/';
/** How long a holder that died delays collection. */
const HOLD_MS = 30 * 60_000;
const RENEW_MS = 5 * 60_000;

export interface Hold {
  release(): Promise<void>;
}

/** Keeps all that the horizons read after this call reach. If renewing fails for long, its reader may miss an object. */
export async function holdCollection(objects: ObjectStore, runtime: Runtime): Promise<Hold> {
  const keys: string[] = [];
  const extend = async (): Promise<void> => {
    const key = `${HOLDS}${Math.ceil(runtime.wallMs() + HOLD_MS)}-${uniqueId(runtime)}`;
    keys.push(key);
    await objects.create(key, new Uint8Array(0));
  };
  await extend();
  let renewal: Promise<unknown> = Promise.resolve();
  const renew = (): void => {
    cancel = runtime.after(RENEW_MS, renew);
    renewal = Promise.allSettled([renewal, extend()]);
  };
  let cancel = runtime.after(RENEW_MS, renew);
  return {
    async release() {
      cancel();
      await renewal;
      for (const key of keys.splice(0)) await objects.delete(key);
    },
  };
}

/** Also deletes the holds that have run out. */
export async function isHeld(objects: ObjectStore, runtime: Runtime, sweeper: Sweeper): Promise<boolean> {
  const keys = (await objects.list(HOLDS)).map(({ key }) => key);
  const expired = keys.filter((key) => Number.parseInt(key.slice(HOLDS.length), 10) < runtime.wallMs());
  await sweeper.delete(expired);
  return expired.length < keys.length;
}
