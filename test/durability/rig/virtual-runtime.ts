import { setImmediate } from 'node:timers/promises';
import type { Runtime } from '../../../storage/runtime/runtime.ts';

interface Timer {
  readonly dueMs: number;
  readonly task: () => void;
}

/** A runtime whose time passes only when the test says so, and whose randomness comes from a seed. */
export class VirtualRuntime implements Runtime {
  /** Added to the wall clock alone, as a suspend does. */
  wallOffsetMs = 1_800_000_000_000;
  readonly timers = new Set<Timer>();
  private nowMs = 0;
  private readonly ready: (() => void)[] = [];

  constructor(private seed = 1) {}

  wallMs(): number {
    return this.nowMs + this.wallOffsetMs;
  }

  monotonicMs(): number {
    return this.nowMs;
  }

  after(delayMs: number, task: () => void): () => void {
    const timer = { dueMs: this.nowMs + delayMs, task };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  soon(task: () => void): void {
    this.ready.push(task);
  }

  fillRandom(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.below(256);
  }

  /** A whole number from 0 up to, and without, `limit`. */
  below(limit: number): number {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.seed ^ (this.seed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  }

  /** Runs all that can run without time passing. */
  async settle(): Promise<void> {
    for (await setImmediate(); this.ready.length > 0; await setImmediate()) {
      for (const task of this.ready.splice(0)) task();
    }
  }

  async advance(spanMs: number): Promise<void> {
    const endMs = this.nowMs + spanMs;
    do await this.settle();
    while (this.fireNextTimer(endMs));
    this.nowMs = endMs;
  }

  /** Lets time pass until the work is done, and no longer. */
  async finish<Result>(work: Promise<Result>): Promise<Result> {
    const watched = watch(work);
    for (await this.settle(); watched.state === 'pending'; await this.settle()) {
      if (!this.fireNextTimer(Number.POSITIVE_INFINITY))
        throw new Error('The work waits for something that never comes');
    }
    return work;
  }

  private fireNextTimer(latestMs: number): boolean {
    const [timer] = [...this.timers].sort((left, right) => left.dueMs - right.dueMs);
    if (timer === undefined || timer.dueMs > latestMs) return false;
    this.timers.delete(timer);
    this.nowMs = timer.dueMs;
    timer.task();
    return true;
  }
}

export interface Watched {
  /** `pending`, `done`, or the kind of the StorageError. */
  state: string;
}

export function watch(work: Promise<unknown> | undefined): Watched {
  const watched = { state: 'pending' };
  Promise.resolve(work).then(
    () => Object.assign(watched, { state: 'done' }),
    (error) => Object.assign(watched, { state: error.kind ?? error.message }),
  );
  return watched;
}
