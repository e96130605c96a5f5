import { Random } from './random.ts';
import { Scheduler } from './scheduler.ts';

/** Each fault, and its greatest chance at each of its occasions. A seed leaves some out and picks a rate for the rest. */
export const FAULTS = {
  // At each request to the store.
  'store: request stalls': 0.03,
  'store: reply stalls': 0.03,
  'store: request fails': 0.015,
  'store: away for a while': 0.002,
  // At each create or delete.
  'store: applied, reply lost': 0.02,
  'store: given up, lands much later': 0.02,
  'store: resent, a copy lands much later': 0.05,
  // Before each thing that a process sends.
  'process: crash': 0.006,
  'process: pause': 0.008,
  'process: suspend': 0.004,
  // At the start of each process.
  'clock: skewed': 1,
  'clock: drifts': 1,
  // At each operation of a client.
  'clock: jumps': 0.03,
  'network: request delayed': 0.05,
  'network: reply lost': 0.05,
  'network: sent to another node': 0.15,
  'process: shutdown': 0.015,
  'process: rival starts': 0.03,
} as const;

export type Fault = keyof typeof FAULTS;

/** What all the parts of one simulation share. */
export class World {
  readonly random: Random;
  readonly scheduler = new Scheduler();
  /** How often each fault fired, and other things happened. */
  readonly counts = new Map<string, number>();
  /** The usual time that a message takes. */
  readonly latencyMs: number;
  readonly leaseMs: number;
  /** Whether all wall clocks show true time. */
  readonly hasTrueClocks: boolean;
  /** Enough for several takeovers. */
  readonly longestFaultMs: number;
  isCalm = false;
  /** The first rule that was broken. */
  failure: Error | undefined = undefined;
  /** Call it with `?.`, so that a line costs nothing unless it is wanted. */
  readonly trace: ((line: string) => void) | undefined;
  private readonly rates = new Map<Fault, number>();
  private moments = 0;

  constructor(seed: number, lines: string[] | undefined) {
    const random = new Random(seed);
    this.random = random;
    this.latencyMs = random.spread(1, 20);
    this.leaseMs = Math.ceil(this.latencyMs * random.spread(2, 60));
    this.longestFaultMs = 5 * this.leaseMs + 100 * this.latencyMs;
    const severity = random.spread(0.1, 1);
    for (const [fault, most] of Object.entries(FAULTS)) {
      if (random.chance(0.6)) this.rates.set(fault as Fault, most === 1 ? 1 : severity * random.spread(most / 4, most));
    }
    this.hasTrueClocks = !this.rates.has('clock: skewed') && !this.rates.has('clock: jumps');
    this.trace = lines && ((line) => lines.push(`${this.scheduler.nowMs.toFixed(2).padStart(10)} ${line}`));
  }

  fires(fault: Fault, where: string): boolean {
    const rate = this.rates.get(fault);
    if (rate === undefined || !this.random.chance(rate)) return false;
    this.count(fault);
    this.trace?.(`${where} FAULT ${fault}`);
    return true;
  }

  /** No fault fires from now on. Those under way run their course. */
  calm(): void {
    this.rates.clear();
    this.isCalm = true;
  }

  count(what: string, times = 1): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + times);
  }

  fail(error: unknown): void {
    this.failure ??= error instanceof Error ? error : new Error(String(error));
  }

  /** A number above all that it has given, which orders what happens at one time too. */
  moment(): number {
    return ++this.moments;
  }

  shortMs(): number {
    return this.random.between(0.1, 1) * this.latencyMs;
  }

  longMs(): number {
    return this.random.spread(this.leaseMs / 4, this.longestFaultMs);
  }
}
