import { CqlError } from '../../../cql/errors.ts';
import type { Eventually } from '../../../cql/eventually.ts';
import type { Authenticator, Credential } from '../../auth/authenticator.ts';
import type { BodyReader } from '../framing/body-reader.ts';
import { COMPRESSIONS, type Compression } from '../framing/compression.ts';
import { protocolError } from '../protocol.ts';

const EVENT_TYPES = ['TOPOLOGY_CHANGE', 'STATUS_CHANGE', 'SCHEMA_CHANGE'];
const TOKEN_USER = 'token';

/** Checks a STARTUP and gives the compression that it asks for. Options that we do not know are ignored. */
export function readStartup(body: BodyReader, version: number): Compression | null {
  const options = new Map(body.list(() => [body.string().toUpperCase(), body.string()]));
  const major = /^(\d+)\.\d+/.exec(options.get('CQL_VERSION') ?? '')?.[1];
  if (major === undefined || Number(major) < 3) throw protocolError('STARTUP needs a CQL_VERSION of 3.0.0 or later');

  const name = options.get('COMPRESSION')?.toLowerCase();
  if (name === undefined) return null;
  const compression = COMPRESSIONS.get(name);
  if (compression === undefined) throw protocolError(`There is no compression named ${name}: use lz4 or snappy`);
  if (version >= 5 && name !== 'lz4') throw protocolError(`Protocol 5 cannot compress with ${name}: use lz4`);
  return compression;
}

/** Checks an AUTH_RESPONSE, which is SASL PLAIN: an identity to act as, a user and a password, with NUL between. */
export function logIn(body: BodyReader, authenticator: Authenticator): Eventually<Credential> {
  const fields = new TextDecoder().decode(body.value() ?? undefined).split('\0');
  if (fields.length !== 3 || fields[1] !== TOKEN_USER) {
    throw new CqlError(
      'bad_credentials',
      `Roles with passwords are not supported yet: log in as the user '${TOKEN_USER}', with a tenant's token as the password`,
    );
  }
  return authenticator.tenantToken(fields[2]);
}

/** Checks a REGISTER, and says whether it asks for schema changes. */
export function readRegister(body: BodyReader): boolean {
  const types = body.list(() => body.string().toUpperCase());
  const unknown = types.find((type) => !EVENT_TYPES.includes(type));
  if (unknown !== undefined) throw protocolError(`There is no event named ${unknown}: use ${EVENT_TYPES.join(', ')}`);
  return types.includes('SCHEMA_CHANGE');
}
