import { systemRuntime } from '../../infra/process/system-runtime.ts';
import type { Runtime } from '../../storage/runtime/runtime.ts';

/** Real time, but for jumps of the wall clock, which fire the long timers that they pass. */
export class JumpingRuntime implements Runtime {
  readonly monotonicMs = systemRuntime.monotonicMs;
  readonly soon = systemRuntime.soon;
  readonly fillRandom = systemRuntime.fillRandom;
  readonly longTimers = new Set<{ dueMs: number; task: () => void }>();
  private offsetMs = 0;

  wallMs(): number {
    return systemRuntime.wallMs() + this.offsetMs;
  }

  after(delayMs: number, task: () => void): () => void {
    if (delayMs < 30_000) return systemRuntime.after(delayMs, task);
    const timer = { dueMs: this.wallMs() + delayMs, task };
    this.longTimers.add(timer);
    return () => this.longTimers.delete(timer);
  }

  jump(spanMs: number): void {
    this.offsetMs += spanMs;
    for (const timer of [...this.longTimers])
      if (timer.dueMs <= this.wallMs() && this.longTimers.delete(timer)) timer.task();
  }
}
