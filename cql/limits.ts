const MIB = 1024 * 1024;

/** The sizes past which a request is refused. docs/limits.md lists them for users. */
export const LIMITS = {
  /** A value or a collection element. */
  valueBytes: 16 * MIB,
  statementBytes: 16 * MIB,
  /** A frame or an HTTP body, decompressed: room for the largest value and the request around it. */
  requestBytes: 64 * MIB,
  /** A partition key, or the clustering values of a row. */
  keyBytes: 65_535,
  /** Terms, types and JSON. */
  nestingDepth: 64,
  bindMarkers: 65_535,
  /** The product of a statement's IN lists. */
  keyCombinations: 100_000,
  /** Digits of a varint or decimal, and of any result of arithmetic on them. */
  numberDigits: 10_000,
  /** Twenty years. */
  ttlSeconds: 630_720_000,
  /** A page that grows past this ends early, with a paging state. */
  pageBytes: 8 * MIB,
  /** A result that is not paged. */
  resultBytes: 256 * MIB,
} as const;
