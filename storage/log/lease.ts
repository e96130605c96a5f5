import type { Runtime } from '../runtime/runtime.ts';

/** The moment at which a request to the store was first sent. */
export interface Attempt {
  /** Orders attempts without a clock. */
  readonly number: number;
  readonly monotonicMs: number;
  readonly wallMs: number;
}

/** How long the owner may assume that nobody has taken its log's shards. A taker seals, and then waits this out. */
export class Lease {
  private attempts = 0;
  private proof: Attempt = { number: 0, monotonicMs: Number.NEGATIVE_INFINITY, wallMs: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly runtime: Runtime,
    private readonly lengthMs: number,
  ) {}

  /** Call before sending. A reply proves only that there was no seal at some time after this, however late it comes. */
  attempt(): Attempt {
    return { number: ++this.attempts, monotonicMs: this.runtime.monotonicMs(), wallMs: this.runtime.wallMs() };
  }

  /** The attempt found the log without a seal. */
  renew(attempt: Attempt): void {
    if (attempt.number > this.proof.number) this.proof = attempt;
  }

  /** The part of the lease that is used up: 1 or more once it is over. The monotonic clock misses a suspend. */
  spent(): number {
    const { runtime, proof } = this;
    return Math.max(runtime.monotonicMs() - proof.monotonicMs, runtime.wallMs() - proof.wallMs) / this.lengthMs;
  }

  renewedAfter(moment: Attempt): boolean {
    return this.proof.number > moment.number;
  }
}
