import { crc32 } from '@node-rs/crc32';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { pause, type Runtime } from '../../storage/runtime/runtime.ts';
import { cluster, type Member, type Work } from './clustering.ts';
import { FORMAT_VERSION, MEMBER, SIMILARITIES } from './format.ts';
import { dot, mean, readVector, type Similarity, squaredDistance } from './geometry.ts';
import { codeBits, Rotation } from './rotation.ts';

/** About 2 ms of work. */
const COMPONENTS_PER_SLICE = 2_000_000;
/** What encoding costs for each bit of a code, in components read. */
const ENCODING_COST = 40;

/** Builds the index of one SSTable's vectors, which it holds until the end. The same input gives the same bytes. */
export class VectorIndexBuilder {
  private readonly out = new ByteWriter();
  private readonly rotation: Rotation;
  private readonly members: Member[] = [];

  constructor(
    private readonly dimensions: number,
    private readonly similarity: Similarity,
    private readonly runtime: Runtime,
  ) {
    this.rotation = new Rotation(codeBits(dimensions));
  }

  /** Copies the `vector<float>` at `start`. Ordinals count the calls, from 0. */
  add(view: DataView, start: number): void {
    const vector = readVector(view, start, this.similarity, new Float32Array(this.dimensions));
    this.members.push({ ordinal: this.members.length, vector });
  }

  async finish(): Promise<Uint8Array> {
    let components = 0;
    for (const done of this.encodeAll()) {
      components += done;
      if (components < COMPONENTS_PER_SLICE) continue;
      components = 0;
      await pause(this.runtime);
    }
    this.out.int(crc32(this.out.peek()));
    return this.out.peek();
  }

  private *encodeAll(): Work<void> {
    const { out, rotation } = this;
    const clusters: (readonly Member[])[] = [];
    yield* cluster(this.members, clusters);
    out.byte(FORMAT_VERSION);
    out.byte(SIMILARITIES.indexOf(this.similarity));
    out.short(this.dimensions);
    out.int(clusters.length);
    const rotatedCentre = new Float64Array(rotation.bits);
    const rotated = new Float64Array(rotation.bits);
    for (const members of clusters) {
      const centre = mean(members.map(({ vector }) => vector));
      out.int(members.length);
      const at = out.reserve(centre.length * 4);
      for (let index = 0; index < centre.length; index++) out.view.setFloat32(at + index * 4, centre[index]);
      rotation.apply(centre, rotatedCentre);
      for (const member of members) {
        this.encode(member, centre, rotation.apply(member.vector, rotated), rotatedCentre);
        yield rotation.bits * ENCODING_COST;
      }
    }
  }

  private encode(member: Member, centre: Float32Array, rotated: Float64Array, rotatedCentre: Float64Array): void {
    const at = this.out.reserve(MEMBER.code + rotated.length / 8);
    const { bytes, view } = this.out;
    let magnitudes = 0;
    let centreSum = 0;
    for (let first = 0; first < rotated.length; first += 8) {
      let code = 0;
      for (let bit = 0; bit < 8; bit++) {
        const difference = rotated[first + bit] - rotatedCentre[first + bit];
        const positive = Number(difference > 0);
        code |= positive << bit;
        magnitudes += Math.abs(difference);
        centreSum += (2 * positive - 1) * rotatedCentre[first + bit];
      }
      bytes[at + MEMBER.code + (first >> 3)] = code;
    }
    const squaredLength = squaredDistance(member.vector, centre);
    const weight = magnitudes === 0 ? 0 : squaredLength / magnitudes;
    const known =
      this.similarity === 'dot_product' ? dot(centre, centre) - dot(member.vector, centre) : squaredLength / 2;
    view.setUint32(at + MEMBER.ordinal, member.ordinal);
    view.setFloat64(at + MEMBER.offset, known + weight * centreSum);
    view.setFloat64(at + MEMBER.weight, weight);
  }
}
