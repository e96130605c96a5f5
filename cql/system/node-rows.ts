import type { Keyspace } from '../schema/model.ts';
import type { Fields } from './encode.ts';
import { CQL_VERSION, type NodeInfo, RACK, RELEASE_VERSION, type SystemState } from './state.ts';

/** The rows about gateways and the requests that they traced. */
export const ROWS_OF_NODE: Readonly<Record<string, (state: SystemState) => Fields[]>> = {
  local: (state) => [
    {
      ...nodeFields(state.local, state),
      key: 'local',
      bootstrapped: 'COMPLETED',
      cluster_name: state.clusterName,
      cql_version: CQL_VERSION,
      gossip_generation: 0,
      native_protocol_version: '5',
      partitioner: 'org.apache.cassandra.dht.Murmur3Partitioner',
    },
  ],

  // Its key has no port, so it can show only one gateway at an address.
  peers: (state) => [...new Map(state.peers.map((peer) => [peer.address, nodeFields(peer, state)])).values()],
  peers_v2: (state) => state.peers.map((peer) => nodeFields(peer, state)),

  sessions: ({ traces }) =>
    traces.map((trace) => ({
      session_id: trace.id,
      client: trace.client,
      command: 'QUERY',
      coordinator: trace.coordinator,
      coordinator_port: trace.coordinatorPort,
      duration: Math.round(trace.durationMicros),
      request: trace.request,
      started_at: Math.floor(trace.startedAtMs),
      parameters: trace.parameters,
    })),

  events: ({ traces }) =>
    traces.flatMap((trace) =>
      trace.events.map((event) => ({
        session_id: trace.id,
        event_id: event.id,
        activity: event.activity,
        source: trace.coordinator,
        source_elapsed: Math.round(event.elapsedMicros),
        source_port: trace.coordinatorPort,
        thread: 'gateway',
      })),
    ),
};

/** The rows that tools poll about a keyspace. An index or a view is built by the time its CREATE returns. */
export const ROWS_OF_STATUS: Readonly<Record<string, (keyspace: Keyspace, state: SystemState) => Fields[]>> = {
  // Despite its name, `table_name` holds the keyspace.
  IndexInfo: ({ name, tables }) =>
    tables.flatMap((table) => table.indexes.map((index) => ({ table_name: name, index_name: index.name }))),

  built_views: (keyspace) => viewFields(keyspace).map((view) => ({ ...view, status_replicated: true })),
  view_builds_in_progress: () => [],
  view_build_status: (keyspace, { local, peers }) =>
    viewFields(keyspace).flatMap((view) =>
      [local, ...peers].map((node) => ({ ...view, host_id: node.hostId, status: 'SUCCESS' })),
    ),

  size_estimates: estimateFields,
  table_estimates: (keyspace, state) =>
    estimateFields(keyspace, state).flatMap((estimate) =>
      ['local_primary', 'primary'].map((rangeType) => ({ ...estimate, range_type: rangeType })),
    ),
};

function nodeFields({ hostId, address, port, tokens }: NodeInfo, state: SystemState): Fields {
  const endpoints = ['broadcast', 'listen', 'native', 'rpc'].flatMap((role) => [
    [`${role}_address`, address],
    [`${role}_port`, port],
  ]);
  return {
    ...Object.fromEntries(endpoints),
    peer: address,
    peer_port: port,
    data_center: state.datacenter,
    host_id: hostId,
    rack: RACK,
    release_version: RELEASE_VERSION,
    schema_version: state.schemaVersion,
    tokens,
  };
}

function viewFields({ tables }: Keyspace): Fields[] {
  return tables.filter((table) => table.view !== null).map((view) => ({ view_name: view.name }));
}

function estimateFields(keyspace: Keyspace, state: SystemState): Fields[] {
  return state.sizeEstimates(keyspace).map((estimate) => ({
    table_name: estimate.table,
    range_start: estimate.startToken,
    range_end: estimate.endToken,
    mean_partition_size: Math.round(estimate.meanPartitionBytes),
    partitions_count: Math.round(estimate.partitionCount),
  }));
}
