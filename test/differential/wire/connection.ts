import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { int, long, short, shortBytes, sized } from './notation.ts';
import { type Reply, readReply } from './replies.ts';
import { SegmentReader, toSegments } from './segments.ts';

/** `undefined` is unset. */
export type Values = readonly (Buffer | null | undefined)[];

export interface Parameters {
  readonly keyspace?: string;
  readonly pageSize?: number;
  readonly pagingState?: Buffer | null;
  readonly timestamp?: number;
  readonly nowSeconds?: number;
}

export const BATCH_TYPES = ['', 'UNLOGGED', 'COUNTER'] as const;
export type BatchType = (typeof BATCH_TYPES)[number];

const VERSION = 5;
const HEADER_BYTES = 9;
const STREAMS = 0x8000;
const OPCODE = { startup: 1, query: 7, prepare: 9, execute: 10, batch: 13 };
const FLAG = { values: 1, pageSize: 4, pagingState: 8, timestamp: 0x20, keyspace: 0x80, nowSeconds: 0x100 };
const CONSISTENCY_ONE = short(1);

/**
 * A bare client of protocol 5. Unlike a driver it keeps values as bytes, and it can tell the server what time it is,
 * which makes expiry repeatable.
 */
export class Connection {
  private readonly waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  private segments: SegmentReader | null = null;
  private pending: Buffer = Buffer.alloc(0);
  private nextStream = 0;

  private constructor(private readonly socket: Socket) {
    let cause: Error | undefined;
    socket.on('data', (chunk: Buffer) => this.receive(this.segments?.push(chunk) ?? [chunk]));
    socket.on('error', (error) => {
      cause = error;
    });
    socket.on('close', () => {
      for (const { reject } of this.waiting.values()) reject(new Error('The server hung up', { cause }));
    });
  }

  static async open(port: number): Promise<Connection> {
    const socket = connect({ host: '127.0.0.1', port, noDelay: true });
    await once(socket, 'connect');
    const connection = new Connection(socket);
    const reply = await connection.send(OPCODE.startup, [short(1), shortBytes('CQL_VERSION'), shortBytes('3.0.0')]);
    if (reply.kind === 'error') throw new Error(reply.message);
    connection.segments = new SegmentReader();
    return connection;
  }

  query(cql: string, parameters: Parameters = {}): Promise<Reply> {
    return this.send(OPCODE.query, [sized(cql), ...encodeParameters(parameters, [])]);
  }

  prepare(cql: string, keyspace: string): Promise<Reply> {
    return this.send(OPCODE.prepare, [sized(cql), int(1), shortBytes(keyspace)]);
  }

  execute(prepared: { id: Buffer; metadataId: Buffer }, values: Values, parameters: Parameters): Promise<Reply> {
    const ids = [shortBytes(prepared.id), shortBytes(prepared.metadataId)];
    return this.send(OPCODE.execute, [...ids, ...encodeParameters({ ...parameters, keyspace: undefined }, values)]);
  }

  batch(type: BatchType, entries: readonly { cql: string; values: Values }[], parameters: Parameters): Promise<Reply> {
    return this.send(OPCODE.batch, [
      Buffer.of(BATCH_TYPES.indexOf(type)),
      short(entries.length),
      ...entries.flatMap(({ cql, values }) => [Buffer.of(0), sized(cql), encodeValues(values)]),
      ...encodeParameters({ ...parameters, pageSize: undefined }, []),
    ]);
  }

  close(): void {
    this.socket.destroy();
  }

  private send(opcode: number, body: Buffer[]): Promise<Reply> {
    if (this.socket.destroyed) return Promise.reject(new Error('The server hung up'));
    const stream = this.nextStream++ % STREAMS;
    const frame = Buffer.concat([Buffer.of(VERSION, 0), short(stream), Buffer.of(opcode), sized(Buffer.concat(body))]);
    this.socket.write(this.segments ? toSegments(frame) : frame);
    return new Promise((resolve, reject) => this.waiting.set(stream, { resolve, reject }));
  }

  private receive(chunks: Buffer[]): void {
    this.pending = Buffer.concat([this.pending, ...chunks]);
    while (this.pending.length >= HEADER_BYTES) {
      const frame = this.pending;
      const end = HEADER_BYTES + frame.readInt32BE(5);
      if (frame.length < end) return;
      this.pending = frame.subarray(end);
      const stream = frame.readInt16BE(2);
      this.waiting.get(stream)?.resolve(readReply(frame[1], frame[4], frame.subarray(HEADER_BYTES, end)));
      this.waiting.delete(stream);
    }
  }
}

function encodeValues(values: Values): Buffer {
  return Buffer.concat([short(values.length), ...values.map(sized)]);
}

function encodeParameters(parameters: Parameters, values: Values): Buffer[] {
  const { keyspace, pageSize, pagingState, timestamp, nowSeconds } = parameters;
  const fields: Buffer[] = [];
  let flags = 0;
  const add = (flag: number, field: Buffer): void => {
    flags |= flag;
    fields.push(field);
  };
  if (values.length > 0) add(FLAG.values, encodeValues(values));
  if (pageSize) add(FLAG.pageSize, int(pageSize));
  if (pagingState) add(FLAG.pagingState, sized(pagingState));
  if (timestamp !== undefined) add(FLAG.timestamp, long(timestamp));
  if (keyspace !== undefined) add(FLAG.keyspace, shortBytes(keyspace));
  if (nowSeconds !== undefined) add(FLAG.nowSeconds, int(nowSeconds));
  return [CONSISTENCY_ONE, int(flags), ...fields];
}
