import { systemRuntime } from '../../../infra/process/system-runtime.ts';
import type { Runtime } from '../../../storage/runtime/runtime.ts';

/** Real time, which a test can also push forward. */
export class SkippingRuntime implements Runtime {
  readonly soon = systemRuntime.soon;
  readonly fillRandom = systemRuntime.fillRandom;
  private skippedMs = 0;
  /** For each timer, the way to set it anew. */
  private readonly timers = new Set<() => void>();

  wallMs(): number {
    return systemRuntime.wallMs() + this.skippedMs;
  }

  monotonicMs(): number {
    return systemRuntime.monotonicMs() + this.skippedMs;
  }

  after(delayMs: number, task: () => void): () => void {
    const dueMs = this.monotonicMs() + delayMs;
    const fire = (): void => {
      this.timers.delete(reset);
      task();
    };
    let cancel = systemRuntime.after(delayMs, fire);
    const reset = (): void => {
      cancel();
      cancel = systemRuntime.after(Math.max(0, dueMs - this.monotonicMs()), fire);
    };
    this.timers.add(reset);
    return () => {
      this.timers.delete(reset);
      cancel();
    };
  }

  skip(spanMs: number): void {
    this.skippedMs += spanMs;
    for (const reset of this.timers) reset();
  }
}
