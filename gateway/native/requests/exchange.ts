import type { Prepared, Result } from '../../coordinator/contract.ts';
import type { Tracer } from './tracer.ts';

/** What the answer to a request depends on, besides its result. */
export class Exchange {
  /** Errors repeat it. */
  consistency = 1;
  /** The client would rather not be sent the columns' metadata again. */
  skipMetadata = false;
  /** Protocol 5: the id of the metadata that the client holds. Null if the statement has none to hold. */
  metadataId: Uint8Array | null = null;
  /** Protocols 3 and 4: the column arrays whose metadata the client is known to hold. */
  heldColumns: WeakSet<object> | null = null;
  /** Until its plan shows otherwise, the reply may be a whole page of rows. */
  mayRead = true;
  tracer: Tracer | null = null;
  wantsUsage = false;

  constructor(readonly stream: number) {}
}

export type Reply =
  | Result
  | { readonly kind: 'prepared'; readonly prepared: Prepared }
  | { readonly kind: 'supported' | 'ready' | 'authenticate' | 'authenticated' };
