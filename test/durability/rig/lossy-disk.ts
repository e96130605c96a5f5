import { basename, dirname } from 'node:path';
import { pause, type Runtime } from '../../../storage/runtime/runtime.ts';
import type { Disk, DiskFile } from '../../../storage/store/disk.ts';

const SECTOR_BYTES = 512;

/** Says whether one unsynced sector, length or directory entry reached the platter before the power went. */
export type Survival = () => boolean;

class File {
  cached: Buffer = Buffer.alloc(0);
  private durable: Buffer = Buffer.alloc(0);

  read(into: Uint8Array, position: number): number {
    return position >= this.cached.length ? 0 : this.cached.copy(into, 0, position);
  }

  write(bytes: Uint8Array, position: number): void {
    const end = position + bytes.length;
    if (end > this.cached.length) this.cached = Buffer.concat([this.cached], end);
    this.cached.set(bytes, position);
  }

  /** A sync covers what was written before it began. */
  beginSync(): () => void {
    const written = Buffer.from(this.cached);
    return () => {
      this.durable = written;
    };
  }

  cutPower(survives: Survival): void {
    if (this.cached.equals(this.durable)) return;
    const torn = Buffer.concat([this.durable], survives() ? this.cached.length : this.durable.length);
    for (let at = 0; at < torn.length; at += SECTOR_BYTES) {
      if (survives()) this.cached.copy(torn, at, at, at + SECTOR_BYTES);
    }
    this.durable = torn;
    this.cached = Buffer.from(torn);
  }
}

class Directory {
  cached = new Map<string, File | Directory>();
  private readonly durable = new Map<string, File | Directory>();

  beginSync(): () => void {
    const entries = new Map(this.cached);
    return () => {
      for (const name of this.durable.keys()) if (!this.cached.has(name)) this.durable.delete(name);
      for (const [name, entry] of entries) this.durable.set(name, entry);
    };
  }

  cutPower(survives: Survival): void {
    for (const name of this.durable.keys()) if (!this.cached.has(name) && survives()) this.durable.delete(name);
    for (const [name, entry] of this.cached) if (survives()) this.durable.set(name, entry);
    this.cached = new Map(this.durable);
    for (const entry of this.cached.values()) entry.cutPower(survives);
  }
}

/** A machine's disk, in memory. Its page cache outlives a process; a power cut drops or tears what was not synced. */
export class LossyDisk {
  readonly root = new Directory();

  /** `isSkipped` is asked at each sync. If it says so, that one does nothing, as if it had been taken out. */
  constructor(readonly isSkipped: () => boolean = () => false) {}

  /** Kill the processes first. */
  cutPower(survives: Survival): void {
    this.root.cutPower(survives);
  }
}

/** One process's view of a lossy disk. Once the process is killed, whatever it tries fails and changes nothing. */
export class Mount implements Disk {
  alive = true;
  /** The process is killed on the brink of this many more syncs, where a crash can do most harm. */
  syncsToLive = Number.POSITIVE_INFINITY;
  openFiles = 0;
  /** While set, writes fail as on a full disk. */
  full = false;

  constructor(
    private readonly disk: LossyDisk,
    private readonly runtime: Runtime,
  ) {}

  open(path: string): DiskFile | undefined {
    const file = this.find(path);
    return file instanceof File ? this.handle(file) : undefined;
  }

  create(path: string): DiskFile {
    const file = new File();
    if (!this.add(path, file)) throw new Error(`${path} exists`);
    return this.handle(file);
  }

  sizeBytes(path: string): number | undefined {
    const entry = this.find(path);
    return entry instanceof File ? entry.cached.length : entry?.cached.size;
  }

  link(from: string, to: string): Promise<boolean> {
    return this.later(() => {
      const file = this.find(from);
      if (file === undefined) throw new Error(`${from} does not exist`);
      return this.add(to, file);
    });
  }

  async unlink(path: string): Promise<void> {
    await this.later(() => this.find(path) && this.directory(dirname(path)).cached.delete(basename(path)));
  }

  async makeDirectory(path: string): Promise<void> {
    await this.later(() => this.add(path, new Directory()));
  }

  listDirectory(path: string): Promise<string[]> {
    return this.later(() => {
      const entries = this.find(path) === undefined ? [] : [...this.directory(path).cached];
      return entries.map(([name, entry]) => (entry instanceof Directory ? `${name}/` : name));
    });
  }

  async syncDirectory(path: string): Promise<void> {
    await this.later(this.beginSync(this.directory(path)));
  }

  private handle(file: File): DiskFile {
    this.openFiles++;
    const write = (bytes: Uint8Array, position: number): void => {
      if (this.full) throw new Error('ENOSPC: no space left on device');
      file.write(bytes, position);
    };
    return {
      sizeBytes: () => this.now(() => file.cached.length),
      read: (into, position) => this.later(() => file.read(into, position)),
      readNow: (into, position) => this.now(() => file.read(into, position)),
      write: (bytes, position) => this.later(() => write(bytes, position)),
      writeNow: (bytes, position) => this.now(() => write(bytes, position)),
      sync: () => this.later(this.beginSync(file)),
      syncNow: () => this.now(this.beginSync(file)),
      close: () => {
        this.openFiles--;
      },
    };
  }

  private beginSync(target: File | Directory): () => void {
    if (--this.syncsToLive === 0) this.alive = false;
    return this.disk.isSkipped() ? () => undefined : target.beginSync();
  }

  private add(path: string, entry: File | Directory): boolean {
    const { cached } = this.directory(dirname(path));
    if (cached.has(basename(path))) return false;
    cached.set(basename(path), entry);
    return true;
  }

  private directory(path: string): Directory {
    const directory = this.find(path);
    if (!(directory instanceof Directory)) throw new Error(`${path} is not a directory`);
    return directory;
  }

  private find(path: string): File | Directory | undefined {
    let entry: File | Directory | undefined = this.now(() => this.disk.root);
    for (const name of path.split('/').filter(Boolean)) {
      entry = entry instanceof Directory ? entry.cached.get(name) : undefined;
    }
    return entry;
  }

  private now<Result>(action: () => Result): Result {
    if (!this.alive) throw new Error('The process was killed');
    return action();
  }

  private async later<Result>(action: () => Result): Promise<Result> {
    await pause(this.runtime);
    return this.now(action);
  }
}
