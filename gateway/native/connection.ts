import type { Socket } from 'node:net';
import { CqlError } from '../../cql/errors.ts';
import { LIMITS } from '../../cql/limits.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import { Format } from './framing/format.ts';
import { FrameReader } from './framing/frame-reader.ts';
import { FrameWriter } from './framing/frame-writer.ts';
import { Segments } from './framing/segments.ts';
import { OPCODE, protocolError } from './protocol.ts';
import { writeError } from './replies/errors.ts';
import { writeReply, writeSchemaEvent } from './replies/replies.ts';
import { Conversation } from './requests/conversation.ts';
import { Exchange, type Reply } from './requests/exchange.ts';
import type { MetadataHistory } from './requests/metadata-history.ts';
import type { Endpoints, Services } from './services.ts';

/** While a connection is past one of the first four, nothing more is read from it. */
export const CONNECTION_LIMITS = {
  /** As many as there are streams: on a slow store, writes are only fast when thousands share a commit. */
  requestsInFlight: 32_768,
  readsInFlight: 256,
  bytesInFlight: LIMITS.requestBytes,
  unsentBytes: 4 * 1024 * 1024,
  /** Events cannot be held back, so a client that reads none of them is dropped. */
  unsentEvents: 10_000,
  /** A frame from a client that has not logged in. */
  handshakeBytes: 64 * 1024,
  handshakeMs: 30_000,
  /** How long a closing connection waits for its last replies to be made and read. */
  closingMs: 5000,
} as const;

/** One client's socket: it turns frames into replies, at the pace at which the client and the shards take them. */
export class Connection {
  private readonly format = new Format();
  private readonly reader = new FrameReader(this.format);
  private readonly writer: FrameWriter;
  private readonly conversation: Conversation;
  private requestsInFlight = 0;
  private readsInFlight = 0;
  private bytesInFlight = 0;
  private unsentEvents = 0;
  private paused = false;
  private closing = false;
  private scheduled = false;
  private cancelDeadline: () => void;

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    history: MetadataHistory,
  ) {
    this.writer = new FrameWriter(socket, this.format);
    this.conversation = new Conversation(services, history, endpointsOf(socket), (event) => this.announce(event));
    this.cancelDeadline = services.runtime.after(CONNECTION_LIMITS.handshakeMs, () => {
      if (this.conversation.statements === null) socket.destroy();
    });
    socket.on('data', (chunk: Buffer) => {
      if (this.closing) return;
      this.reader.push(chunk);
      this.serve();
    });
    socket.on('drain', () => this.serve());
    // A reset is the client's way to leave; 'close' follows.
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      this.closing = true;
      this.cancelDeadline();
      this.conversation.close();
    });
  }

  /** Takes no more requests, answers those under way, and hangs up. */
  close(): void {
    if (this.closing) return;
    this.closing = true;
    this.cancelDeadline();
    this.cancelDeadline = this.services.runtime.after(CONNECTION_LIMITS.closingMs, () => this.socket.destroy());
    this.schedule();
  }

  /** Starts every request that has arrived and has room, then sends what is ready in one write. */
  private serve(): void {
    const expired = this.hasExpired();
    let room = this.hasRoom();
    try {
      while (room && !this.closing && this.reader.next(this.frameLimitBytes())) {
        if (expired) throw new CqlError('unauthorized', 'The token has expired: connect again with a new one');
        this.start();
        room = this.hasRoom();
      }
    } catch (error) {
      this.fail(new Exchange(this.reader.stream), error);
      this.close();
    }
    this.reader.trim();
    this.writer.flush();
    // A closing connection reads on and discards: unread bytes would turn its end into a reset, and lose replies.
    this.setPaused(!room && !this.closing);
    if (this.closing && this.requestsInFlight === 0) this.socket.end();
  }

  private start(): void {
    const { reader } = this;
    const exchange = new Exchange(reader.stream);
    const limitBytes = this.frameLimitBytes();
    if (reader.bodyBytes > limitBytes && this.conversation.statements === null) {
      throw protocolError(`Until the client has logged in, a frame may hold ${limitBytes} bytes at most`);
    }
    try {
      const body = reader.open(limitBytes);
      const reply = this.conversation.answer(this.format.version, reader.opcode, reader.flags, body, exchange);
      if (reply instanceof Promise) {
        this.follow(reply, exchange, reader.bodyBytes);
        return;
      }
      this.send(exchange, reply);
      if (reader.opcode === OPCODE.startup) this.settleFormat();
    } catch (error) {
      this.fail(exchange, error);
    }
  }

  private follow(pending: Promise<Reply>, exchange: Exchange, bodyBytes: number): void {
    const reads = Number(exchange.mayRead);
    this.requestsInFlight++;
    this.readsInFlight += reads;
    this.bytesInFlight += bodyBytes;
    pending.then(
      (reply) => {
        this.landed(reads, bodyBytes);
        try {
          this.send(exchange, reply);
        } catch (error) {
          this.fail(exchange, error);
        }
      },
      (error: unknown) => {
        this.landed(reads, bodyBytes);
        this.fail(exchange, error);
      },
    );
  }

  private landed(reads: number, bodyBytes: number): void {
    this.requestsInFlight--;
    this.readsInFlight -= reads;
    this.bytesInFlight -= bodyBytes;
    this.schedule();
  }

  private send(exchange: Exchange, reply: Reply): void {
    const { statements } = this.conversation;
    if (reply.kind === 'keyspace' && statements !== null) statements.session.keyspace = reply.keyspace;
    writeReply(this.writer, reply, exchange, this.format.version);
  }

  private fail(exchange: Exchange, error: unknown): void {
    if (!(error instanceof CqlError)) this.services.onError(error);
    const told =
      error instanceof CqlError
        ? error
        : new CqlError('server_error', "Internal error: the server's log has the cause");
    writeError(this.writer, told, exchange, this.format.version);
  }

  private announce(event: SchemaEvent): void {
    this.unsentEvents = this.socket.writableLength === 0 ? 0 : this.unsentEvents + 1;
    if (this.unsentEvents > CONNECTION_LIMITS.unsentEvents || this.hasExpired()) this.close();
    if (this.closing) return;
    writeSchemaEvent(this.writer, event);
    this.schedule();
  }

  /** The answer to STARTUP is the last frame to travel plain. */
  private settleFormat(): void {
    const { format } = this;
    const { compression } = this.conversation;
    this.writer.flush();
    format.settled = true;
    if (format.version >= 5) format.segments = new Segments(compression !== null);
    else format.compression = compression;
  }

  /** Serves once the promises that are settling now have all run, so that one group commit makes one write. */
  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    process.nextTick(() => {
      this.scheduled = false;
      this.serve();
    });
  }

  private setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    if (paused) this.socket.pause();
    else this.socket.resume();
  }

  private hasRoom(): boolean {
    return (
      this.requestsInFlight < CONNECTION_LIMITS.requestsInFlight &&
      this.readsInFlight < CONNECTION_LIMITS.readsInFlight &&
      this.bytesInFlight < CONNECTION_LIMITS.bytesInFlight &&
      this.socket.writableLength < CONNECTION_LIMITS.unsentBytes
    );
  }

  private hasExpired(): boolean {
    return this.services.runtime.wallMs() >= this.conversation.expiresAtMs;
  }

  private frameLimitBytes(): number {
    return this.conversation.statements === null ? CONNECTION_LIMITS.handshakeBytes : LIMITS.requestBytes;
  }
}

function endpointsOf({ localAddress, localPort, remoteAddress }: Socket): Endpoints {
  return { address: plainAddress(localAddress), port: localPort ?? 0, clientAddress: plainAddress(remoteAddress) };
}

/** Without the wrapping of IPv4 in IPv6, or a zone. A socket that is already gone has no address. */
function plainAddress(address = '0.0.0.0'): string {
  return address.replace(/^::ffff:(?=\d+\.)|%.*$/g, '');
}
