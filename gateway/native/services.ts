import type { Environment } from '../../cql/plan/plan.ts';
import type { Authenticator } from '../auth/authenticator.ts';
import type { Coordinator, Principal } from '../coordinator/contract.ts';
import type { TraceStore } from './traces.ts';

export interface Clock extends Environment {
  monotonicMs(): number;
  /** Runs `task` once, after the delay. Returns the way to cancel it. */
  after(delayMs: number, task: () => void): () => void;
}

/** What the connections of one port work with. */
export interface Services {
  readonly coordinator: Coordinator;
  readonly authenticator: Authenticator;
  /** Whom every client is taken for, with no login. Null demands a token. */
  readonly anonymous: Principal | null;
  readonly runtime: Clock;
  readonly traces: TraceStore;
  /** Hears of bugs, not of clients' mistakes. */
  onError(error: unknown): void;
}

/** The two ends of a connection: `address` and `port` are ours. */
export interface Endpoints {
  readonly address: string;
  readonly port: number;
  readonly clientAddress: string;
}
