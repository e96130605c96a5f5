import type { Keyspace, Schema } from '../schema/model.ts';

export const RELEASE_VERSION = '5.0.0';
export const CQL_VERSION = '3.4.7';
export const DEFAULT_DATACENTER = 'datacenter1';
export const RACK = 'rack1';

/** What the system tables and DESCRIBE show to one tenant. */
export interface SystemState {
  readonly schema: Schema;
  /** A UUID that is the same on every gateway that has the same schema. */
  readonly schemaVersion: string;
  readonly clusterName: string;
  readonly datacenter: string;
  readonly local: NodeInfo;
  readonly peers: readonly NodeInfo[];
  readonly traces: readonly Trace[];
  sizeEstimates(keyspace: Keyspace): readonly SizeEstimate[];
}

/** A gateway, which drivers take for a node. */
export interface NodeInfo {
  /** A UUID. */
  readonly hostId: string;
  /** The IP address and port of the native protocol, as clients reach them. */
  readonly address: string;
  readonly port: number;
  /** In decimal. */
  readonly tokens: readonly string[];
}

/** About the tokens after `startToken` and through `endToken`, both in decimal. */
export interface SizeEstimate {
  readonly table: string;
  readonly startToken: string;
  readonly endToken: string;
  readonly partitionCount: number;
  readonly meanPartitionBytes: number;
}

export interface Trace {
  /** A timeuuid. */
  readonly id: Uint8Array;
  /** IP addresses. */
  readonly client: string;
  readonly coordinator: string;
  readonly coordinatorPort: number;
  readonly request: string;
  readonly parameters: Readonly<Record<string, string>>;
  readonly startedAtMs: number;
  readonly durationMicros: number;
  readonly events: readonly TraceEvent[];
}

export interface TraceEvent {
  /** A timeuuid. */
  readonly id: Uint8Array;
  readonly activity: string;
  readonly elapsedMicros: number;
}
