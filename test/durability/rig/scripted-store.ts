import { StorageError } from '../../../storage/store/errors.ts';
import type { Creation, ListedObject, ObjectStore } from '../../../storage/store/object-store.ts';

/** A request that was caught on its way to the store. The test decides when it lands and what its sender hears. */
export class HeldRequest {
  private perform: (() => Promise<() => void>) | undefined;
  private reject: ((error: Error) => void) | undefined;
  private answer: (() => void) | undefined;

  constructor(readonly start: string) {}

  get caught(): boolean {
    return this.perform !== undefined;
  }

  catch<Result>(request: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      this.perform = () => request().then((result) => () => resolve(result));
    });
  }

  /** The store applies it, and the sender does not know yet. */
  async land(): Promise<void> {
    if (this.perform === undefined) throw new Error(`Nothing was sent that starts with "${this.start}"`);
    this.answer ??= await this.perform();
  }

  async reply(): Promise<void> {
    await this.land();
    this.answer?.();
  }

  /** The sender gives up. It can still land. */
  fail(): void {
    if (this.reject === undefined) throw new Error(`Nothing was sent that starts with "${this.start}"`);
    this.reject(new StorageError('outcome_unknown', 'No reply'));
  }
}

/** One process's link to a shared store, on which a test can hold requests up. */
export class ScriptedStore implements ObjectStore {
  /** Such as `create shard/one/m/…`. */
  readonly requests: string[] = [];
  private readonly holds: HeldRequest[] = [];

  constructor(
    private readonly shared: ObjectStore,
    private readonly latency: () => Promise<void> | undefined = () => undefined,
  ) {}

  /** Catches the next request that starts like this. */
  hold(start: string): HeldRequest {
    const held = new HeldRequest(start);
    this.holds.push(held);
    return held;
  }

  create(key: string, bytes: Uint8Array): Promise<Creation> {
    return this.send(`create ${key}`, () => this.shared.create(key, bytes));
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return this.send(`get ${key}`, () => this.shared.get(key));
  }

  getRange(key: string, offset: number, length: number): Promise<Uint8Array> {
    return this.send(`get ${key}`, async () => this.shared.getRange(key, offset, length));
  }

  list(prefix: string, limit?: number): Promise<ListedObject[]> {
    return this.send(`list ${prefix}`, () => this.shared.list(prefix, limit));
  }

  delete(key: string): Promise<void> {
    return this.send(`delete ${key}`, () => this.shared.delete(key));
  }

  close(): void {}

  private async send<Result>(name: string, request: () => Promise<Result>): Promise<Result> {
    this.requests.push(name);
    const held = this.holds.find((hold) => !hold.caught && name.startsWith(hold.start));
    if (held !== undefined) return held.catch(request);
    await this.latency();
    const result = await request();
    await this.latency();
    return result;
  }
}
