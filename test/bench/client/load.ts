import type { Values } from './values.ts';

/** One kind of request. Requests are numbered from 0, and both the values and the answer follow from the number. */
export interface Request {
  /** A string is prepared; a function gives text to send as it is. */
  readonly cql: string | ((n: number) => string);
  /** Sends a logged batch of this many, bound to the numbers from `n * batch`. */
  readonly batch?: number;
  bind?(values: Values, n: number): void;
  /** Gives every value of the answer, and returns its number of rows. Without it the answer must have no rows. */
  expect?(values: Values, n: number): number;
}

/** A way to reach a server. It keeps so many requests in flight until the load has no more, and checks each answer. */
export type Door = (load: Load, inFlight: number) => Promise<void>;

const BUCKETS_PER_MS = 100;
const SLOWEST_MS = 20_000;

/** Hands out request numbers, and counts what became of them. */
export class Load {
  sent = 0;
  answered = 0;
  /** Timeouts and refusals under load. A wrong answer is not counted: it ends the benchmark. */
  failed = 0;
  lastFailure = '';
  private readonly latencies = new Uint32Array(SLOWEST_MS * BUCKETS_PER_MS + 1);

  /** The kinds of request take turns. */
  constructor(
    readonly requests: readonly Request[],
    public limit = Number.POSITIVE_INFINITY,
  ) {}

  /** The number of the next request, or -1 at the end. */
  take(): number {
    return this.sent < this.limit ? this.sent++ : -1;
  }

  succeed(latencyMs: number): void {
    this.answered++;
    this.latencies[Math.ceil(Math.min(latencyMs, SLOWEST_MS) * BUCKETS_PER_MS)]++;
  }

  fail(message: string): void {
    this.failed++;
    this.lastFailure = message;
  }

  /** Forgets the answers so far. Failures stay counted. */
  endWarmUp(): void {
    this.answered = 0;
    this.latencies.fill(0);
  }

  percentileMs(fraction: number): number {
    let seen = 0;
    const bucket = this.latencies.findIndex((count) => {
      seen += count;
      return seen >= this.answered * fraction;
    });
    return bucket / BUCKETS_PER_MS;
  }
}

export function cqlOf({ cql }: Request, n: number): string {
  return typeof cql === 'string' ? cql : cql(n);
}

export function wrongAnswer(request: Request, n: number, answer: string): Error {
  return new Error(`Wrong answer to request ${n}, ${cqlOf(request, n)}: ${answer.slice(0, 1000)}`);
}
