import type { Environment } from '../../cql/plan/plan.ts';
import type { Keyspace } from '../../cql/schema/model.ts';
import { resolveType } from '../../cql/schema/resolve-type.ts';
import { parseTerm } from '../../cql/syntax/parser.ts';
import { compileTerm } from '../../cql/terms/compile.ts';
import type { Term } from '../../cql/terms/term.ts';
import { Variables } from '../../cql/terms/variables.ts';
import { formatLiteral } from '../../cql/types/text.ts';
import { type CqlType, NATIVE } from '../../cql/types/type.ts';

const KEYSPACE: Keyspace = {
  name: 'shop',
  version: 1,
  replication: {},
  durableWrites: true,
  tables: [],
  types: [
    {
      kind: 'udt',
      keyspace: 'shop',
      name: 'point',
      frozen: false,
      fields: [
        { name: 'x', type: NATIVE.int },
        { name: 'y', type: NATIVE.int },
      ],
    },
  ],
  nextId: 16,
};

/** Its clock stands at 2020-02-29T12:00:00Z. */
export function fixedEnvironment(): Environment {
  let drawn = 0;
  return { wallMs: () => Date.UTC(2020, 1, 29, 12), fillRandom: (bytes) => bytes.fill(++drawn) };
}

export function typeOf(text: string): CqlType {
  const hint = parseTerm(`(${text}) ?`);
  if (hint.kind !== 'hint') throw new Error(`${text} is no type`);
  return resolveType(hint.type, KEYSPACE);
}

export function compile(type: CqlType, text: string): { term: Term; variables: Variables } {
  const variables = new Variables(KEYSPACE, null);
  return { term: compileTerm(parseTerm(text), { name: 'v', type }, variables), variables };
}

export function valueFrom(type: CqlType, text: string): Uint8Array {
  const { term, variables } = compile(type, text);
  return term.evaluate(variables.bind([], fixedEnvironment())) as Uint8Array;
}

/** The value of a term, as a literal. */
export function evaluate(type: string, text: string): string {
  return formatLiteral(typeOf(type), valueFrom(typeOf(type), text));
}
