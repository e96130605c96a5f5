import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CqlError } from '../../cql/errors.ts';
import type { BatchStatement, Selector, SelectStatement, UpdateStatement } from '../../cql/syntax/ast.ts';
import { parse, parseTerm, parseWhere } from '../../cql/syntax/parser.ts';
import { printRelations, printTerm } from '../../cql/syntax/print.ts';
import { quoteIdentifier, quoteString } from '../../cql/types/name.ts';

function failure(cql: string): CqlError {
  try {
    parse(cql);
  } catch (error) {
    if (error instanceof CqlError) return error;
    throw error;
  }
  throw new Error(`Parsed: ${cql.slice(0, 80)}`);
}

function selectorOf(text: string): Selector {
  return (parse(`SELECT ${text} FROM t`) as SelectStatement).selectors[0].selector;
}

describe('trees', () => {
  test('markers are numbered in order of appearance, across a batch', () => {
    const batch = parse(`BEGIN BATCH USING TIMESTAMP ?
      UPDATE t USING TTL :Ttl SET m[?] = ?, l = ? + l WHERE (a, b) IN (?, (?, ?)) IF v IN ?
      INSERT INTO t (k) VALUES ((int) :"K") USING TTL ? APPLY BATCH`) as BatchStatement;
    const markers = [...JSON.stringify(batch).matchAll(/"index":(\d+),"name":([^}]+)/g)];
    expect(markers.map(([, index]) => Number(index))).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect([markers[1][2], markers[9][2]]).toEqual(['"ttl"', '"K"']);
  });

  test.each([
    ['c = c + 1', 'add', '1'],
    ['c = c-1', 'add', '-1'],
    ['c -= 2 * 3', 'subtract', '2 * 3'],
    ['c = [1] + c', 'prepend', '[1]'],
    ['c = 1 + abs(2)', 'set', '1 + abs(2)'],
    ['c = system.now()', 'set', 'system.now()'],
  ])('SET %s', (text, operation, value) => {
    const [assignment] = (parse(`UPDATE t SET ${text} WHERE k = 1`) as UpdateStatement).assignments;
    expect([assignment.operation, printTerm(assignment.value)]).toEqual([operation, value]);
  });

  test('products bind tighter than sums, and both group from the left', () => {
    expect(parseTerm('1 - 2 - 3 * 4')).toMatchObject({ left: { operator: '-' }, right: { operator: '*' } });
  });

  test.each([
    ['(int) ?', 'hint'],
    ['(a)', 'tuple'],
    ['(a) - 1', 'arithmetic'],
    ['a.b', 'field'],
    ['a.b(c)', 'call'],
    ['m[1..2]', 'slice'],
    ['m[1...2]', 'slice'],
    ['ttl', 'column'],
    ['ttl(m[1])', 'ttl'],
    ['count(*)', 'count_rows'],
    ['p1d', 'column'],
    ['P1D', 'constant'],
    ['deadbeef-a', 'arithmetic'],
  ])('the selector %s is a %s, and prints back to itself', (text, kind) => {
    const selector = selectorOf(text);
    expect(selector.kind).toBe(kind);
    expect(selectorOf(printTerm(selector))).toEqual(selector);
  });

  test('relations print back to themselves', () => {
    const where =
      parseWhere(`"A" IS NOT NULL AND token(a, b) > - -1 AND (a, b) IN ((1, 'x''y')) AND m[0x] = {f: {1: {}}}
      AND s CONTAINS KEY (frozen<map<int, ks."T">>) NULL AND t LIKE cast(- 1 as text) AND u IN () AND v != -Infinity`);
    expect(parseWhere(printRelations(where))).toEqual(where);
  });

  test('any name and any string survive quoting', () => {
    const text = fc.string({ unit: fc.constantFrom(...`aZ_1 '"$-/*;\n\0é😀`), minLength: 1 });
    const name = fc.oneof(text, fc.constantFrom('select', 'true', 'nan', 'json', 'ttl', '__proto__'));
    const property = fc.property(name, text, (column, value) => {
      expect(parseWhere(`${quoteIdentifier(column)} = ${quoteString(value)}`)).toMatchObject([
        { subject: { name: column }, value: { text: value } },
      ]);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('errors', () => {
  test('say where, what was expected and what was found', () => {
    const error = failure('SELECT a\n  FORM t');
    expect(error.message).toBe("Line 2, column 3: expected FROM but found 'FORM'");
    expect([error.code, error.details.position]).toEqual(['syntax_error', { line: 2, column: 3 }]);
  });

  test.each([
    ['CREATE TABLE t (order int)', 'needs quotes: "order"'],
    ["SELECT * FROM t WHERE a = 'it''s", 'never closed'],
    ['SELECT * FROM t /* why', 'never closed'],
    ['SELECT * FROM t WHERE a = b', 'single quotes'],
    ['SELECT * FROM t WHERE a = ‘b’', 'unexpected character'],
    ['SELECT\u00a0* FROM t', 'invisible character U+00A0'],
    ['USE a; USE b', 'one statement at a time'],
    ['', 'expected a statement'],
    ['CREATE OR REPLACE FUNCTION f', 'use a built-in function'],
    ['GRANT SELECT ON t TO r', 'not built yet'],
    ['CREATE ROLE r', 'not built yet'],
  ])('%s: %s', (cql, advice) => {
    expect(failure(cql).message).toContain(advice);
  });

  test.each([
    ['SELECT ', '('],
    ['SELECT ', '- '],
    ['SELECT ', 'f('],
    ['SELECT ', '(int) '],
    ['SELECT a', '.b'],
    ['SELECT a', ' + 1'],
    ['SELECT a', ' * 1'],
    ['SELECT * FROM t WHERE ', '('],
    ['SELECT * FROM t WHERE a = ', '{a: ['],
    ['CREATE TYPE t (a ', 'list<'],
  ])('%s then endless %s is refused', (start, part) => {
    expect(failure(start + part.repeat(100_000)).message).toContain('nest at most');
  });

  test('size, markers and list items are limited, but a long flat list is not too deep', () => {
    expect(failure(`SELECT '${'é'.repeat(9_000_000)}'`).code).toBe('invalid_query');
    expect(failure(`SELECT * FROM t WHERE a IN (${'?,'.repeat(65_535)}?)`).code).toBe('invalid_query');
    expect(failure(`UPDATE t SET s = {${'1,'.repeat(1_000_000)}1}`).message).toContain('1000000 items');
    expect(parseTerm(`[${'-(1) * 2,'.repeat(50_000)}1]`)).toHaveProperty('elements.length', 50_001);
  });

  test('a damaged statement is parsed or refused, and nothing else', () => {
    const words = [
      "SELECT JSON a . b , m [ 1 .. ] , ( int ) ? FROM k . t WHERE ( a , b ) > ( 1 , 'x' ) ORDER BY v ANN OF [ 1.5 ] LIMIT :n",
      "CREATE TABLE t ( k map < int , text > STATIC MASKED WITH f ( 1 ) , PRIMARY KEY ( ( k ) ) ) WITH a = { 'b' : 1 }",
      'BEGIN BATCH UPDATE t USING TTL 1 SET a = a + { f : 1h } WHERE k IN ( ) IF EXISTS ; APPLY BATCH',
    ].map((cql) => cql.split(' '));
    const edits = fc.array(fc.tuple(fc.nat(40), fc.constantFrom('', "'", '$$', ...words.flat())), { maxLength: 3 });
    const property = fc.property(fc.constantFrom(...words), edits, (original, changes) => {
      const damaged = changes.reduce((all, [at, word]) => all.with(at % all.length, word), original);
      try {
        parse(damaged.join(' '));
      } catch (error) {
        expect(error).toBeInstanceOf(CqlError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
