import type { Attempt } from './lease.ts';
import type { LogStream } from './log-stream.ts';

/** The records that share one slot, and the one promise that all their writers wait on. */
export class Batch {
  readonly durable: Promise<void>;
  resolve!: () => void;
  reject!: (error: Error) => void;

  readonly streams: LogStream[] = [];
  /** For each stream, the number of its last record here. Set when the batch is closed, as `bytes` is. */
  lastSeqs: readonly number[] = [];
  bytes: Uint8Array | undefined = undefined;
  recordBytes = 0;
  /** Set when the batch is sent. */
  attempt: Attempt | undefined = undefined;
  /** The store has it, though perhaps not yet those before it. */
  confirmed = false;

  constructor(readonly slot: number) {
    this.durable = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    // Nobody has to wait for a batch.
    this.durable.catch(() => undefined);
  }
}
