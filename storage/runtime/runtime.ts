/** Time, scheduling and randomness. They are injected so that the real code can run under a seeded simulator. */
export interface Runtime {
  wallMs(): number;
  /** Never goes back, but may stand still while the machine is suspended. */
  monotonicMs(): number;
  /** Runs `task` once, after the delay. Returns the way to cancel it. */
  after(delayMs: number, task: () => void): () => void;
  /** Runs `task` once the event loop has served the I/O that is ready. */
  soon(task: () => void): void;
  fillRandom(bytes: Uint8Array): void;
}

export function sleep(runtime: Runtime, delayMs: number): Promise<void> {
  return new Promise((resolve) => runtime.after(delayMs, resolve));
}

/** Lets other requests run in the middle of long work. */
export function pause(runtime: Runtime): Promise<void> {
  return new Promise((resolve) => runtime.soon(resolve));
}
