import { type CqlType, NATIVE_KINDS } from '../../../cql/types/type.ts';
import type { CqlReply } from '../../harness/http-client.ts';
import { type Json, literalFromJson, parseJson } from '../values/from-json.ts';
import { type Answer, type Column, type Door, type Request, usedKeyspace } from './door.ts';

interface Response {
  readonly body: CqlReply & { readonly error?: { readonly code: string; readonly message: string } };
  readonly text: string;
}

/** `POST /v1/cql`. */
export class HttpDoor implements Door {
  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  async send({ cql, keyspace, pageSize }: Request): Promise<Answer> {
    const rows: string[][] = [];
    let columns: Column[] | undefined;
    for (let pageState: string | null = null; ; ) {
      const { body, text } = await this.post({ cql, keyspace, pageSize, pageState });
      if (body.error) return { kind: 'error', ...body.error };
      if (body.columns.length === 0) return { kind: 'done', keyspace: usedKeyspace(cql) };
      columns ??= await Promise.all(
        body.columns.map(async ({ name, type }) => ({ name, type: await this.parseType(type, keyspace) })),
      );
      for (const row of (parseJson(text) as Map<string, Json>).get('rows') as Map<string, Json>[]) {
        rows.push(
          columns.map(({ name, type }, at) => literalFromJson(row.get(body.columns[at].key ?? name) ?? null, type)),
        );
      }
      if (body.pageState === null) return { kind: 'rows', columns, rows };
      pageState = body.pageState;
    }
  }

  async close(): Promise<void> {}

  private async post(request: object): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/v1/cql`, { method: 'POST', headers, body: JSON.stringify(request) });
    const text = await response.text();
    return { body: JSON.parse(text), text };
  }

  private parseType(declaration: string, keyspace: string | null): Promise<CqlType> {
    const tokens: string[] = declaration.match(/"(?:[^"]|"")*"|\w+|[<>]/g) ?? [];
    const next = async (): Promise<CqlType> => {
      const name = tokens.shift() ?? '';
      const parts: CqlType[] = [];
      if (tokens[0] === '<') {
        tokens.shift();
        while (!/^(>|\d+)$/.test(tokens[0])) parts.push(await next());
        const dimensions = Number(tokens.splice(0, tokens.indexOf('>') + 1)[0]);
        if (name === 'vector') return { kind: name, element: parts[0], dimensions };
        if (name === 'list' || name === 'set') return { kind: name, element: parts[0], frozen: false };
        if (name === 'map') return { kind: name, key: parts[0], value: parts[1], frozen: false };
        return name === 'tuple' ? { kind: name, elements: parts } : parts[0];
      }
      const kind = NATIVE_KINDS.find((native) => native === name);
      return kind ? { kind } : this.userType(name.replace(/^"|"$/g, '').replaceAll('""', '"'), keyspace ?? '');
    };
    return next();
  }

  private async userType(name: string, keyspace: string): Promise<CqlType> {
    const cql = 'SELECT field_names, field_types FROM system_schema.types WHERE keyspace_name = ? AND type_name = ?';
    const { body } = await this.post({ cql, params: [keyspace, name] });
    const { field_names: names, field_types: types } = body.rows[0] as Record<string, string[]>;
    const fields = names.map(async (field, index) => ({
      name: field,
      type: await this.parseType(types[index], keyspace),
    }));
    return { kind: 'udt', keyspace, name, fields: await Promise.all(fields), frozen: false };
  }
}
