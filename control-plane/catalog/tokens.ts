import { createPrivateKey, createPublicKey } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { type JWK, SignJWT } from 'jose';
import type { Runtime } from '../../storage/runtime/runtime.ts';
import { uniqueId } from '../../storage/store/unique-id.ts';
import { type IssuedToken, TOKEN_RULES, type TokenRecord } from '../contract.ts';
import type { IndexDatabase } from '../index/database.ts';
import { signingKeys, tokens } from '../index/tables.ts';

export type TokenRow = typeof tokens.$inferSelect;
type SigningKeyRow = typeof signingKeys.$inferSelect;

/** What stands before the 32 secret bytes of an Ed25519 key in PKCS #8. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function newSigningKey(runtime: Runtime): SigningKeyRow {
  const secret = Buffer.alloc(32);
  runtime.fillRandom(secret);
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, secret]), format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey(key).export({ format: 'jwk' });
  return { id: uniqueId(runtime), publicKey, privateKey: key.export({ format: 'jwk' }) };
}

/** A JWT counts in whole seconds; the lifetime is rounded up. */
export function tokenRow(who: Omit<TokenRecord, 'expiresAtMs'>, nowMs: number, lifetimeSeconds: number): TokenRow {
  return { ...who, issuedAtMs: nowMs, expiresAtMs: (Math.ceil(nowMs / 1000) + lifetimeSeconds) * 1000 };
}

/** The record of issued tokens, and the key that signs them. The JWTs themselves are stored nowhere. */
export class Tokens {
  private key: SigningKeyRow | undefined;

  constructor(private readonly index: IndexDatabase) {}

  record(id: string): TokenRow | undefined {
    return this.index.select().from(tokens).where(eq(tokens.id, id)).get();
  }

  publicKey(id: string): JWK | undefined {
    const key = this.signingKey();
    return key.id === id ? key.publicKey : undefined;
  }

  /** Ed25519 is deterministic, so the same row always gives the same JWT. */
  async sign({ id, tenant, role, issuedAtMs, expiresAtMs }: TokenRow): Promise<IssuedToken> {
    const key = this.signingKey();
    const jwt = await new SignJWT({ tenant, role })
      .setProtectedHeader({ alg: TOKEN_RULES.algorithm, kid: key.id, typ: 'JWT' })
      .setIssuer(TOKEN_RULES.issuer)
      .setAudience(TOKEN_RULES.audience)
      .setJti(id)
      .setIssuedAt(Math.floor(issuedAtMs / 1000))
      .setExpirationTime(expiresAtMs / 1000)
      .sign(key.privateKey);
    return { id, tenant, role, expiresAtMs, jwt };
  }

  private signingKey(): SigningKeyRow {
    this.key ??= this.index.select().from(signingKeys).all()[0];
    return this.key;
  }
}
