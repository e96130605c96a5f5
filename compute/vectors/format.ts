// The stored index. Numbers are big-endian.
//
//   header   version u8, similarity u8, dimensions u16, clusters u32
//   cluster  members u32, centre f32 × dimensions, then for each member:
//            ordinal u32, offset f64, weight f64, code (one bit for each rotated component, lowest first)
//   trailer  CRC32 of all before it, u32
//
// A code holds the signs of the rotated difference between a vector and its centre. With `sum` the rotated query's
// components added up under those signs, `offset - weight * sum` estimates, without bias, how much farther from the
// query the vector is than its centre: in half the squared distance, or in the negated dot product.
import type { Similarity } from './geometry.ts';

export const FORMAT_VERSION = 1;
export const SIMILARITIES: readonly Similarity[] = ['cosine', 'dot_product', 'euclidean'];
export const HEADER = { version: 0, similarity: 1, dimensions: 2, clusters: 4, bytes: 8 } as const;
export const MEMBER = { ordinal: 0, offset: 4, weight: 12, code: 20 } as const;
export const CHECKSUM_BYTES = 4;
