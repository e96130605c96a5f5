export interface ShardRoot {
  readonly tenant: string;
  readonly shardId: string;
  /** Every state from this time on is kept. It never goes back. Null for a shard of which nothing is kept. */
  readonly horizonMs: number | null;
}

export interface LogRoot {
  readonly id: string;
  readonly sealed: boolean;
}

/** What the catalog tells a pass of collection. */
export interface RootSource {
  logs(): readonly LogRoot[];
  /**
   * Moves the horizons durably, and gives every shard that there is as of that step. No branch that is unfinished then,
   * or begun later, may read a state from before its source's horizon.
   */
  advance(): Promise<readonly ShardRoot[]>;
}
