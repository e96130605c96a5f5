import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import { Inbox } from '../../../gateway/native/framing/inbox.ts';
import { FRAME_FLAG, HEADER_BYTES, OPCODE } from '../../../gateway/native/protocol.ts';
import { writeShortBytes, writeString } from '../../../gateway/native/replies/notation.ts';
import { type Door, type Load, type Request, wrongAnswer } from './load.ts';
import { WireValues } from './values.ts';

const CONNECTIONS = 4;
const VERSION = 4;
const LOCAL_QUORUM = 6;
const PAGE_SIZE = 5000;
const QUERY_FLAG = { values: 0x01, skipMetadata: 0x02, pageSize: 0x04 };
const ROWS_KIND = 2;
const MORE_PAGES = 0x02;
/** Unavailable, overloaded, the timeouts and the failures have codes from 0x1000 to 0x1fff. */
const LOAD_ERRORS = 0x1;

/** Speaks protocol 4, with one write for all the requests that one read makes room for. */
export function nativeDoor(port: number): Door {
  return async (load, inFlight) => {
    const clients = Array.from({ length: Math.min(CONNECTIONS, inFlight) }, () => new NativeClient(port, load));
    try {
      await Promise.all(clients.map((client) => client.open()));
      await Promise.all(clients.map((client) => client.drive(inFlight / clients.length)));
    } finally {
      for (const client of clients) client.socket.destroy();
    }
  };
}

class NativeClient {
  readonly socket: Socket;
  private readonly inbox = new Inbox();
  private readonly bound = new WireValues(new ByteWriter(65_536));
  private readonly expected = new WireValues(new ByteWriter(65_536));
  private readonly preparedIds: Uint8Array[] = [];
  /** By stream. */
  private readonly numbers: number[] = [];
  private readonly sentAtMs: number[] = [];
  private inFlight = 0;

  constructor(
    port: number,
    private readonly load: Load,
  ) {
    this.socket = connect({ host: '127.0.0.1', port, noDelay: true });
    this.socket.on('data', (chunk: Buffer) => this.inbox.push(chunk));
    this.socket.on('end', () => this.socket.destroy(new Error('The server closed the connection')));
  }

  async open(): Promise<void> {
    await this.call(OPCODE.startup, (out) => {
      out.short(1);
      writeString(out, 'CQL_VERSION');
      writeString(out, '3.0.0');
    });
    for (const [index, { cql }] of this.load.requests.entries()) {
      if (typeof cql !== 'string') continue;
      const body = await this.call(OPCODE.prepare, (out) => out.value(Buffer.from(cql)));
      this.preparedIds[index] = body.subarray(6, 6 + body.readUInt16BE(4));
    }
  }

  drive(streams: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const flush = (): void => (this.inFlight === 0 ? resolve() : this.flush());
      this.socket.on('error', reject).on('data', () => {
        try {
          this.receive(performance.now());
          flush();
        } catch (error) {
          this.socket.destroy(error as Error);
        }
      });
      for (let stream = 0; stream < streams; stream++) this.send(stream, performance.now());
      flush();
    });
  }

  private async call(opcode: number, writeBody: (out: ByteWriter) => void): Promise<Buffer> {
    const begun = this.beginFrame(0, opcode);
    writeBody(this.bound.out);
    this.bound.out.endValue(begun);
    this.flush();
    while (this.frameEnd() < 0) await once(this.socket, 'data');
    const { inbox } = this;
    const [start, end] = [this.bodyStart(), this.frameEnd()];
    if (inbox.bytes[inbox.at + 4] === OPCODE.error) throw new Error(this.errorMessage(start));
    inbox.at = end;
    return inbox.bytes.subarray(start, end);
  }

  private receive(nowMs: number): void {
    const { inbox } = this;
    for (let end = this.frameEnd(); end >= 0; end = this.frameEnd()) {
      const stream = inbox.view.getInt16(inbox.at + 2);
      const n = this.numbers[stream];
      const request = this.load.requests[n % this.load.requests.length];
      const start = this.bodyStart();
      if (inbox.bytes[inbox.at + 4] !== OPCODE.error) {
        if (!this.isRight(request, n, start, end))
          throw wrongAnswer(request, n, inbox.bytes.toString('hex', start, end));
        this.load.succeed(nowMs - this.sentAtMs[stream]);
      } else if (inbox.view.getInt32(start) >> 12 === LOAD_ERRORS) this.load.fail(this.errorMessage(start));
      else throw wrongAnswer(request, n, this.errorMessage(start));
      inbox.at = end;
      this.inFlight--;
      this.send(stream, nowMs);
    }
  }

  /** The row count and the rows end a result, so they can be compared without reading the metadata before them. */
  private isRight(request: Request, n: number, start: number, end: number): boolean {
    const { view, bytes } = this.inbox;
    if (request.expect === undefined) return view.getInt32(start) !== ROWS_KIND;
    if (view.getInt32(start) !== ROWS_KIND || view.getInt32(start + 4) & MORE_PAGES) return false;
    const { out } = this.expected;
    out.length = 4;
    const rowCount = request.expect(this.expected, n);
    out.view.setInt32(0, rowCount);
    return end - out.length > start && out.bytes.compare(bytes, end - out.length, end, 0, out.length) === 0;
  }

  private send(stream: number, nowMs: number): void {
    const n = this.load.take();
    if (n < 0) return;
    this.inFlight++;
    this.numbers[stream] = n;
    this.sentAtMs[stream] = nowMs;
    const kind = n % this.load.requests.length;
    const request = this.load.requests[kind];
    const { cql, batch } = request;
    const { out } = this.bound;
    const prepared = typeof cql === 'string';
    const begun = this.beginFrame(stream, batch ? OPCODE.batch : prepared ? OPCODE.execute : OPCODE.query);
    if (batch) {
      out.byte(0);
      out.short(batch);
      for (let index = 0; index < batch; index++) {
        out.byte(1);
        writeShortBytes(out, this.preparedIds[kind]);
        this.bind(request, n * batch + index);
      }
      out.short(LOCAL_QUORUM);
      out.byte(0);
    } else {
      if (prepared) writeShortBytes(out, this.preparedIds[kind]);
      else {
        const text = out.beginValue();
        out.text(cql(n));
        out.endValue(text);
      }
      out.short(LOCAL_QUORUM);
      out.byte(QUERY_FLAG.values | QUERY_FLAG.pageSize | (prepared ? QUERY_FLAG.skipMetadata : 0));
      this.bind(request, n);
      out.int(PAGE_SIZE);
    }
    out.endValue(begun);
  }

  private bind(request: Request, n: number): void {
    const { bound } = this;
    const countAt = bound.out.reserve(2);
    bound.count = 0;
    request.bind?.(bound, n);
    bound.out.view.setUint16(countAt, bound.count);
  }

  private beginFrame(stream: number, opcode: number): number {
    const { out } = this.bound;
    out.int((VERSION << 24) | stream);
    out.byte(opcode);
    return out.beginValue();
  }

  private flush(): void {
    const { out } = this.bound;
    if (out.length === 0) return;
    this.socket.write(out.bytes.subarray(0, out.length));
    if (this.socket.writableLength === 0) out.length = 0;
    else this.bound.out = new ByteWriter(out.bytes.length);
  }

  /** Where the next frame ends, or -1 if it has not all arrived. */
  private frameEnd(): number {
    const { inbox } = this;
    if (!inbox.has(HEADER_BYTES)) return -1;
    const end = inbox.at + HEADER_BYTES + inbox.view.getInt32(inbox.at + 5);
    return end <= inbox.end ? end : -1;
  }

  /** Past any warnings. */
  private bodyStart(): number {
    const { view, at } = this.inbox;
    if ((view.getUint8(at + 1) & FRAME_FLAG.warnings) === 0) return at + HEADER_BYTES;
    let start = at + HEADER_BYTES + 2;
    for (let left = view.getUint16(at + HEADER_BYTES); left > 0; left--) start += 2 + view.getUint16(start);
    return start;
  }

  private errorMessage(start: number): string {
    return this.inbox.bytes.toString('utf8', start + 6, start + 6 + this.inbox.view.getUint16(start + 4));
  }
}
