/** The only source of chance in a simulation. */
export class Random {
  private state: number;

  constructor(seed: number) {
    // Scattered, so that neighbouring seeds do not share a stretch of one sequence.
    this.state = Math.imul(seed, 0x85ebca6b);
    this.state = this.next();
  }

  /** A whole number from 0 up to, and without, `limit`. */
  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  between(low: number, high: number): number {
    return low + this.fraction() * (high - low);
  }

  /** As likely to be in one order of magnitude as in another. */
  spread(low: number, high: number): number {
    return low * (high / low) ** this.fraction();
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private fraction(): number {
    return (this.next() >>> 0) / 2 ** 32;
  }

  private next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return mixed ^ (mixed >>> 15);
  }
}
