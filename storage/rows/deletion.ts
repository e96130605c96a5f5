import { compareHalves, type Int64 } from './keys.ts';
import type { Output } from './output.ts';

/** Hides what was written at or before its timestamp. */
export interface Deletion extends Int64 {
  /** By the server's clock, in seconds. It decides when the deletion may be forgotten. */
  readonly deletedAt: number;
}

export const DELETION_BYTES = 12;

export function readDeletion(view: DataView, at: number): Deletion {
  return { high: view.getInt32(at + 4, true), low: view.getInt32(at, true), deletedAt: view.getUint32(at + 8, true) };
}

export function writeDeletion(out: Output, deletion: Deletion): void {
  out.i64(deletion.high, deletion.low);
  out.i32(deletion.deletedAt);
}

export function hides(deletion: Int64 | null, high: number, low: number): boolean {
  return deletion !== null && compareHalves(deletion.high, deletion.low, high, low) >= 0;
}

/** Any deletion is above none. */
export function compareDeletions(a: Deletion | null, b: Deletion | null): number {
  if (a === null || b === null) return (a === null ? 0 : 1) - (b === null ? 0 : 1);
  return compareHalves(a.high, a.low, b.high, b.low) || a.deletedAt - b.deletedAt;
}

export function newer(a: Deletion | null, b: Deletion | null): Deletion | null {
  return compareDeletions(a, b) >= 0 ? a : b;
}
