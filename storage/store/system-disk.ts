import fs from 'node:fs';
import { link, mkdir, open, readdir, unlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Disk, DiskFile } from './disk.ts';

const read = promisify(fs.read);
const write = promisify(fs.write);
const fdatasync = promisify(fs.fdatasync);

/** A store holds tenants' data and, in development, a signing key. */
const FILE_MODE = 0o600;
const DIRECTORY_MODE = 0o700;

class SystemFile implements DiskFile {
  constructor(private readonly descriptor: number) {}

  sizeBytes(): number {
    return fs.fstatSync(this.descriptor).size;
  }

  async read(into: Uint8Array, position: number): Promise<number> {
    return (await read(this.descriptor, into, 0, into.length, position)).bytesRead;
  }

  readNow(into: Uint8Array, position: number): number {
    return fs.readSync(this.descriptor, into, 0, into.length, position);
  }

  async write(bytes: Uint8Array, position: number): Promise<void> {
    for (let done = 0; done < bytes.length; ) {
      done += (await write(this.descriptor, bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  }

  writeNow(bytes: Uint8Array, position: number): void {
    for (let done = 0; done < bytes.length; ) {
      done += fs.writeSync(this.descriptor, bytes, done, bytes.length - done, position + done);
    }
  }

  sync(): Promise<void> {
    return fdatasync(this.descriptor);
  }

  syncNow(): void {
    fs.fdatasyncSync(this.descriptor);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}

/** Turns one expected system error into a result, and throws any other. */
function expecting<Result>(code: string, result: Result): (error: unknown) => Result {
  return (error) => {
    if ((error as NodeJS.ErrnoException).code !== code) throw error;
    return result;
  };
}

export const systemDisk: Disk = {
  open(path: string, access: 'read' | 'write'): DiskFile | undefined {
    try {
      return new SystemFile(fs.openSync(path, access === 'read' ? 'r' : 'r+'));
    } catch (error) {
      return expecting('ENOENT', undefined)(error);
    }
  },
  create: (path: string): DiskFile => new SystemFile(fs.openSync(path, 'wx', FILE_MODE)),
  sizeBytes: (path: string): number | undefined => fs.statSync(path, { throwIfNoEntry: false })?.size,
  link: (from: string, to: string): Promise<boolean> => link(from, to).then(() => true, expecting('EEXIST', false)),
  unlink: (path: string): Promise<void> => unlink(path).catch(expecting('ENOENT', undefined)),
  makeDirectory: (path: string): Promise<void> =>
    mkdir(path, DIRECTORY_MODE).then(() => undefined, expecting('EEXIST', undefined)),
  async listDirectory(path: string): Promise<string[]> {
    const entries = await readdir(path, { withFileTypes: true }).catch(expecting('ENOENT', []));
    return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
  },
  async syncDirectory(path: string): Promise<void> {
    const directory = await open(path, 'r');
    try {
      await directory.sync();
    } finally {
      await directory.close();
    }
  },
};
