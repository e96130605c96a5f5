/** Vectors that the codes cannot tell apart could all be offered. These bound how many are. */
const MOST_PER_WANTED = 16;
const MOST_SPARE = 256;

interface Candidate {
  readonly ordinal: number;
  readonly estimate: number;
  /** The least that its distance is likely to be. */
  readonly hope: number;
}

/** Keeps the `count` best estimates, and every other that may, within its error, belong among them. */
export class Shortlist {
  /** Only a hope below this is worth offering. */
  threshold = Number.POSITIVE_INFINITY;
  private candidates: Candidate[] = [];
  private pruneAt: number;

  constructor(private readonly count: number) {
    this.pruneAt = 2 * count;
  }

  offer(ordinal: number, estimate: number, hope: number): void {
    if (this.candidates.push({ ordinal, estimate, hope }) >= this.pruneAt) this.prune();
  }

  /** Ascending. */
  ordinals(): Uint32Array {
    if (this.candidates.length > this.count) this.prune();
    return Uint32Array.from(this.candidates, ({ ordinal }) => ordinal).sort();
  }

  private prune(): void {
    const { count } = this;
    this.candidates.sort((a, b) => a.estimate - b.estimate);
    this.threshold = this.candidates[count - 1].estimate;
    this.candidates = this.candidates
      .filter(({ hope }, rank) => rank < count || hope < this.threshold)
      .slice(0, count * MOST_PER_WANTED + MOST_SPARE);
    this.pruneAt = 2 * this.candidates.length;
  }
}
