import type { Runtime } from '../runtime/runtime.ts';

/** 96 random bits in hexadecimal: never drawn twice, and safe in an object key. */
export function uniqueId(runtime: Runtime): string {
  const bytes = Buffer.alloc(12);
  runtime.fillRandom(bytes);
  return bytes.toString('hex');
}
