import { crc32 } from '@node-rs/crc32';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import { pause, type Runtime } from '../../storage/runtime/runtime.ts';
import { cluster, type Member, type Work } from './clustering.ts';
import { FORMAT_VERSION, HEADER, MEMBER, SIMILARITIES } from './format.ts';
import { dot, mean, readVector, type Similarity, squaredDistance } from './geometry.ts';
import { codeBits, Rotation } from './rotation.ts';

/** Whole vectors are held up to here; then they are reduced to their codes. */
const HELD_BYTES = 256 * 1024 * 1024;
const MEMBER_OVERHEAD_BYTES = 200;
/** About 2 ms of work. */
const COMPONENTS_PER_SLICE = 2_000_000;
/** What encoding costs for each bit of a code, in components read. */
const ENCODING_COST = 40;

/** Builds the index of one SSTable's vectors. The same vectors in the same order give the same bytes. */
export class VectorIndexBuilder {
  private readonly out = new ByteWriter();
  private readonly rotation: Rotation;
  private held: Member[] = [];
  private count = 0;
  private clusterCount = 0;

  constructor(
    private readonly dimensions: number,
    private readonly similarity: Similarity,
    private readonly runtime: Runtime,
  ) {
    this.rotation = new Rotation(codeBits(dimensions));
    this.out.byte(FORMAT_VERSION);
    this.out.byte(SIMILARITIES.indexOf(similarity));
    this.out.short(dimensions);
    this.out.int(0);
  }

  /** Copies the `vector<float>` at `start`. Ordinals count the calls, from 0. */
  add(view: DataView, start: number): void {
    const vector = readVector(view, start, this.similarity, new Float32Array(this.dimensions));
    this.held.push({ ordinal: this.count++, vector });
  }

  /** Await it now and then between adds, to bound the memory held. It mostly does nothing. */
  async relieve(): Promise<void> {
    if (this.held.length * (this.dimensions * 4 + MEMBER_OVERHEAD_BYTES) >= HELD_BYTES) await this.drain();
  }

  async finish(): Promise<Uint8Array> {
    await this.drain();
    this.out.view.setUint32(HEADER.clusters, this.clusterCount);
    this.out.int(crc32(this.out.peek()));
    return this.out.peek();
  }

  private async drain(): Promise<void> {
    let components = 0;
    for (const done of this.encodeHeld()) {
      components += done;
      if (components < COMPONENTS_PER_SLICE) continue;
      components = 0;
      await pause(this.runtime);
    }
  }

  private *encodeHeld(): Work<void> {
    const { out, rotation, held } = this;
    this.held = [];
    const clusters: (readonly Member[])[] = [];
    yield* cluster(held, clusters);
    this.clusterCount += clusters.length;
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
