interface Event {
  readonly dueMs: number;
  readonly order: number;
  readonly task: () => void;
}

const SETTLED = Promise.resolve();

/** True time. It runs one event at a time, and everything that the event sets off, before the next. */
export class Scheduler {
  nowMs = 0;
  private readonly heap: Event[] = [];
  private scheduled = 0;

  after(delayMs: number, task: () => void): void {
    const { heap } = this;
    const event = { dueMs: this.nowMs + delayMs, order: this.scheduled++, task };
    let at = heap.length;
    for (; at > 0 && precedes(event, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = event;
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** Runs events while there are any and `goesOn` says so. */
  run(goesOn: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      // A tick that is asked for by a promise's callback comes once no promise has anything left to do.
      const planStep = (): void => process.nextTick(step);
      const step = (): void => {
        if (this.heap.length === 0 || !goesOn()) {
          resolve();
          return;
        }
        const event = this.takeFirst();
        this.nowMs = event.dueMs;
        try {
          event.task();
          void SETTLED.then(planStep);
        } catch (error) {
          reject(error);
        }
      };
      void SETTLED.then(planStep);
    });
  }

  private takeFirst(): Event {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop() as Event;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[at] = heap[child];
      at = child;
    }
    if (at < heap.length) heap[at] = last;
    return first;
  }
}

function precedes(left: Event, right: Event): boolean {
  return left.dueMs < right.dueMs || (left.dueMs === right.dueMs && left.order < right.order);
}
