export interface LogSettings {
  /** How long reads may rely on a sign that the log was not sealed. A taker waits that long. */
  readonly leaseMs: number;
  /** How far writing may run ahead of the durable prefix. */
  readonly slotsInFlight: number;
  /** While a slot is in flight, the least time before the next is sent, unless that is full. Requests cost money. */
  readonly intervalMs: number;
}

/** The owner's end of one log. Slots are counted from 0, and each is written at most once. */
export interface SlotWriter {
  /**
   * True once the slot is durable; false if a seal was in the way. After false or a failure the log is over.
   * `quiet` says that the process has nothing else to do, so that waiting may block it for a moment.
   */
  write(slot: number, bytes: Uint8Array, quiet: boolean): Promise<boolean>;
  /** Whether the log was sealed at `nextSlot`. Meaningful only if every slot below that is durable. */
  isSealed(nextSlot: number): Promise<boolean>;
  /** No write may be in flight. */
  close(): Promise<void>;
}

export interface StoredSlot {
  /** The object that holds it, for error messages. */
  readonly key: string;
  readonly slot: number;
  readonly bytes: Uint8Array;
}

/** Where logs keep their slots. */
export interface LogStore {
  readonly settings: LogSettings;
  /** Does no I/O until it is used. */
  writer(logId: string): SlotWriter;
  /**
   * Ends a log, whether or not it was ever written to or sealed before, and gives the number of its slots. Everyone
   * gets the same number, those slots are durable, and the owner acknowledges none beyond them.
   */
  seal(logId: string): Promise<number>;
  /**
   * The number of slots that a log has so far, without disturbing its owner. They include all that were acknowledged
   * before the call. If the log is known to be sealed, it is damage to find no seal after them.
   */
  end(logId: string, isSealed: boolean): Promise<number>;
  /** The slots from `from` up to, and without, `to`, which is not past the log's end. */
  read(logId: string, from: number, to: number): AsyncIterable<StoredSlot>;
}

export function logPrefix(logId: string): string {
  return `wal/${logId}/`;
}
