/** An open file. The methods that end in `Now` block the event loop, and save a trip to the thread pool. */
export interface DiskFile {
  sizeBytes(): number;
  /** Fills `into` as far as the file reaches, and gives the number of bytes read. */
  read(into: Uint8Array, position: number): Promise<number>;
  readNow(into: Uint8Array, position: number): number;
  write(bytes: Uint8Array, position: number): Promise<void>;
  writeNow(bytes: Uint8Array, position: number): void;
  /** Makes the file's bytes and length survive a power cut, but not its name. */
  sync(): Promise<void>;
  syncNow(): void;
  close(): void;
}

/** A local POSIX file system. It is injected so that tests can lose whatever was not synced. */
export interface Disk {
  /** Nothing if there is no such file. */
  open(path: string, access: 'read' | 'write'): DiskFile | undefined;
  /** The path must be free. */
  create(path: string): DiskFile;
  /** Nothing if there is no such file. */
  sizeBytes(path: string): number | undefined;
  /** Gives a file a second name, atomically. False if that name is taken. */
  link(from: string, to: string): Promise<boolean>;
  /** Succeeds if there is no such file. */
  unlink(path: string): Promise<void>;
  /** Its parent must exist. Succeeds if it exists itself. */
  makeDirectory(path: string): Promise<void>;
  /** The names in a directory, those of directories followed by `/`. None if there is no such directory. */
  listDirectory(path: string): Promise<string[]>;
  /** Makes the directory's entries survive a power cut. */
  syncDirectory(path: string): Promise<void>;
}
