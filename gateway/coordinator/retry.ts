import { StaleCall } from '../../compute/contract.ts';
import type { ControlPlane } from '../../control-plane/contract.ts';
import { CqlError } from '../../cql/errors.ts';
import type { Eventually } from '../../cql/eventually.ts';

/** Each failure means that yet another schema change overtook the call. */
const MAX_ATTEMPTS = 32;

/** Runs `attempt`, which must plan afresh each time, until it is not refused as stale. */
export async function retryStale<T>(
  controlPlane: Pick<ControlPlane, 'refresh'>,
  attempt: () => Eventually<T>,
): Promise<T> {
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof StaleCall)) throw error;
    }
    await controlPlane.refresh();
  }
  throw new CqlError('overloaded', 'The schema kept changing under this request, and nothing was done. Send it again.');
}
