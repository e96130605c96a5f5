/** A seeded source of choices (mulberry32). */
export class Random {
  constructor(private state: number) {}

  fraction(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  /** Different items, in any order. */
  sample<T>(items: readonly T[], least: number, most: number): T[] {
    const rest = [...items];
    const take = (): T => rest.splice(this.between(0, rest.length - 1), 1)[0];
    return this.several(Math.min(least, rest.length), Math.min(most, rest.length), take);
  }

  /** Runs one of the choices. A weight of `false` rules a choice out. */
  weighted<T>(choices: readonly (readonly [weight: number | false, make: () => T])[]): T {
    let point = this.fraction() * choices.reduce((sum, [weight]) => sum + Number(weight), 0);
    for (const [weight, make] of choices) {
      point -= Number(weight);
      if (point < 0) return make();
    }
    throw new Error('Every choice is ruled out');
  }
}
