import type { Compute } from '../../compute/contract.ts';
import type { ControlPlane } from '../../control-plane/contract.ts';
import type { Environment } from '../../cql/plan/plan.ts';
import type { Trace } from '../../cql/system/state.ts';

/** What the coordinator works with. */
export interface Surroundings {
  readonly controlPlane: ControlPlane;
  readonly compute: Compute;
  readonly environment: Environment & { after(delayMs: number, task: () => void): unknown };
  readonly datacenter: string;
  readonly traces: { of(tenant: string): readonly Trace[] };
}
