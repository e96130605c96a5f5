import type { Eventually } from '../../../cql/eventually.ts';
import type { SchemaEvent } from '../../../cql/schema/model.ts';
import type { Principal } from '../../coordinator/contract.ts';
import type { BodyReader } from '../framing/body-reader.ts';
import type { Compression } from '../framing/compression.ts';
import { FRAME_FLAG, OPCODE, protocolError } from '../protocol.ts';
import type { Endpoints, Services } from '../services.ts';
import type { Exchange, Reply } from './exchange.ts';
import { logIn, readRegister, readStartup } from './handshake.ts';
import type { MetadataHistory } from './metadata-history.ts';
import { Statements } from './statements.ts';
import { Tracer } from './tracer.ts';

/** The key of a custom payload that asks for a request's read and write units. */
const USAGE_REQUEST = 'ebbdb-usage';

/** What one connection's messages mean: who is asking, and what may be asked next. */
export class Conversation {
  /** What STARTUP asked for. */
  compression: Compression | null = null;
  expiresAtMs = Number.POSITIVE_INFINITY;
  /** Set once the client has logged in. */
  statements: Statements | null = null;
  private step: 'STARTUP' | 'AUTH_RESPONSE' | 'checking' | 'done' = 'STARTUP';
  private unsubscribe: (() => void) | null = null;

  constructor(
    private readonly services: Services,
    private readonly history: MetadataHistory,
    private readonly endpoints: Endpoints,
    private readonly onSchemaEvent: (event: SchemaEvent) => void,
  ) {}

  answer(version: number, opcode: number, flags: number, body: BodyReader, exchange: Exchange): Eventually<Reply> {
    if (flags & FRAME_FLAG.customPayload) exchange.wantsUsage = readPayloadKeys(body, version).includes(USAGE_REQUEST);
    switch (opcode) {
      case OPCODE.execute:
        return this.begin(flags, exchange).execute(body, exchange);
      case OPCODE.query:
        return this.begin(flags, exchange).query(body, exchange);
      case OPCODE.batch:
        return this.begin(flags, exchange).batch(body, exchange);
      case OPCODE.prepare:
        return this.begin(flags, exchange).prepare(body, exchange);
      case OPCODE.options:
        return { kind: 'supported' };
      case OPCODE.startup:
        return this.startUp(body, version);
      case OPCODE.authResponse:
        return this.authenticate(body, version);
      case OPCODE.register:
        return this.register(body);
      default:
        throw protocolError(`No request has the opcode 0x${opcode.toString(16).padStart(2, '0')}`);
    }
  }

  close(): void {
    this.unsubscribe?.();
  }

  private begin(flags: number, exchange: Exchange): Statements {
    const statements = this.loggedIn();
    if (flags & FRAME_FLAG.tracing) {
      exchange.tracer = new Tracer(this.services, statements.session.tenant, this.endpoints);
    }
    return statements;
  }

  private loggedIn(): Statements {
    if (this.statements !== null) return this.statements;
    throw protocolError(this.step === 'checking' ? 'Wait for AUTH_SUCCESS first' : `Send ${this.step} first`);
  }

  private startUp(body: BodyReader, version: number): Reply {
    if (this.step !== 'STARTUP') throw protocolError('This connection has already sent STARTUP');
    this.compression = readStartup(body, version);
    const { anonymous } = this.services;
    if (anonymous === null) {
      this.step = 'AUTH_RESPONSE';
      return { kind: 'authenticate' };
    }
    this.admit(anonymous, version);
    return { kind: 'ready' };
  }

  private async authenticate(body: BodyReader, version: number): Promise<Reply> {
    if (this.step !== 'AUTH_RESPONSE') throw protocolError('Send AUTH_RESPONSE only in answer to AUTHENTICATE');
    this.step = 'checking';
    try {
      const credential = await logIn(body, this.services.authenticator);
      this.expiresAtMs = credential.expiresAtMs;
      this.admit(credential, version);
      return { kind: 'authenticated' };
    } catch (error) {
      this.step = 'AUTH_RESPONSE';
      throw error;
    }
  }

  private admit({ tenant, role }: Principal, version: number): void {
    const { address, port } = this.endpoints;
    const session = { tenant, role, keyspace: null, address, port };
    this.statements = new Statements(this.services.coordinator, this.history, session, version);
    this.step = 'done';
  }

  private register(body: BodyReader): Reply {
    const { tenant } = this.loggedIn().session;
    if (readRegister(body)) this.unsubscribe ??= this.services.coordinator.onSchemaEvent(tenant, this.onSchemaEvent);
    return { kind: 'ready' };
  }
}

function readPayloadKeys(body: BodyReader, version: number): string[] {
  if (version < 4) throw protocolError('Custom payloads need protocol 4 or later');
  return body.list(() => {
    const key = body.string();
    body.value();
    return key;
  });
}
