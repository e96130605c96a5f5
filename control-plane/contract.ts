import type { JWK } from 'jose';
import type { BranchCall, KeyspaceSettings, PlacedKeyspace } from '../compute/contract.ts';
import type { Keyspace } from '../cql/schema/model.ts';

/** What every token must say. Nothing in a token chooses how it is checked. */
export const TOKEN_RULES = { algorithm: 'EdDSA', issuer: 'ebbdb', audience: 'ebbdb' } as const;

/** The built-in role that may do everything in its tenant. */
export const OWNER_ROLE = 'owner';

/** One tenant's keyspaces, kept up to date in place. Every lookup is from memory. */
export interface TenantCatalog {
  /** Rises whenever one of the keyspaces is made, changed or dropped. */
  readonly revision: number;
  /** The same object until the keyspace changes. */
  keyspace(name: string): PlacedKeyspace | undefined;
  keyspaces(): readonly PlacedKeyspace[];
}

export interface BranchRequest {
  readonly tenant: string;
  /** The name that the source had at that time. */
  readonly source: string;
  readonly name: string;
  /** Included. Null is now. */
  readonly atMs: number | null;
}

export interface KeyspaceHistory {
  readonly createdAtMs: number;
  /** The earliest time that a branch of it can have now. */
  readonly earliestMs: number;
  /** Set for a branch. */
  readonly origin: { readonly keyspace: string; readonly atMs: number } | null;
}

export interface TokenRecord {
  readonly id: string;
  /** Null for the operator's admin token. */
  readonly tenant: string | null;
  readonly role: string;
  readonly expiresAtMs: number;
}

export interface IssuedToken extends TokenRecord {
  readonly jwt: string;
}

/** What one keyspace did in one hour. */
export interface UsagePoint {
  readonly startMs: number;
  readonly keyspace: string;
  readonly readUnits: number;
  readonly writeUnits: number;
  /** As last measured in that hour. */
  readonly storedBytes: number;
}

export interface UsageReport {
  readonly readUnits: number;
  readonly writeUnits: number;
  /** Now, whatever the period. */
  readonly storedBytes: number;
  readonly series: readonly UsagePoint[];
}

/** What a gateway needs from the control plane. A change is durable when it resolves, and fails with a CqlError. */
export interface ControlPlane {
  tenant(id: string): TenantCatalog | undefined;
  token(id: string): TokenRecord | undefined;
  publicKey(id: string): JWK | undefined;
  /** Catches up with every change that was acknowledged before the call. */
  refresh(): Promise<void>;

  /** Creates a keyspace, or replaces `current`. Fails with StaleCall unless `current` is the newest of that name. */
  putKeyspace(tenant: string, current: PlacedKeyspace | undefined, schema: Keyspace): Promise<PlacedKeyspace>;
  /** Fails with StaleCall unless `current` is the newest. */
  changeSettings(current: PlacedKeyspace, settings: KeyspaceSettings): Promise<PlacedKeyspace>;
  /** Fails with StaleCall unless `current` is the newest. */
  dropKeyspace(current: PlacedKeyspace): Promise<void>;
  /** The branch becomes a keyspace once `fill` is done. After a StaleCall, ask again. */
  createBranch(request: BranchRequest, fill: (call: BranchCall) => Promise<void>): Promise<PlacedKeyspace>;
  historyOf(keyspace: PlacedKeyspace): KeyspaceHistory;

  createTenant(id: string): Promise<void>;
  issueToken(tenant: string, role: string, lifetimeSeconds: number): Promise<IssuedToken>;
  /** Covers the hours that overlap the period, and includes what has not been appended to the journal yet. */
  usage(tenant: string, fromMs: number, toMs: number): Promise<UsageReport>;
}
