import type { NativeKind } from '../types/type.ts';
import type { DescribeStatement, SchemaStatement } from './schema-ast.ts';

// What the parser makes. Every name is final: lower-cased, or freed of its quotes. An absent clause is null or empty.
// The parser checks grammar only; what Cassandra answers with Invalid is left to the planners, unless noted.

export type * from './schema-ast.ts';

export type Statement =
  SelectStatement | WriteStatement | BatchStatement | SchemaStatement | DescribeStatement | UseStatement;

export interface QualifiedName {
  readonly keyspace: string | null;
  readonly name: string;
}

/** `varchar` is parsed as `text`. */
export type TypeAst =
  | { readonly kind: 'native'; readonly name: NativeKind }
  | { readonly kind: 'list' | 'set'; readonly element: TypeAst }
  | { readonly kind: 'map'; readonly key: TypeAst; readonly value: TypeAst }
  | { readonly kind: 'tuple'; readonly elements: readonly TypeAst[] }
  | { readonly kind: 'vector'; readonly element: TypeAst; readonly dimensions: number }
  | { readonly kind: 'frozen'; readonly inner: TypeAst }
  | { readonly kind: 'udt'; readonly name: QualifiedName };

export type ConstantForm = 'string' | 'integer' | 'float' | 'boolean' | 'uuid' | 'hex' | 'duration';

/**
 * `text` is as written, with any minus sign and `0x`, except that a string is unquoted, a boolean is lower-case, and
 * the special floats are `NaN`, `Infinity` and `-Infinity`.
 */
export interface Constant {
  readonly kind: 'constant';
  readonly form: ConstantForm;
  readonly text: string;
}

export interface NullLiteral {
  readonly kind: 'null';
}

/** Numbered from 0 in order of appearance, across a whole batch. A name that is used twice makes two markers. */
export interface Marker {
  readonly kind: 'marker';
  readonly index: number;
  readonly name: string | null;
}

/** `[a, b]` (a list or a vector), `{a, b}` and `(a, b)`. `{}` is an empty set, which also stands for an empty map. */
export interface SequenceLiteral<Part> {
  readonly kind: 'list' | 'set' | 'tuple';
  readonly elements: readonly Part[];
}

/** Never empty. Among selectors `{x: 1}` is a map whose key is the column `x`: it is a user type if one is expected. */
export interface MapLiteral<Part> {
  readonly kind: 'map';
  readonly entries: readonly { readonly key: Part; readonly value: Part }[];
}

export interface UserTypeLiteral {
  readonly kind: 'udt';
  readonly fields: readonly { readonly name: string; readonly value: Term }[];
}

/** Also `token(...)`. `count(*)` is `CountRows`; `count(1)` is a call. */
export interface Call<Part> {
  readonly kind: 'call';
  readonly function: QualifiedName;
  readonly arguments: readonly Part[];
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';

export interface Arithmetic<Part> {
  readonly kind: 'arithmetic';
  readonly operator: ArithmeticOperator;
  readonly left: Part;
  readonly right: Part;
}

export interface Negation<Part> {
  readonly kind: 'negation';
  readonly operand: Part;
}

/** `(type) operand` */
export interface TypeHint<Part> {
  readonly kind: 'hint';
  readonly type: TypeAst;
  readonly operand: Part;
}

/** `CAST(operand AS type)` */
export interface Cast<Part> {
  readonly kind: 'cast';
  readonly type: NativeKind;
  readonly operand: Part;
}

/** `(a)` is a tuple of one element: it is mere parentheses unless a tuple is expected. */
export type Term =
  | Constant
  | NullLiteral
  | Marker
  | SequenceLiteral<Term>
  | MapLiteral<Term>
  | UserTypeLiteral
  | Call<Term>
  | Arithmetic<Term>
  | Negation<Term>
  | TypeHint<Term>
  | Cast<Term>;

export interface ColumnSelector {
  readonly kind: 'column';
  readonly name: string;
}

export interface FieldSelector {
  readonly kind: 'field';
  readonly operand: Selector;
  readonly field: string;
}

export interface ElementSelector {
  readonly kind: 'element';
  readonly operand: Selector;
  readonly key: Term;
}

/** `operand[from..to]` */
export interface SliceSelector {
  readonly kind: 'slice';
  readonly operand: Selector;
  readonly from: Term | null;
  readonly to: Term | null;
}

/** The operand is a column, with any fields, elements or slices after it. */
export interface CellMetadataSelector {
  readonly kind: 'writetime' | 'maxwritetime' | 'ttl';
  readonly operand: Selector;
}

export interface CountRows {
  readonly kind: 'count_rows';
}

/** Every term is a selector too. */
export type Selector =
  | Constant
  | NullLiteral
  | Marker
  | SequenceLiteral<Selector>
  | MapLiteral<Selector>
  | UserTypeLiteral
  | Call<Selector>
  | Arithmetic<Selector>
  | Negation<Selector>
  | TypeHint<Selector>
  | Cast<Selector>
  | ColumnSelector
  | FieldSelector
  | ElementSelector
  | SliceSelector
  | CellMetadataSelector
  | CountRows;

export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** What stands left of the operator in WHERE. */
export type RelationSubject =
  | ColumnSelector
  | { readonly kind: 'element'; readonly name: string; readonly key: Term }
  | { readonly kind: 'columns' | 'token'; readonly names: readonly string[] };

/**
 * For a `columns` subject each value is a tuple literal or a marker. `x BETWEEN a AND b` is parsed as the two
 * relations `x >= a` and `x <= b`.
 */
export type Relation =
  | {
      readonly operator: Comparison | 'contains' | 'contains_key' | 'like';
      readonly subject: RelationSubject;
      readonly value: Term;
    }
  | { readonly operator: 'in'; readonly subject: RelationSubject; readonly values: InValues }
  | { readonly operator: 'is_not_null'; readonly subject: ColumnSelector };

/** `IN ?` or `IN (a, b)` */
export type InValues = Marker | { readonly kind: 'terms'; readonly terms: readonly Term[] };

/** An integer constant or a marker: LIMIT, TTL and TIMESTAMP. */
export type IntegerValue = Constant | Marker;

export interface SelectStatement {
  readonly kind: 'select';
  readonly table: QualifiedName;
  readonly json: boolean;
  readonly distinct: boolean;
  /** Empty for `*`. */
  readonly selectors: readonly AliasedSelector[];
  readonly where: readonly Relation[];
  readonly groupBy: readonly Selector[];
  readonly orderBy: readonly Ordering[];
  readonly perPartitionLimit: IntegerValue | null;
  readonly limit: IntegerValue | null;
  readonly allowFiltering: boolean;
}

export interface AliasedSelector {
  readonly selector: Selector;
  readonly alias: string | null;
}

export interface Ordering {
  readonly column: string;
  readonly descending: boolean;
  /** The vector after `ANN OF`. */
  readonly annOf: Term | null;
}

/** A column or a part of one, as SET, DELETE and IF name it. */
export type ColumnTarget =
  | ColumnSelector
  | { readonly kind: 'element'; readonly name: string; readonly key: Term }
  | { readonly kind: 'field'; readonly name: string; readonly field: string };

export type Condition =
  | {
      readonly operator: Comparison | 'contains' | 'contains_key';
      readonly target: ColumnTarget;
      readonly value: Term;
    }
  | { readonly operator: 'in'; readonly target: ColumnTarget; readonly values: InValues };

/**
 * `add` is `c = c + v` or `c += v`, and `c = c -1` with the value -1; `subtract` likewise; `prepend` is `c = v + c`.
 * Only `set` has targets other than a column. The parser refuses `a = b + v`.
 */
export interface Assignment {
  readonly operation: 'set' | 'add' | 'subtract' | 'prepend';
  readonly target: ColumnTarget;
  readonly value: Term;
}

export interface Using {
  readonly ttl: IntegerValue | null;
  readonly timestamp: IntegerValue | null;
}

export type WriteStatement = InsertStatement | UpdateStatement | DeleteStatement;

export interface InsertStatement {
  readonly kind: 'insert';
  readonly table: QualifiedName;
  readonly row:
    | { readonly kind: 'values'; readonly columns: readonly string[]; readonly values: readonly Term[] }
    | { readonly kind: 'json'; readonly value: Constant | Marker; readonly defaultUnset: boolean };
  readonly ifNotExists: boolean;
  readonly using: Using;
}

export interface UpdateStatement {
  readonly kind: 'update';
  readonly table: QualifiedName;
  readonly using: Using;
  readonly assignments: readonly Assignment[];
  readonly where: readonly Relation[];
  readonly ifExists: boolean;
  readonly conditions: readonly Condition[];
}

export interface DeleteStatement {
  readonly kind: 'delete';
  readonly table: QualifiedName;
  /** Empty for whole rows. */
  readonly targets: readonly ColumnTarget[];
  /** Never has a TTL. */
  readonly using: Using;
  readonly where: readonly Relation[];
  readonly ifExists: boolean;
  readonly conditions: readonly Condition[];
}

export interface BatchStatement {
  readonly kind: 'batch';
  readonly type: 'logged' | 'unlogged' | 'counter';
  readonly using: Using;
  readonly statements: readonly WriteStatement[];
}

export interface UseStatement {
  readonly kind: 'use';
  readonly keyspace: string;
}
