import { viewOf } from '../../../cql/bytes/byte-writer.ts';
import { invalid } from '../../../cql/errors.ts';
import {
  FRAME_FLAG,
  FROM_SERVER,
  HEADER_BYTES,
  NEWEST_VERSION,
  OLDEST_VERSION,
  protocolError,
  VERSION_NAMES,
} from '../protocol.ts';
import { BodyReader } from './body-reader.ts';
import type { Format } from './format.ts';
import { Inbox } from './inbox.ts';

/** A cursor over the frames that a client sends. */
export class FrameReader {
  flags = 0;
  stream = 0;
  opcode = 0;
  /** The size of the body: decompressed, once it has been opened. */
  bodyBytes = 0;
  private versionByte = 0;
  private readonly socketBytes = new Inbox();
  private readonly segmentBytes = new Inbox();
  private readonly body = new BodyReader();

  constructor(private readonly format: Format) {}

  push(chunk: Buffer): void {
    this.socketBytes.push(chunk);
  }

  /**
   * Moves to the next frame if it is whole, or too large to wait for; call `open` on it. It throws when the stream
   * makes no sense any more, and the connection must then end.
   */
  next(limitBytes: number): boolean {
    const { segments } = this.format;
    if (segments === null) return this.readHeader(this.socketBytes, limitBytes);
    while (!this.readHeader(this.segmentBytes, limitBytes)) {
      this.stream = 0;
      const payload = segments.read(this.socketBytes);
      if (payload === null) return false;
      this.segmentBytes.push(payload);
    }
    return true;
  }

  /** Consumes the frame and gives its body, valid until the next one. If it throws, later frames are still readable. */
  open(limitBytes: number): BodyReader {
    const { body, bodyBytes, format } = this;
    const inbox = format.segments === null ? this.socketBytes : this.segmentBytes;
    const start = inbox.at + HEADER_BYTES;
    inbox.drop(HEADER_BYTES + bodyBytes);
    if (bodyBytes > limitBytes) {
      throw invalid(`The request has ${bodyBytes} bytes, and the limit is ${limitBytes}: split it into smaller ones`);
    }
    if (this.versionByte !== format.version) {
      throw protocolError(
        this.versionByte & FROM_SERVER
          ? 'The frame is marked as a response: clear the top bit of its version'
          : `This connection speaks protocol ${format.version}, but the frame is of protocol ${this.versionByte}`,
      );
    }
    if ((this.flags & FRAME_FLAG.compressed) === 0 || format.version >= 5 || bodyBytes === 0) {
      return body.over(inbox.bytes, inbox.view, start, start + bodyBytes);
    }
    if (format.compression === null) throw protocolError('The frame is compressed, but STARTUP named no COMPRESSION');
    const plain = format.compression.decompress(inbox.bytes.subarray(start, start + bodyBytes), limitBytes);
    this.bodyBytes = plain.length;
    return body.over(plain, viewOf(plain), 0, plain.length);
  }

  /** Lets go of the buffers that have been read. */
  trim(): void {
    this.socketBytes.trim();
    this.segmentBytes.trim();
    this.body.over(this.socketBytes.bytes, this.socketBytes.view, 0, 0);
  }

  private readHeader(inbox: Inbox, limitBytes: number): boolean {
    if (!inbox.has(4)) return false;
    const { view, at } = inbox;
    this.versionByte = view.getUint8(at);
    this.stream = view.getInt16(at + 2);
    if (this.versionByte !== this.format.version) this.adoptVersion(this.versionByte & ~FROM_SERVER);
    if (!inbox.has(HEADER_BYTES)) return false;
    this.flags = view.getUint8(at + 1);
    this.opcode = view.getUint8(at + 4);
    this.bodyBytes = view.getInt32(at + 5);
    if (this.bodyBytes < 0) throw protocolError('The length of the frame is negative');
    return this.bodyBytes > limitBytes || inbox.has(HEADER_BYTES + this.bodyBytes);
  }

  private adoptVersion(version: number): void {
    // Clients of protocols 1 and 2 can only read a refusal in their own layout.
    if (!this.format.settled && version >= 1 && version <= NEWEST_VERSION) this.format.version = version;
    if (version >= OLDEST_VERSION && version <= NEWEST_VERSION) return;
    // Drivers match on these words to step down to another version.
    throw protocolError(
      `Invalid or unsupported protocol version (${version}); supported versions are (${VERSION_NAMES.join(', ')})`,
    );
  }
}
