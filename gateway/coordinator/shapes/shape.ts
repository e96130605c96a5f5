import { CqlError } from '../../../cql/errors.ts';
import { type Plan, statementId } from '../../../cql/plan/prepare.ts';
import { canReadConstant } from '../../../cql/terms/constants.ts';
import { parseValue } from '../../../cql/types/text.ts';
import { isNative } from '../../../cql/types/traits.ts';
import type { NativeType } from '../../../cql/types/type.ts';
import type { KeyspaceRoute, PlannedStatement, RunnableStatement } from '../planned-statement.ts';
import type { TenantSchema } from '../tenant-schema.ts';
import { LiteralLexer, splitAtLiterals } from './literals.ts';

/** One plan for all the statements that differ only in their literal values, each of which has become a marker. */
export class Shape {
  /** As the client must see it: with no markers of its own. */
  readonly plan: Plan;

  private constructor(
    readonly template: PlannedStatement,
    private readonly pieces: readonly string[],
    private readonly types: readonly NativeType[],
  ) {
    this.plan = { ...template.plan, variables: [], partitionKeyVariables: [] };
  }

  /** Null if the statement must be planned as it is written. Its own plan then reports any error in it. */
  static of(cql: string, planTemplate: (cql: string) => PlannedStatement): Shape | null {
    try {
      const pieces = splitAtLiterals(cql);
      if (pieces === null) return null;
      const template = planTemplate(pieces.join(' ? '));
      const types = template.plan.variables.map(({ type }) => type);
      return types.length === pieces.length - 1 && types.every(isNative) ? new Shape(template, pieces, types) : null;
    } catch (error) {
      if (error instanceof CqlError) return null;
      throw error;
    }
  }

  /** Null if the statement has another shape, or a literal that its column does not take. */
  fill(cql: string): RunnableStatement | null {
    try {
      const literals = this.readLiterals(cql);
      return literals === null ? null : new FilledShape(this, cql, literals);
    } catch (error) {
      if (error instanceof CqlError) return null;
      throw error;
    }
  }

  private readLiterals(cql: string): Uint8Array[] | null {
    const { pieces, types } = this;
    const lexer = new LiteralLexer(cql);
    const literals: Uint8Array[] = [];
    let at = 0;
    for (let index = 0; ; index++) {
      const piece = pieces[index];
      if (cql.slice(at, at + piece.length) !== piece) return null;
      at += piece.length;
      if (index === types.length) return at === cql.length ? literals : null;
      lexer.rewind(at);
      const { form, text } = lexer;
      if (form === null || !canReadConstant({ kind: 'constant', form, text }, types[index])) return null;
      literals.push(parseValue(types[index], text));
      at = lexer.tokenEnd;
    }
  }
}

class FilledShape implements RunnableStatement {
  readonly plan: Plan;
  readonly route: KeyspaceRoute;
  readonly schema: TenantSchema;
  readonly keyspace: string | null;
  private readonly template: PlannedStatement;

  constructor(
    { plan, template }: Shape,
    readonly cql: string,
    readonly literals: readonly Uint8Array[],
  ) {
    this.plan = plan;
    this.route = template.route;
    this.schema = template.schema;
    this.keyspace = template.keyspace;
    this.template = template;
  }

  get id(): Uint8Array {
    return statementId(this.schema.tenant, this.keyspace, this.cql);
  }

  isCurrent(): boolean {
    return this.template.isCurrent();
  }
}
