import { type Creation, creationOf, type ListedObject, type ObjectStore, wholeRange } from './object-store.ts';

/** Objects that last as long as this instance does, through `close` too. For tests and simulation. */
export class MemoryStore implements ObjectStore {
  private readonly objects = new Map<string, Uint8Array>();

  async create(key: string, bytes: Uint8Array): Promise<Creation> {
    const stored = this.objects.get(key);
    if (stored !== undefined) return creationOf(bytes, stored);
    this.objects.set(key, Buffer.from(bytes));
    return 'mine';
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    return this.objects.get(key);
  }

  async getRange(key: string, offset: number, length: number): Promise<Uint8Array> {
    return wholeRange(key, this.objects.get(key)?.subarray(offset, offset + length), length);
  }

  async list(prefix: string, limit?: number): Promise<ListedObject[]> {
    return [...this.objects]
      .filter(([key]) => key.startsWith(prefix))
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .slice(0, limit)
      .map(([key, bytes]) => ({ key, sizeBytes: bytes.length }));
  }

  async delete(key: string): Promise<void> {
    this.objects.delete(key);
  }

  close(): void {}
}
