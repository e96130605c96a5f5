import { Damage } from '../store/errors.ts';

/** The damaged and missing objects that a check has met, each with the first thing found wrong with it. */
export class Findings {
  private readonly byKey = new Map<string, Damage>();

  get all(): Damage[] {
    return [...this.byKey.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  add(damage: Damage): void {
    if (!this.byKey.has(damage.key)) this.byKey.set(damage.key, damage);
  }

  /** What `work` gives, or nothing if it meets damage. */
  async attempt<Result>(work: Promise<Result>): Promise<Result | undefined> {
    const outcome = await orDamage(work);
    if (!(outcome instanceof Damage)) return outcome;
    this.add(outcome);
    return undefined;
  }
}

/** Any other failure says nothing about an object, and stays a failure. */
export function orDamage<Result>(work: Promise<Result>): Promise<Result | Damage> {
  return work.catch((error) => (error instanceof Damage ? error : Promise.reject(error)));
}
