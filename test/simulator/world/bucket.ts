import { type Creation, creationOf, type ListedObject } from '../../../storage/store/object-store.ts';

/** The store itself, which does each thing at once. It keeps objects by folder, since listings are frequent. */
export class Bucket {
  /** Every key that has held an object and lost it. */
  readonly deleted = new Set<string>();
  private readonly folders = new Map<string, Map<string, Uint8Array>>();

  create(key: string, bytes: Uint8Array): Creation {
    const folder = this.folderOf(key);
    const stored = folder.get(key);
    if (stored !== undefined) return creationOf(bytes, stored);
    folder.set(key, bytes);
    return 'mine';
  }

  get(key: string): Uint8Array | undefined {
    return this.folderOf(key).get(key);
  }

  list(prefix: string, limit?: number): ListedObject[] {
    const folder = this.folderOf(prefix);
    const keys = [...folder.keys()].sort().slice(0, limit);
    return keys.map((key) => ({ key, sizeBytes: (folder.get(key) as Uint8Array).length }));
  }

  delete(key: string): void {
    if (this.folderOf(key).delete(key)) this.deleted.add(key);
  }

  private folderOf(key: string): Map<string, Uint8Array> {
    const name = key.slice(0, key.lastIndexOf('/'));
    let folder = this.folders.get(name);
    if (folder === undefined) {
      folder = new Map();
      this.folders.set(name, folder);
    }
    return folder;
  }
}
