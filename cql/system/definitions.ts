// The system tables, with the columns that Cassandra 5.0 gives them.

const NODE = 'data_center text, host_id uuid, rack text, release_version text, schema_version uuid, tokens set<text>';
const ESTIMATE = 'range_start text, range_end text, mean_partition_size bigint, partitions_count bigint';

const OPTIONS = `additional_write_policy text, allow_auto_snapshot boolean, bloom_filter_fp_chance double,
  caching frozen<map<text, text>>, cdc boolean, comment text, compaction frozen<map<text, text>>,
  compression frozen<map<text, text>>, crc_check_chance double, dclocal_read_repair_chance double,
  default_time_to_live int, extensions frozen<map<text, blob>>, gc_grace_seconds int, id uuid,
  incremental_backups boolean, max_index_interval int, memtable text, memtable_flush_period_in_ms int,
  min_index_interval int, read_repair text, read_repair_chance double, speculative_retry text`;

const COLUMNS = `columns (keyspace_name text, table_name text, column_name text, clustering_order text,
  column_name_bytes blob, kind text, position int, type text, PRIMARY KEY (keyspace_name, table_name, column_name))`;

/** For each keyspace, what follows CREATE TABLE. */
export const DEFINITIONS: Readonly<Record<string, readonly string[]>> = {
  system: [
    `local (key text PRIMARY KEY, ${NODE}, bootstrapped text, broadcast_address inet, broadcast_port int,
      cluster_name text, cql_version text, gossip_generation int, listen_address inet, listen_port int,
      native_protocol_version text, partitioner text, rpc_address inet, rpc_port int, truncated_at map<uuid, blob>)`,
    `peers (peer inet PRIMARY KEY, ${NODE}, preferred_ip inet, rpc_address inet)`,
    `peers_v2 (peer inet, peer_port int, ${NODE}, native_address inet, native_port int, preferred_ip inet,
      preferred_port int, PRIMARY KEY (peer, peer_port))`,
    '"IndexInfo" (table_name text, index_name text, value blob, PRIMARY KEY (table_name, index_name))',
    'built_views (keyspace_name text, view_name text, status_replicated boolean, PRIMARY KEY (keyspace_name, view_name))',
    `view_builds_in_progress (keyspace_name text, view_name text, start_token text, end_token text, keys_built bigint,
      last_token text, PRIMARY KEY (keyspace_name, view_name, start_token, end_token))`,
    `size_estimates (keyspace_name text, table_name text, ${ESTIMATE},
      PRIMARY KEY (keyspace_name, table_name, range_start, range_end))`,
    `table_estimates (keyspace_name text, table_name text, range_type text, ${ESTIMATE},
      PRIMARY KEY (keyspace_name, table_name, range_type, range_start, range_end))`,
  ],
  system_schema: [
    'keyspaces (keyspace_name text PRIMARY KEY, durable_writes boolean, replication frozen<map<text, text>>)',
    `tables (keyspace_name text, table_name text, ${OPTIONS}, flags frozen<set<text>>,
      PRIMARY KEY (keyspace_name, table_name))`,
    `views (keyspace_name text, view_name text, ${OPTIONS}, base_table_id uuid, base_table_name text,
      include_all_columns boolean, where_clause text, PRIMARY KEY (keyspace_name, view_name))`,
    COLUMNS,
    `column_masks (keyspace_name text, table_name text, column_name text, function_argument_nulls frozen<list<boolean>>,
      function_argument_types frozen<list<text>>, function_argument_values frozen<list<text>>, function_keyspace text,
      function_name text, PRIMARY KEY (keyspace_name, table_name, column_name))`,
    `dropped_columns (keyspace_name text, table_name text, column_name text, dropped_time timestamp, kind text,
      type text, PRIMARY KEY (keyspace_name, table_name, column_name))`,
    `indexes (keyspace_name text, table_name text, index_name text, kind text, options frozen<map<text, text>>,
      PRIMARY KEY (keyspace_name, table_name, index_name))`,
    `types (keyspace_name text, type_name text, field_names frozen<list<text>>, field_types frozen<list<text>>,
      PRIMARY KEY (keyspace_name, type_name))`,
    `functions (keyspace_name text, function_name text, argument_types frozen<list<text>>,
      argument_names frozen<list<text>>, body text, called_on_null_input boolean, language text, return_type text,
      PRIMARY KEY (keyspace_name, function_name, argument_types))`,
    `aggregates (keyspace_name text, aggregate_name text, argument_types frozen<list<text>>, final_func text,
      initcond text, return_type text, state_func text, state_type text,
      PRIMARY KEY (keyspace_name, aggregate_name, argument_types))`,
    `triggers (keyspace_name text, table_name text, trigger_name text, options frozen<map<text, text>>,
      PRIMARY KEY (keyspace_name, table_name, trigger_name))`,
  ],
  system_virtual_schema: [
    'keyspaces (keyspace_name text PRIMARY KEY)',
    'tables (keyspace_name text, table_name text, comment text, PRIMARY KEY (keyspace_name, table_name))',
    COLUMNS,
  ],
  system_distributed: [
    `view_build_status (keyspace_name text, view_name text, host_id uuid, status text,
      PRIMARY KEY ((keyspace_name, view_name), host_id))`,
  ],
  system_traces: [
    `sessions (session_id uuid PRIMARY KEY, client inet, command text, coordinator inet, coordinator_port int,
      duration int, request text, started_at timestamp, parameters map<text, text>)`,
    `events (session_id uuid, event_id timeuuid, activity text, source inet, source_elapsed int, source_port int,
      thread text, PRIMARY KEY (session_id, event_id))`,
  ],
};
