import type { Eventually } from '../../cql/eventually.ts';
import type { Principal } from '../coordinator/contract.ts';

export interface Credential extends Principal {
  /** An open connection is refused from then on. */
  readonly expiresAtMs: number;
}

/** One check for both doors. */
export interface Authenticator {
  /** Whose tenant token this is. Fails with `bad_credentials`. */
  tenantToken(jwt: string): Eventually<Credential>;
}
