import { connect } from 'node:net';
import { Inbox } from '../../../gateway/native/framing/inbox.ts';
import { cqlOf, type Door, type Load, type Request, wrongAnswer } from './load.ts';
import { JsonValues } from './values.ts';

/** Each carries one request at a time. */
const MOST_CONNECTIONS = 64;
const PAGE_SIZE = 5000;

/** Speaks HTTP/1.1 on bare sockets: Node's own client costs as much as the server that it would measure. */
export function httpDoor(url: string, token: string): Door {
  return async (load, inFlight) => {
    await Promise.all(
      Array.from({ length: Math.min(inFlight, MOST_CONNECTIONS) }, () => drive(new URL(url), token, load)),
    );
  };
}

function drive(url: URL, token: string, load: Load): Promise<void> {
  const headers = `Host: ${url.host}\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json`;
  const socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true });
  const inbox = new Inbox();
  let n = -1;
  let request = load.requests[0];
  let sentAtMs = 0;

  function send(): void {
    n = load.take();
    if (n < 0) {
      socket.destroy();
      return;
    }
    request = load.requests[n % load.requests.length];
    const body = JSON.stringify(bodyOf(request, n));
    const path = request.batch ? '/v1/batch' : '/v1/cql';
    sentAtMs = performance.now();
    socket.write(`POST ${path} HTTP/1.1\r\n${headers}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  function receive(): void {
    const headEnd = inbox.bytes.subarray(0, inbox.end).indexOf('\r\n\r\n');
    if (headEnd < 0) return;
    const head = inbox.bytes.toString('latin1', 0, headEnd);
    const length = /content-length: (\d+)/i.exec(head)?.[1];
    if (length === undefined) throw wrongAnswer(request, n, head);
    if (!inbox.has(headEnd + 4 + Number(length))) return;
    const body = inbox.bytes.toString('utf8', headEnd + 4, inbox.end);
    inbox.at = inbox.end;
    if (/^HTTP\/1.1 (429|503|504)/.test(head)) load.fail(body);
    else if (isRight(request, n, JSON.parse(body).rows)) load.succeed(performance.now() - sentAtMs);
    else throw wrongAnswer(request, n, body);
    send();
  }

  return new Promise((resolve, reject) => {
    socket
      .on('connect', send)
      .on('error', reject)
      .on('close', () => resolve());
    socket.on('end', () => reject(new Error('The server closed the connection')));
    socket.on('data', (chunk: Buffer) => {
      try {
        inbox.push(chunk);
        receive();
      } catch (error) {
        socket.destroy(error as Error);
      }
    });
  });
}

function bodyOf(request: Request, n: number): object {
  const { batch } = request;
  if (batch === undefined) return { ...statementOf(request, n), pageSize: PAGE_SIZE };
  return { type: 'logged', statements: Array.from({ length: batch }, (_, at) => statementOf(request, n * batch + at)) };
}

function statementOf(request: Request, n: number): { cql: string; params: unknown[] } {
  const values = new JsonValues();
  request.bind?.(values, n);
  return { cql: cqlOf(request, n), params: values.list };
}

function isRight(request: Request, n: number, rows: object[] | undefined): boolean {
  const expected = new JsonValues();
  if (rows?.length !== (request.expect?.(expected, n) ?? 0)) return false;
  const values = rows.flatMap((row) => Object.values(row));
  return values.length === expected.list.length && values.every((value, index) => value === expected.list[index]);
}
