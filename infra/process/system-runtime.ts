import { randomFillSync } from 'node:crypto';
import type { Runtime } from '../../storage/runtime/runtime.ts';

/** A call for 16 random bytes costs about as much as one for thousands, and `uuid()` needs them on every write. */
const pool = new Uint8Array(4096);
let used = pool.length;

export const systemRuntime: Runtime = {
  wallMs: () => Date.now(),
  monotonicMs: () => performance.now(),
  after(delayMs: number, task: () => void): () => void {
    const timer = setTimeout(task, delayMs);
    return () => clearTimeout(timer);
  },
  soon(task: () => void): void {
    setImmediate(task);
  },
  fillRandom(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length; index++) {
      if (used === pool.length) {
        randomFillSync(pool);
        used = 0;
      }
      bytes[index] = pool[used++];
    }
  },
};
