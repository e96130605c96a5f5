import type { Runtime } from '../runtime/runtime.ts';
import { decodeEnvelope, encodeEnvelope, type Format } from './envelope.ts';
import { corrupt, missing } from './errors.ts';
import { numberedKey, numberOfKey, type ObjectStore } from './object-store.ts';
import { uniqueId } from './unique-id.ts';

/** A place in a chain of versions. */
export interface Stamp {
  /** Counted from 1. */
  readonly number: number;
  readonly nonce: string;
  /** Never below that of the version before. */
  readonly timeMs: number;
}

export interface Version<Body> extends Stamp {
  readonly previousNonce: string;
  readonly body: Body;
}

/** What the first version follows. */
export const ORIGIN: Stamp = { number: 0, nonce: '', timeMs: 0 };

/** A chain of numbered documents under one prefix. Whoever creates a number has decided it. */
export class Versions<Body> {
  constructor(
    private readonly objects: ObjectStore,
    private readonly runtime: Runtime,
    private readonly prefix: string,
    private readonly format: Format,
  ) {}

  keyOf(number: number): string {
    return numberedKey(this.prefix, number);
  }

  /** 0 if there is no version. */
  async newestNumber(): Promise<number> {
    const [newest] = await this.objects.list(this.prefix, 1);
    return newest === undefined ? 0 : numberOfKey(newest.key);
  }

  /** Those that are stored, newest first. */
  async numbers(): Promise<number[]> {
    return (await this.objects.list(this.prefix)).map(({ key }) => numberOfKey(key));
  }

  async newest(): Promise<Version<Body> | undefined> {
    for (let number = await this.newestNumber(); number > 0; ) {
      const version = await this.find(number);
      if (version !== undefined) return version;
      // It may have been superseded and deleted since the listing.
      const later = await this.newestNumber();
      if (later <= number) throw missing(this.keyOf(number));
      number = later;
    }
    return undefined;
  }

  async deleteAllButNewest(kept: number): Promise<void> {
    for (const { key } of (await this.objects.list(this.prefix)).slice(kept)) await this.objects.delete(key);
  }

  async find(number: number): Promise<Version<Body> | undefined> {
    const key = this.keyOf(number);
    const bytes = await this.objects.get(key);
    if (bytes === undefined) return undefined;
    const version = decodeEnvelope<Version<Body>>(this.format, key, bytes);
    if (version.number !== number) throw corrupt(key, `it holds version ${version.number} instead of ${number}`);
    return version;
  }

  async read(number: number): Promise<Version<Body>> {
    const version = await this.find(number);
    if (version === undefined) throw missing(this.keyOf(number));
    return version;
  }

  /** The version that would follow `previous`. */
  draft(previous: Stamp, body: Body): Version<Body> {
    return {
      number: previous.number + 1,
      nonce: uniqueId(this.runtime),
      previousNonce: previous.nonce,
      timeMs: Math.max(previous.timeMs, this.runtime.wallMs()),
      body,
    };
  }

  /** False if someone else has the number. */
  async create(version: Version<Body>): Promise<boolean> {
    return (await this.objects.create(this.keyOf(version.number), encodeEnvelope(this.format, version))) === 'mine';
  }

  /** For chains whose old versions get deleted: creating a number then proves nothing unless it is the newest. */
  async createNewest(version: Version<Body>): Promise<boolean> {
    return (await this.create(version)) && (await this.newestNumber()) === version.number;
  }
}
