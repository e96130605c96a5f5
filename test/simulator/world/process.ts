import type { Runtime } from '../../../storage/runtime/runtime.ts';
import type { World } from './world.ts';

export const EPOCH_MS = 1_800_000_000_000;
/** Two clocks then differ by less than the 5% that a taker allows for. */
const GREATEST_DRIFT = 0.02;
const GREATEST_SKEW_MS = 5000;
const TURN_MS = 0.05;

/** One operating-system process: its clocks, and whether it runs. */
export class Process implements Runtime {
  isAlive = true;
  /** What came due while it was stopped. */
  private backlog: (() => void)[] | undefined = undefined;
  private skewMs = 0;
  private readonly speed: number;
  private suspendedMs = 0;
  /** The lease needs one of the two clocks to be right, so no process both suspends and sets its clock back. */
  private readonly suspends: boolean;

  constructor(
    private readonly world: World,
    readonly name: string,
    private readonly onExit: () => void,
  ) {
    const { random } = world;
    this.speed = world.fires('clock: drifts', name) ? 1 + random.between(-GREATEST_DRIFT, GREATEST_DRIFT) : 1;
    this.suspends = random.chance(0.5);
    if (world.fires('clock: skewed', name)) this.shiftClock(random.pick([-1, 1]));
  }

  wallMs(): number {
    return Math.floor(EPOCH_MS + this.world.scheduler.nowMs + this.skewMs);
  }

  monotonicMs(): number {
    return (this.world.scheduler.nowMs - this.suspendedMs) * this.speed;
  }

  after(delayMs: number, task: () => void): () => void {
    let isCancelled = false;
    this.deliver(Math.max(1, delayMs) / this.speed, () => isCancelled || task());
    return () => {
      isCancelled = true;
    };
  }

  soon(task: () => void): void {
    this.deliver(TURN_MS, task);
  }

  fillRandom(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.world.random.below(256);
  }

  /** Runs `task` in this process after the delay, or as soon after as it runs again. */
  deliver(delayMs: number, task: () => void): void {
    this.world.scheduler.after(delayMs, () => {
      if (this.backlog !== undefined) this.backlog.push(task);
      else if (this.isAlive) task();
    });
  }

  /**
   * Lets a message leave, unless the process stops first. Nothing else that it does shows outside, so to crash before
   * any message is to crash at any await.
   */
  emit(send: () => void): void {
    if (!this.isAlive) return;
    if (this.backlog === undefined) {
      const { world, name } = this;
      if (world.fires('process: crash', name)) this.exit();
      else if (world.fires('process: pause', name)) this.stop(false);
      else if (this.suspends && world.fires('process: suspend', name)) this.stop(true);
    }
    if (this.backlog !== undefined) this.backlog.push(send);
    else if (this.isAlive) send();
  }

  jumpClock(): void {
    this.shiftClock(this.suspends ? 1 : this.world.random.pick([-1, 1]));
  }

  exit(): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.world.trace?.(`${this.name} exits`);
    this.onExit();
  }

  private shiftClock(direction: number): void {
    this.skewMs += direction * this.world.random.spread(1, GREATEST_SKEW_MS);
  }

  private stop(isSuspended: boolean): void {
    const { scheduler, random } = this.world;
    const backlog: (() => void)[] = [];
    const spanMs = this.world.longMs();
    this.backlog = backlog;
    scheduler.after(spanMs, () => {
      this.world.trace?.(`${this.name} resumes`);
      this.backlog = undefined;
      if (isSuspended) this.suspendedMs += spanMs;
      // In any order: a request may be served before the timers that are overdue.
      for (const task of backlog) this.deliver(random.between(0, TURN_MS), task);
    });
  }
}
