import { type CqlError, invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { abbreviate } from '../types/name.ts';
import type { Marker, QualifiedName } from './ast.ts';
import { RESERVED_WORDS } from './keywords.ts';
import { Lexer, type Token } from './lexer.ts';

/** Each takes a hundred times the memory of its text, and no other request runs while they are planned. */
const MAX_LIST_ITEMS = 1_000_000;

/** The steps that every rule of the grammar is made of. */
export class Cursor extends Lexer {
  depth = 0;
  private markerCount = 0;
  private listItemCount = 0;

  at(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  expect(token: Token): void {
    if (!this.accept(token)) throw this.expected(/^[A-Z]/.test(token) ? token : `'${token}'`);
  }

  /** Accepts a phrase that its first word commits to. */
  phrase(first: Token, second: Token, third?: Token): boolean {
    if (!this.accept(first)) return false;
    this.expect(second);
    if (third !== undefined) this.expect(third);
    return true;
  }

  /** Asks a question about what follows the current token, and stays where it is. */
  lookAhead(question: (cursor: Cursor) => boolean): boolean {
    const start = this.start;
    this.advance();
    const answer = question(this);
    this.rewind(start);
    return answer;
  }

  /** The text of the current token, which it moves past. */
  take(): string {
    const text = this.text;
    this.advance();
    return text;
  }

  name(what: string): string {
    if (this.isName) return this.take();
    if (this.atMarker()) throw this.syntaxError(`a bind marker cannot stand for ${what}; write the name itself`);
    const word = this.written().toLowerCase();
    const hint = RESERVED_WORDS.has(word) ? `, a reserved word; as a name it needs quotes: "${word}"` : '';
    throw this.expected(what, hint);
  }

  columnName(): string {
    return this.at('quoted name') ? this.take() : this.name('a column name');
  }

  qualifiedName(what: string): QualifiedName {
    const first = this.name(what);
    return this.accept('.') ? { keyspace: first, name: this.name(what) } : { keyspace: null, name: first };
  }

  atMarker(): boolean {
    return this.token === '?' || this.token === ':';
  }

  marker(): Marker {
    if (this.markerCount === LIMITS.bindMarkers) {
      throw invalid(`A statement may hold at most ${LIMITS.bindMarkers} bind markers; split it into several`);
    }
    const named = this.at(':');
    this.advance();
    return { kind: 'marker', index: this.markerCount++, name: named ? this.name('the name of a bind marker') : null };
  }

  acceptSeparator(separator: Token): boolean {
    if (!this.accept(separator)) return false;
    if (++this.listItemCount < MAX_LIST_ITEMS) return true;
    throw invalid(`The lists of a statement may hold at most ${MAX_LIST_ITEMS} items in all; split it into several`);
  }

  /** One or more parts. */
  separated<Part>(separator: Token, part: (cursor: Cursor) => Part): Part[] {
    const parts = [part(this)];
    while (this.acceptSeparator(separator)) parts.push(part(this));
    return parts;
  }

  /** `(part, ...)`, never empty. */
  parenthesized<Part>(part: (cursor: Cursor) => Part): Part[] {
    this.expect('(');
    return this.listThrough(')', part);
  }

  /** `part, ...` and the closing sign. */
  listThrough<Part>(close: Token, part: (cursor: Cursor) => Part): Part[] {
    const parts = this.separated(',', part);
    if (!this.accept(close)) throw this.expected(`',' or '${close}'`);
    return parts;
  }

  optionalListThrough<Part>(close: Token, part: (cursor: Cursor) => Part): Part[] {
    return this.accept(close) ? [] : this.listThrough(close, part);
  }

  /** Goes one level down the tree. The caller restores `depth`. */
  descend(): void {
    if (++this.depth > LIMITS.nestingDepth) {
      throw this.syntaxError(`terms and types nest at most ${LIMITS.nestingDepth} deep; simplify this one`);
    }
  }

  expected(what: string, hint = ''): CqlError {
    const excerpt = abbreviate(this.written());
    const found = this.at('end') ? 'the end of the statement' : /^['"]/.test(excerpt) ? excerpt : `'${excerpt}'`;
    return this.syntaxError(`expected ${what} but found ${found}${hint}`);
  }

  /** The current token as it was typed. */
  written(): string {
    return this.source.slice(this.start, this.end);
  }
}
