import { MemoryStore } from '../../storage/store/memory-store.ts';
import type { Creation } from '../../storage/store/object-store.ts';

/** A store that remembers the order of its objects, and whose log can be held up. */
export class WatchedStore extends MemoryStore {
  readonly history: { key: string; bytes: Uint8Array }[] = [];
  private logGate: Promise<void> | null = null;

  override async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const copy = Buffer.from(bytes);
    if (key.startsWith('wal/')) await this.logGate;
    this.history.push({ key, bytes: copy });
    return super.create(key, copy);
  }

  /** Nothing more becomes durable until the returned function is called. */
  holdLog(): () => void {
    let open = (): void => {};
    this.logGate = new Promise((resolve) => {
      open = resolve;
    });
    return open;
  }

  /** What a crash would have left after the first `count` objects. */
  async crashedAfter(count: number): Promise<WatchedStore> {
    const store = new WatchedStore();
    for (const { key, bytes } of this.history.slice(0, count)) await store.create(key, bytes);
    return store;
  }
}
