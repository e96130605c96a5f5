import { invalid } from '../../errors.ts';
import type { Environment } from '../../plan/plan.ts';
import { isKeyList, type Partitions } from '../../restrictions/partitions.ts';
import type { Tuple } from '../../restrictions/restriction.ts';
import type { Slice, TermLookup } from '../../rows/source.ts';
import type { Bindings } from '../../terms/term.ts';
import type { BoundValue } from '../../types/type.ts';
import { MAX_NEAREST_ROWS } from '../nearest.ts';
import { type SelectPlan, UNLIMITED } from '../plan.ts';
import { decodePagingState, type Position, partitionsFrom } from './paging.ts';

export interface SelectOptions {
  readonly values: readonly BoundValue[];
  /** 0 is no paging. */
  readonly pageSize: number;
  readonly pagingState: Uint8Array | null;
  readonly nowSeconds: number | null;
}

/** One page of a SELECT, with its values bound. Plain data, and the same for every shard. */
export interface Query {
  readonly bindings: Bindings;
  readonly nowSeconds: number;
  /** Those of earlier pages are left out. */
  readonly partitions: Partitions;
  readonly slices: readonly Slice[];
  readonly partitionOperands: readonly Tuple[];
  readonly rowOperands: readonly Tuple[];
  readonly lookup: TermLookup | null;
  /** What ANN OF searches for. */
  readonly vector: Uint8Array | null;
  /** What earlier pages have left of the LIMIT. */
  readonly limit: number;
  readonly partitionLimit: number;
  /** 0 if the result must come whole. */
  readonly pageSize: number;
  /** Set if the last page ended inside a partition. */
  readonly resume: Position | null;
}

export function bindQuery(plan: SelectPlan, options: SelectOptions, environment: Environment): Query {
  const { access, nearest } = plan;
  const bindings = plan.markers.bind(options.values, environment);
  const { checks } = plan.selection;
  for (let index = 0; index < checks.length; index++) checks[index](bindings);
  let limit = plan.limit(bindings);
  let partitions = access.partitions(bindings);
  if (nearest !== null && limit > MAX_NEAREST_ROWS)
    throw invalid(`ANN OF needs a LIMIT of at most ${MAX_NEAREST_ROWS}.`);
  const slices = access.slices(bindings);
  const namesNothing = slices.length === 0 || (isKeyList(partitions) && partitions.length === 0);
  const aggregates = plan.isTotal || plan.grouping !== null;
  if (plan.ranking !== null && nearest === null && (aggregates || !namesNothing)) refusePaging(options.pageSize);

  const isWhole = plan.ranking !== null || plan.isTotal;
  let resume: Position | null = null;
  if (options.pagingState !== null && !isWhole) {
    const state = decodePagingState(plan, options.pagingState);
    limit = Math.min(limit, state.limit);
    partitions = partitionsFrom(partitions, state.position);
    if (state.position.boundary !== null) resume = state.position;
  }
  return {
    bindings,
    nowSeconds: options.nowSeconds ?? Math.floor(environment.wallMs() / 1000),
    partitions,
    slices,
    partitionOperands: access.partitionFilter.bind(bindings),
    rowOperands: access.rowFilter.bind(bindings),
    lookup: access.lookup === null ? null : access.lookup(bindings),
    vector: nearest === null ? null : nearest.vector(bindings),
    limit,
    partitionLimit: plan.partitionLimit(bindings),
    pageSize: isWhole ? 0 : options.pageSize,
    resume,
  };
}

function refusePaging(pageSize: number): void {
  if (pageSize === 0 || pageSize >= UNLIMITED) return;
  throw invalid(
    'A query with both ORDER BY and IN on the partition key cannot be paged. Turn paging off (a page size of 0), ' +
      'or drop ORDER BY and sort in the client.',
  );
}
