// The protocol as its specification gives it. It shares no code with the server, so that a mistake cannot cancel out.

export const OP = {
  error: 0,
  startup: 1,
  ready: 2,
  authenticate: 3,
  options: 5,
  supported: 6,
  query: 7,
  result: 8,
  prepare: 9,
  execute: 10,
  register: 11,
  event: 12,
  batch: 13,
  authResponse: 15,
  authSuccess: 16,
} as const;

export const join = (...parts: Buffer[]): Buffer => Buffer.concat(parts);
export const byte = (value: number): Buffer => Buffer.of(value);
export const short = (value: number): Buffer => Buffer.of(value >> 8, value);
export const int = (value: number): Buffer => Buffer.of(value >> 24, value >> 16, value >> 8, value);
export const shortBytes = (bytes: Buffer): Buffer => join(short(bytes.length), bytes);
export const string = (text: string): Buffer => shortBytes(Buffer.from(text));
export const list = (items: Buffer[]): Buffer => join(short(items.length), ...items);
export const stringMap = (map: Record<string, string>): Buffer =>
  list(Object.entries(map).map((entry) => join(...entry.map(string))));

/** A number is an int, and `undefined` is unset. */
export type Bound = number | string | Buffer | null | undefined;

export function value(bound: Bound): Buffer {
  if (bound === null || bound === undefined) return int(bound === null ? -1 : -2);
  const bytes = typeof bound === 'number' ? int(bound) : Buffer.from(bound);
  return join(int(bytes.length), bytes);
}

export function frame(version: number, flags: number, stream: number, opcode: number, body: Buffer): Buffer {
  return join(byte(version), byte(flags), short(stream), byte(opcode), value(body));
}

export interface Parameters {
  consistency?: number;
  values?: Bound[];
  named?: Record<string, Bound>;
  skipMetadata?: boolean;
  pageSize?: number;
  pagingState?: Buffer;
  timestamp?: number;
  keyspace?: string;
  nowSeconds?: number;
}

export function parameters(version: number, given: Parameters): Buffer {
  let flags = given.skipMetadata ? 0x02 : 0;
  const part = <T>(flag: number, item: T | undefined, encode: (item: T) => Buffer): Buffer => {
    if (item !== undefined) flags |= flag;
    return item === undefined ? join() : encode(item);
  };
  const tail = join(
    part(0x01, given.values, (values) => list(values.map(value))),
    part(0x41, given.named, (named) =>
      list(Object.entries(named).map(([name, bound]) => join(string(name), value(bound)))),
    ),
    part(0x04, given.pageSize, int),
    part(0x08, given.pagingState, value),
    part(0x20, given.timestamp, (timestamp) => join(int(0), int(timestamp))),
    part(0x80, given.keyspace, string),
    part(0x100, given.nowSeconds, int),
  );
  return join(short(given.consistency ?? 1), version >= 5 ? int(flags) : byte(flags), tail);
}

export interface Metadata {
  /** Each is a name and a type. Absent if the server left them out. */
  columns?: string[];
  count: number;
  partitionKey?: number[];
  pagingState?: Buffer;
  newId?: Buffer;
}

/** A frame from the server, with a cursor over its body. */
export class Answer {
  readonly traceId: string | null;
  readonly warnings: string[];
  readonly payload: Record<string, string>;
  private at = 0;

  constructor(
    readonly version: number,
    readonly flags: number,
    readonly stream: number,
    readonly opcode: number,
    readonly body: Buffer,
  ) {
    this.traceId =
      flags & 0x02
        ? this.take(16)
            .toString('hex')
            .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
        : null;
    this.warnings = flags & 0x08 ? this.list(() => this.string()) : [];
    this.payload = Object.fromEntries(flags & 0x04 ? this.list(() => [this.string(), String(this.value())]) : []);
  }

  take(count = this.body.length - this.at): Buffer {
    this.at += count;
    return this.body.subarray(this.at - count, this.at);
  }

  short(): number {
    return this.take(2).readUInt16BE();
  }

  int(): number {
    return this.take(4).readInt32BE();
  }

  string(): string {
    return this.take(this.short()).toString();
  }

  /** The rest of the body, which is all strings. */
  strings(): string[] {
    return this.at === this.body.length ? [] : [this.string(), ...this.strings()];
  }

  value(): Buffer | null {
    const length = this.int();
    return length < 0 ? null : this.take(length);
  }

  list<T>(item: () => T, length = this.short()): T[] {
    return Array.from({ length }, item);
  }

  error(): { code: number; message: string } {
    if (this.opcode !== OP.error) throw new Error(`Expected an error, and got opcode ${this.opcode}`);
    return { code: this.int(), message: this.string() };
  }

  /** Throws unless this is a result of the given kind. */
  result(kind: 'void' | 'rows' | 'keyspace' | 'prepared' | 'schema'): this {
    if (this.opcode === OP.error) throw new Error(this.error().message);
    const actual = ['', 'void', 'rows', 'keyspace', 'prepared', 'schema'][this.int()];
    if (actual !== kind) throw new Error(`Expected a result of kind ${kind}, and got ${actual}`);
    return this;
  }

  rows(): Metadata & { rows: (Buffer | null)[][] } {
    const metadata = this.result('rows').metadata(false);
    return { ...metadata, rows: this.list(() => this.list(() => this.value(), metadata.count), this.int()) };
  }

  prepared(): Statement {
    const id = this.result('prepared').take(this.short());
    const metadataId = this.version >= 5 ? this.take(this.short()) : null;
    return { id, metadataId, variables: this.metadata(this.version >= 4), result: this.metadata(false) };
  }

  metadata(hasPartitionKey: boolean): Metadata {
    const flags = this.int();
    const metadata: Metadata = { count: this.int() };
    if (hasPartitionKey) metadata.partitionKey = this.list(() => this.short(), this.int());
    if (flags & 0x02) metadata.pagingState = this.take(this.int());
    if (flags & 0x08) metadata.newId = this.take(this.short());
    if (flags & 0x04) return metadata;
    const skipTable = (): string[] => this.list(() => this.string(), 2);
    if (flags & 0x01) skipTable();
    metadata.columns = this.list(() => {
      if ((flags & 0x01) === 0) skipTable();
      return `${this.string()} ${this.type()}`;
    }, metadata.count);
    return metadata;
  }

  /** A code in hexadecimal with its parameters, or a class name without its package. */
  private type(): string {
    const code = this.short();
    if (code === 0) return this.string().replaceAll('org.apache.cassandra.db.marshal.', '');
    let inner: string[] = [];
    if (code === 0x20 || code === 0x22) inner = [this.type()];
    if (code === 0x21) inner = [this.type(), this.type()];
    if (code === 0x30) inner = [this.string(), this.string(), ...this.list(() => `${this.string()} ${this.type()}`)];
    if (code === 0x31) inner = this.list(() => this.type());
    return code.toString(16) + (inner.length > 0 ? `(${inner.join(', ')})` : '');
  }
}

export interface Statement {
  id: Buffer;
  metadataId: Buffer | null;
  variables: Metadata;
  result: Metadata;
}
