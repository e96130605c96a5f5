export const NATIVE_KINDS = [
  'ascii',
  'bigint',
  'blob',
  'boolean',
  'counter',
  'date',
  'decimal',
  'double',
  'duration',
  'float',
  'inet',
  'int',
  'smallint',
  'text',
  'time',
  'timestamp',
  'timeuuid',
  'tinyint',
  'uuid',
  'varint',
] as const;

export type NativeKind = (typeof NATIVE_KINDS)[number];

/** Types are plain, immutable data. Whatever is nested in another type is frozen. */
export type CqlType = NativeType | ListType | SetType | MapType | TupleType | UserType | VectorType;

export interface NativeType {
  readonly kind: NativeKind;
}

export interface ListType {
  readonly kind: 'list';
  readonly element: CqlType;
  readonly frozen: boolean;
}

export interface SetType {
  readonly kind: 'set';
  readonly element: CqlType;
  readonly frozen: boolean;
}

export interface MapType {
  readonly kind: 'map';
  readonly key: CqlType;
  readonly value: CqlType;
  readonly frozen: boolean;
}

export interface TupleType {
  readonly kind: 'tuple';
  readonly elements: readonly CqlType[];
}

export interface UserType {
  readonly kind: 'udt';
  readonly keyspace: string;
  readonly name: string;
  readonly fields: readonly { readonly name: string; readonly type: CqlType }[];
  readonly frozen: boolean;
}

export interface VectorType {
  readonly kind: 'vector';
  readonly element: CqlType;
  readonly dimensions: number;
}

export const NATIVE = Object.fromEntries(NATIVE_KINDS.map((kind) => [kind, { kind }])) as Record<
  NativeKind,
  NativeType
>;

/** A value in its wire encoding. An empty one is not null. */
export type Value = Uint8Array | null;

/** What a client binds to a marker. `undefined` is the protocol's "unset". */
export type BoundValue = Value | undefined;

/** Whether each element or field of such a column is a cell of its own. */
export function isMultiCell(type: CqlType): type is (ListType | SetType | MapType | UserType) & { frozen: false } {
  return 'frozen' in type && !type.frozen;
}
