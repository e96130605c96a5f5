/** A vector of few dimensions is rotated into this many, since one sign for each of its own would say too little. */
const FEWEST_BITS = 256;
const ROUNDS = 2;

/** The size of a vector's code: a power of two. */
export function codeBits(dimensions: number): number {
  return Math.max(FEWEST_BITS, 2 ** Math.ceil(Math.log2(dimensions)));
}

/**
 * A fixed, random-looking rotation: rounds of sign flips, each followed by a Walsh-Hadamard transform. It spreads a
 * vector's length evenly over its components, so that their signs alone describe it well. It is part of the format.
 */
export class Rotation {
  private readonly signs: Float64Array;

  constructor(readonly bits: number) {
    let state = 0x2545_f491;
    this.signs = Float64Array.from({ length: ROUNDS * bits }, () => {
      state = Math.imul(state, 1_664_525) + 1_013_904_223;
      return ((state | 0) < 0 ? -1 : 1) / Math.sqrt(bits);
    });
  }

  /** `into` has `bits` components. */
  apply(vector: Float32Array, into: Float64Array): Float64Array {
    const { bits, signs } = this;
    into.set(vector);
    into.fill(0, vector.length);
    for (let round = 0; round < ROUNDS; round++) {
      for (let index = 0; index < bits; index++) into[index] *= signs[round * bits + index];
      hadamard(into);
    }
    return into;
  }
}

function hadamard(values: Float64Array): void {
  for (let span = 1; span < values.length; span *= 2) {
    for (let block = 0; block < values.length; block += 2 * span) {
      for (let index = block; index < block + span; index++) {
        const left = values[index];
        const right = values[index + span];
        values[index] = left + right;
        values[index + span] = left - right;
      }
    }
  }
}
