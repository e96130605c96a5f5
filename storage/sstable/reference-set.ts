import { missing, newerFormat } from '../store/errors.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { checkSSTable } from './check.ts';
import { SSTABLE_VERSION, type SSTableReference } from './reference.ts';

/** The SSTables of many manifests, each once, by the object that holds them. */
export class ReferenceSet {
  private readonly byKey = new Map<string, Map<number, SSTableReference>>();

  get keys(): string[] {
    return [...this.byKey.keys()];
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  add(references: readonly SSTableReference[]): void {
    for (const reference of references) {
      const { key, offset, version } = reference;
      if (version > SSTABLE_VERSION) throw newerFormat(key, version, SSTABLE_VERSION);
      this.byKey.set(key, (this.byKey.get(key) ?? new Map()).set(offset, reference));
    }
  }

  /** One object, once every frame of these SSTables in it has passed its checksum. */
  async readChecked(objects: ObjectStore, key: string): Promise<Uint8Array> {
    const bytes = await objects.get(key);
    if (bytes === undefined) throw missing(key);
    for (const reference of this.byKey.get(key)?.values() ?? []) checkSSTable(reference, bytes);
    return bytes;
  }
}
