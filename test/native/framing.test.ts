import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../cql/limits.ts';
import { Inbox } from '../../gateway/native/framing/inbox.ts';
import { byte, frame, int, join, list, OP, short, string, stringMap, value } from './messages.ts';
import { connected, RawClient } from './raw-client.ts';
import { scriptedDoor } from './scripted-door.ts';

const PROTOCOL_ERROR = 0x000a;
const FORMATS = [
  [3, undefined],
  [3, 'snappy'],
  [4, undefined],
  [4, 'lz4'],
  [4, 'snappy'],
  [5, undefined],
  [5, 'lz4'],
] as const;

async function expectEcho(client: RawClient, bytes = Buffer.from('still here')): Promise<void> {
  const { rows } = (await client.query('', { values: [bytes] })).rows();
  expect(rows[0][0]?.equals(bytes)).toBe(true);
}

describe('negotiation', () => {
  test.each([0x42, 0x41, 6])(
    'version %i is refused in a plain v5 frame, in words that drivers know',
    async (version) => {
      const client = new RawClient((await scriptedDoor()).port, version);
      client.socket.write(client.frame(300, OP.options));
      const answer = await client.next();
      expect(answer).toMatchObject({ version: 5, stream: 300 });
      expect(answer.error()).toEqual({
        code: PROTOCOL_ERROR,
        message: expect.stringContaining('Invalid or unsupported protocol version'),
      });
      await client.closed;
    },
  );

  test('version 2 is refused in its own layout', async () => {
    const { socket } = new RawClient((await scriptedDoor()).port, 2);
    socket.write(Buffer.of(2, 0, 7, OP.options, 0, 0, 0, 0));
    const [reply] = await once(socket, 'data');
    expect(reply.subarray(0, 12)).toEqual(join(Buffer.of(0x82, 0, 7, OP.error), int(reply.length - 8), int(10)));
  });

  test.each([3, 4, 5])('v%i: OPTIONS, then STARTUP with unknown options', async (version) => {
    const client = new RawClient((await scriptedDoor()).port, version);
    const answer = await client.call(OP.options);
    expect(answer).toMatchObject({ version, opcode: OP.supported });
    expect(Object.fromEntries(answer.list(() => [answer.string(), answer.list(() => answer.string())]))).toEqual({
      CQL_VERSION: ['3.4.7'],
      COMPRESSION: ['snappy', 'lz4'],
      PROTOCOL_VERSIONS: ['3/v3', '4/v4', '5/v5'],
    });
    expect((await client.startUp(undefined, { NEVER_HEARD_OF: 'it' })).opcode).toBe(OP.ready);
  });

  test.each([
    [4, { COMPRESSION: 'zstd' }],
    [5, { COMPRESSION: 'snappy' }],
    [4, { CQL_VERSION: '2.0.0' }],
    [4, { CQL_VERSION: '' }],
  ])('v%i: STARTUP with %j is refused, and can be tried again', async (version, options) => {
    const client = new RawClient((await scriptedDoor()).port, version);
    expect((await client.startUp(undefined, options)).error().code).toBe(PROTOCOL_ERROR);
    expect((await client.query('')).error()).toEqual({ code: PROTOCOL_ERROR, message: 'Send STARTUP first' });
    await client.startUp();
    await expectEcho(client);
  });
});

describe.each(FORMATS)('v%i, compression %s', (version, compression) => {
  test('values of any size and entropy come back', async () => {
    const client = await connected((await scriptedDoor()).port, version, compression);
    for (const outputLength of [1, 600, 131_030, 131_071, 400_000]) {
      await expectEcho(client, createHash('shake128', { outputLength }).digest());
    }
    const before = client.bytesReceived;
    await expectEcho(client, Buffer.alloc(1_000_000, 'ebb'));
    expect(client.bytesReceived - before < 100_000).toBe(compression !== undefined);
  });

  test('frames sent together, and cut anywhere, are each answered', async () => {
    const client = await connected((await scriptedDoor()).port, version, compression);
    const streams = [0, 1, 255, 256, 32_767];
    const frames = streams.map((stream) => client.frame(stream, OP.query, client.queryBody('', { values: [stream] })));
    for (const octet of client.wrap(join(...frames))) {
      client.socket.write(byte(octet));
      await new Promise(setImmediate);
    }
    for (const stream of streams) {
      const answer = await client.next();
      expect([answer.stream, answer.rows().rows]).toEqual([stream, [[int(stream)]]]);
    }
  });

  test('no body, however damaged, is a server error or ends the connection', async () => {
    const door = await scriptedDoor();
    const client = await connected(door.port, version, compression);
    const valid = client.queryBody('SELECT', { values: [1, 'two'], pageSize: 5, timestamp: 9 });
    const damaged = fc.tuple(fc.nat(valid.length), fc.nat(255), fc.nat(valid.length)).map(([at, octet, cut]) => {
      return Buffer.from(valid)
        .fill(octet, at, Math.min(at + 1, valid.length))
        .subarray(0, valid.length - (cut >> 2));
    });
    const bodies = fc.oneof(
      damaged,
      fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)),
    );
    for (const [opcode, flags, body] of fc.sample(fc.tuple(fc.nat(17), fc.nat(15), bodies), {
      seed: 1,
      numRuns: 300,
    })) {
      await client.call(opcode, body, flags);
    }
    expect(door.errors).toEqual([]);
    await expectEcho(client);
  });
});

describe('a bad frame gets a protocol error', () => {
  const query = (tail: Buffer): Buffer => frame(4, 0, 9, OP.query, join(value(''), tail));
  const compressed = (body: Buffer): Buffer => frame(4, 1, 9, OP.query, body);

  test.each([
    ['an unknown opcode', undefined, frame(4, 0, 9, 0x7f, join())],
    ["a response's opcode", undefined, frame(4, 0, 9, OP.ready, join())],
    ['the response bit', undefined, frame(0x84, 0, 9, OP.options, join())],
    ['another version', undefined, frame(3, 0, 9, OP.options, join())],
    ['a second STARTUP', undefined, frame(4, 0, 9, OP.startup, stringMap({ CQL_VERSION: '3.0.0' }))],
    ['a login that nobody asked for', undefined, frame(4, 0, 9, OP.authResponse, value('\0token\0x'))],
    ['an unknown event', undefined, frame(4, 0, 9, OP.register, list([string('WEATHER')]))],
    ['a short body', undefined, query(short(1))],
    ['an unknown consistency', undefined, query(join(short(11), byte(0)))],
    ['a value of length -3', undefined, query(join(short(1), byte(1), list([int(-3)])))],
    ['pages of 0 rows', undefined, query(join(short(1), byte(4), int(0)))],
    ['broken UTF-8', undefined, frame(4, 0, 9, OP.query, join(value(byte(0xff)), short(1), byte(0)))],
    ['an unknown kind of batch', undefined, frame(4, 0, 9, OP.batch, join(byte(3), list([]), short(1), byte(0)))],
    ['compression that was not agreed', undefined, compressed(byte(0))],
    ['LZ4 that claims 2 GiB', 'lz4', compressed(join(int(2 ** 31), byte(0)))],
    ['LZ4 that is shorter than it claims', 'lz4', compressed(join(int(50), Buffer.of(0x10, 1)))],
    ['Snappy that claims 4 GiB', 'snappy', compressed(Buffer.of(0xff, 0xff, 0xff, 0xff, 0x0f, 0))],
    ['broken Snappy', 'snappy', compressed(Buffer.of(9, 0xff, 0xff))],
  ] as const)('%s, and the connection lives', async (_, compression, bytes) => {
    const client = await connected((await scriptedDoor()).port, 4, compression);
    client.socket.write(bytes);
    const answer = await client.next();
    expect([answer.stream, answer.error().code]).toEqual([9, PROTOCOL_ERROR]);
    await expectEcho(client);
  });

  test.each([
    ['a negative length', 4, 5],
    ["damage to a segment's header", 5, 0],
    ["damage to a segment's payload", 5, 8],
  ])('%s, and only that connection ends', async (_, version, at) => {
    const { port } = await scriptedDoor();
    const [client, other] = [await connected(port, version), await connected(port, version)];
    const bytes = client.wrap(client.frame(1, OP.options));
    bytes[at] ^= 0x80;
    client.socket.write(bytes);
    expect((await client.next()).error().code).toBe(PROTOCOL_ERROR);
    await client.closed;
    await expectEcho(other);
  });

  test('a large frame before login is not waited for', async () => {
    const client = new RawClient((await scriptedDoor()).port, 4);
    client.socket.write(join(Buffer.of(4, 0, 0, 0, OP.startup), int(1_000_000)));
    expect((await client.next()).error().code).toBe(PROTOCOL_ERROR);
    await client.closed;
  });
});

test('a request past the limit is refused at its header, and passed over', async () => {
  const client = await connected((await scriptedDoor()).port, 4);
  client.socket.write(join(Buffer.of(4, 0, 0, 0, OP.query), int(LIMITS.requestBytes + 1)));
  expect((await client.next()).error()).toEqual({ code: 0x2200, message: expect.stringContaining('split it') });
  client.socket.write(Buffer.alloc(LIMITS.requestBytes + 1));
  await expectEcho(client);
});

test('a frame that arrives in small pieces is copied only a few times over', () => {
  const inbox = new Inbox();
  const buffers = new Set<Buffer>();
  const piece = Buffer.alloc(100);
  for (let count = 0; count < 100_000; count++) {
    inbox.push(piece);
    buffers.add(inbox.bytes);
  }
  expect(inbox.end).toBe(10_000_000);
  expect([...buffers].reduce((sum, { length }) => sum + length, 0)).toBeLessThan(4 * inbox.end);
});
