/** The state of one partition: a number for each of its rows, where 0 is none. */
export type Cells = readonly number[];

/** What one request did to one partition, or saw of it. */
export interface Step {
  readonly describe: () => string;
  /** The state after it, or nothing if its answer rules out the state before. */
  readonly apply: (before: Cells) => Cells | undefined;
  readonly isRead: boolean;
  /** It took effect at one instant between these moments. */
  readonly start: number;
  readonly end: number;
  /** Its outcome is unknown, so it may also have had no effect. */
  readonly isOptional: boolean;
}

/** One way that things may have gone so far. */
interface Possibility {
  readonly cells: Cells;
  /** The steps under way that have taken effect, as a bit for each. */
  readonly done: number;
}

const MOST_STEPS_UNDER_WAY = 31;

/** All that happened to one partition. */
export class History {
  readonly steps: Step[] = [];

  constructor(
    readonly name: string,
    private readonly initial: Cells,
  ) {}

  /** Throws unless one order of the steps, each within its own time, explains every answer. */
  check(): void {
    this.search(this.steps, Number.MAX_VALUE);
  }

  /** The same for what a branch took. It may hold writes before they show here, so reads of that time are left out. */
  checkCut(cut: Step): void {
    this.search([...this.steps.filter(({ isRead, end }) => !isRead || end < cut.start), cut], cut.end);
  }

  private search(steps: readonly Step[], lastMoment: number): void {
    const events = steps.flatMap((step) => [
      { moment: step.start, step, isStart: true },
      { moment: step.end, step, isStart: false },
    ]);
    events.sort((left, right) => left.moment - right.moment);
    const underWay: (Step | undefined)[] = [];
    let possible: Possibility[] = [{ cells: this.initial, done: 0 }];
    for (const { moment, step, isStart } of events) {
      if (moment > lastMoment) return;
      if (isStart) {
        const free = underWay.indexOf(undefined);
        underWay[free < 0 ? underWay.length : free] = step;
        if (underWay.length > MOST_STEPS_UNDER_WAY) throw new Error(`Too much is under way on ${this.name} to check`);
        continue;
      }
      const place = underWay.indexOf(step);
      const next = afterEnd(possible, underWay, place);
      if (next.length === 0) throw new Error(this.explain(step, possible));
      possible = next;
      underWay[place] = undefined;
    }
  }

  private explain(step: Step, possible: readonly Possibility[]): string {
    const states = [...new Set(possible.map(({ cells }) => `[${cells}]`))].join(' or ');
    const line = ({ start, end, describe, isOptional }: Step): string =>
      `  ${start}..${end} ${describe()}${isOptional ? ' (outcome unknown)' : ''}`;
    const before = this.steps.filter(({ start }) => start < step.end).sort((left, right) => left.start - right.start);
    return [`${this.name} was ${states}, which cannot explain`, line(step), 'after', ...before.map(line)].join('\n');
  }
}

/** The possibilities once the step at `place` has ended. Others under way may have taken effect before it. */
function afterEnd(possible: readonly Possibility[], underWay: readonly (Step | undefined)[], place: number) {
  const bit = 1 << place;
  const seen = new Set<string>();
  const ended = new Map<string, Possibility>();
  const visit = (cells: Cells, doneBefore: number): void => {
    let done = doneBefore;
    // A read changes nothing, so it loses no possibility by taking effect as soon as it can.
    underWay.forEach((step, at) => {
      if (step?.isRead && !(done & (1 << at)) && step.apply(cells)) done |= 1 << at;
    });
    const state = cells.join();
    if (seen.size === seen.add(`${done} ${state}`).size) return;
    if (done & bit || underWay[place]?.isOptional) ended.set(`${done & ~bit} ${state}`, { cells, done: done & ~bit });
    if (done & bit) return;
    underWay.forEach((step, at) => {
      const after = step === undefined || step.isRead || done & (1 << at) ? undefined : step.apply(cells);
      if (after !== undefined) visit(after, done | (1 << at));
    });
  };
  for (const { cells, done } of possible) visit(cells, done);
  return [...ended.values()];
}
