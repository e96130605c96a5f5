import { errors, type JWK, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import { type ControlPlane, TOKEN_RULES } from '../../control-plane/contract.ts';
import { CqlError } from '../../cql/errors.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { Environment } from '../../cql/plan/plan.ts';
import type { Authenticator, Credential } from './authenticator.ts';

/** Checking a signature costs as much as sixty point reads, so each token is checked once. */
const CACHED_TOKENS = 10_000;
const MAX_TOKEN_LENGTH = 8192;

export interface AdminCredential {
  readonly tenant: null;
  readonly expiresAtMs: number;
}

export class TokenVerifier implements Authenticator {
  private readonly verified = new LRUCache<string, Credential | AdminCredential>({ max: CACHED_TOKENS });

  constructor(
    private readonly controlPlane: Pick<ControlPlane, 'token' | 'publicKey' | 'refresh'>,
    private readonly environment: Environment,
  ) {}

  /** Whose token this is: a tenant's, or the operator's. Fails with `bad_credentials`. */
  verify(jwt: string): Eventually<Credential | AdminCredential> {
    const credential = this.verified.get(jwt);
    return credential !== undefined && credential.expiresAtMs > this.environment.wallMs()
      ? credential
      : this.verifySignature(jwt);
  }

  tenantToken(jwt: string): Eventually<Credential> {
    return andThen(this.verify(jwt), (credential) => {
      if (credential.tenant === null) throw refusal('The admin token cannot run CQL. Use the token of a tenant.');
      return credential;
    });
  }

  private async verifySignature(jwt: string): Promise<Credential | AdminCredential> {
    const { id, expiresAtMs } = await this.claimsOf(jwt);
    // Only a good signature gets this far, so strangers cannot make us read the store.
    if (this.controlPlane.token(id) === undefined) await this.controlPlane.refresh();
    const record = this.controlPlane.token(id);
    if (record === undefined) throw refusal('This database has no record of the token. Ask for a new one.');
    const credential = { tenant: record.tenant, role: record.role, expiresAtMs };
    this.verified.set(jwt, credential);
    return credential;
  }

  private async claimsOf(jwt: string): Promise<{ id: string; expiresAtMs: number }> {
    if (jwt.length > MAX_TOKEN_LENGTH) throw malformed();
    try {
      const { payload } = await jwtVerify<{ jti: string; exp: number }>(jwt, ({ kid }) => this.keyNamed(kid), {
        algorithms: [TOKEN_RULES.algorithm],
        issuer: TOKEN_RULES.issuer,
        audience: TOKEN_RULES.audience,
        requiredClaims: ['exp', 'jti'],
        currentDate: new Date(this.environment.wallMs()),
      });
      return { id: payload.jti, expiresAtMs: payload.exp * 1000 };
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw refusal('The token has expired. Ask for a new one.');
      if (error instanceof errors.JWSInvalid) throw malformed();
      throw error instanceof errors.JOSEError ? foreign() : error;
    }
  }

  private keyNamed(id: string | undefined): JWK {
    const key = typeof id === 'string' ? this.controlPlane.publicKey(id) : undefined;
    if (key === undefined) throw foreign();
    return key;
  }
}

function refusal(message: string): CqlError {
  return new CqlError('bad_credentials', message);
}

function malformed(): CqlError {
  return refusal('The token is not a JWT. Send it whole, as it was issued: three parts joined by dots.');
}

function foreign(): CqlError {
  return refusal('The token was altered, or was issued by another database. Use one that this database issued.');
}
