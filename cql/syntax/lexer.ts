import { CqlError } from '../errors.ts';
import type { ConstantForm } from './ast.ts';
import { extendHash, findWord, type Keyword, type TypeWord } from './keywords.ts';

// biome-ignore format: a table of signs
const SIGNS = ['(', ')', '[', ']', '{', '}', ',', ';', ':', '?', '.', '*', '/', '%', '+', '-', '=', '<', '>'] as const;

type Sign = (typeof SIGNS)[number] | '<=' | '>=' | '!=' | '+=' | '-=' | '..';
export type Token = Keyword | TypeWord | Sign | ConstantForm | 'name' | 'quoted name' | 'end';

const SIGN_BY_CODE = Array.from({ length: 128 }, (_, code) => SIGNS.find((sign) => sign.charCodeAt(0) === code));

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const UNDERSCORE = 8;
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/.test(character)) return LOWER;
  if (/[A-Z]/.test(character)) return UPPER;
  if (/\d/.test(character)) return DIGIT;
  return character === '_' ? UNDERSCORE : 0;
});

const QUOTE = 0x27;
const DOUBLE_QUOTE = 0x22;
const DOLLAR = 0x24;
const ASTERISK = 0x2a;
const MINUS = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const CAPITAL_P = 0x50;
const MICRO = 0xb5;

const UUID = /[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}/iy;
const HEX = /0x[\da-f]*/iy;
const FRACTION = /(?:\.(?:(?!\.)\d*|(?=\.\.)))?(?:e[+-]?\d+)?/iy;
const UNIT_DURATION = /(?:\d+(?:mo|ms|us|µs|ns|[ywdhms])){1,32}/iy;
const ISO_DURATION =
  /P(?:\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d|\d+W|(?=\d+[YMD]|T\d+[HMS])(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=\d+[HMS])(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)(?!\w)/y;
const NEGATIVE_WORD = /-(?:nan|infinity)(?!\w)/iy;
const REST_OF_LINE = /[^\n\r]*/y;

/** Holds one token at a time, and allocates only the text of names and literals. */
export class Lexer {
  token: Token = 'end';
  /** A name in its final form, or a constant's text. */
  text = '';
  /** Whether the token can serve as a name: unreserved keywords can. */
  isName = false;
  start = 0;
  protected end = 0;

  constructor(readonly source: string) {
    this.advance();
  }

  advance(): void {
    const source = this.source;
    let at = this.end;
    let code = this.codeAt(at);
    for (; ; code = this.codeAt(at)) {
      if (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d) at++;
      else if ((code === MINUS || code === SLASH) && this.codeAt(at + 1) === code) at = this.match(REST_OF_LINE, at);
      else if (code === SLASH && this.codeAt(at + 1) === ASTERISK) at = this.closing('*/', at, 'comment') + 2;
      else break;
    }
    this.start = at;
    this.isName = false;
    const kind = classOf(code);
    if (at >= source.length) this.found('end', at);
    else if (kind !== 0 && this.codeAt(at + 8) === MINUS && this.constant('uuid', UUID, at)) return;
    else if (kind & (LOWER | UPPER)) this.word(at);
    else if (kind === DIGIT) this.number(at);
    else if (code === QUOTE) this.quoted('string', "'");
    else if (code === DOUBLE_QUOTE) this.quoted('quoted name', '"');
    else this.sign(code, at);
  }

  /** Goes back to the token that began at `start`. */
  rewind(start: number): void {
    this.end = start;
    this.advance();
  }

  syntaxError(message: string, offset = this.start): CqlError {
    let line = 1;
    let lineStart = 0;
    for (let at = this.source.indexOf('\n'); at >= 0 && at < offset; at = this.source.indexOf('\n', at + 1)) {
      line++;
      lineStart = at + 1;
    }
    const column = offset - lineStart + 1;
    return new CqlError('syntax_error', `Line ${line}, column ${column}: ${message}`, { position: { line, column } });
  }

  private codeAt(at: number): number {
    return at < this.source.length ? this.source.charCodeAt(at) : 0;
  }

  private found(token: Token, end: number): void {
    this.token = token;
    this.end = end;
  }

  /** Where the match ends, or -1. */
  private match(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.source) ? pattern.lastIndex : -1;
  }

  private constant(form: ConstantForm, pattern: RegExp, at: number): boolean {
    const end = this.match(pattern, at);
    if (end >= 0) this.foundConstant(form, end);
    return end >= 0;
  }

  private foundConstant(form: ConstantForm, end: number): void {
    this.text = this.source.slice(this.start, end);
    this.found(form, end);
  }

  private closing(mark: string, opening: number, what: string): number {
    const at = this.source.indexOf(mark, opening + mark.length);
    if (at < 0) throw this.syntaxError(`this ${what} is never closed; end it with ${mark}`, opening);
    return at;
  }

  private word(start: number): void {
    let code = this.codeAt(start);
    if (code === CAPITAL_P && this.constant('duration', ISO_DURATION, start)) return;
    let end = start;
    let hash = 0;
    let classes = 0;
    for (let kind = classOf(code); kind !== 0; kind = classOf(code)) {
      classes |= kind;
      hash = extendHash(hash, code);
      code = this.codeAt(++end);
    }
    const word = findWord(this.source, start, end, hash);
    if (word === null) {
      const written = this.source.slice(start, end);
      this.text = classes & UPPER ? written.toLowerCase() : written;
      this.isName = true;
      this.found('name', end);
    } else {
      this.text = word.lowerCase;
      this.isName = !word.reserved;
      this.found(word.token, end);
    }
  }

  private number(digits: number): void {
    let end = digits;
    while (classOf(this.codeAt(end)) === DIGIT) end++;
    const next = this.codeAt(end);
    if (next === DOT || next === MICRO || classOf(next) !== 0) {
      if (this.constant('hex', HEX, this.start) || this.constant('duration', UNIT_DURATION, digits)) return;
      const fractionEnd = this.match(FRACTION, end);
      this.foundConstant(fractionEnd > end ? 'float' : 'integer', fractionEnd);
    } else this.foundConstant('integer', end);
  }

  private quoted(token: 'string' | 'quoted name', quote: string): void {
    let close = this.closing(quote, this.start, token);
    let doubled = false;
    while (this.codeAt(close + 1) === quote.charCodeAt(0)) {
      doubled = true;
      close = this.closing(quote, close + 1, token);
    }
    const inner = this.source.slice(this.start + 1, close);
    this.text = doubled ? inner.replaceAll(quote + quote, quote) : inner;
    this.isName = token === 'quoted name' && inner !== '';
    this.found(token, close + 1);
  }

  private sign(code: number, at: number): void {
    const next = this.codeAt(at + 1);
    const pair = next === EQUALS ? withEquals(this.source[at]) : code === DOT && next === DOT ? '..' : null;
    if (pair !== null) this.found(pair, at + 2);
    else if (code === MINUS) this.minus(next, at);
    else if (code === DOLLAR && next === DOLLAR) {
      const close = this.closing('$$', at, 'string');
      this.text = this.source.slice(at + 2, close);
      this.found('string', close + 2);
    } else {
      const sign = code < 128 ? SIGN_BY_CODE[code] : undefined;
      if (sign === undefined) throw this.strayCharacter(at);
      this.found(sign, at + 1);
    }
  }

  /** As in Cassandra, a minus sign belongs to the number that it touches. */
  private minus(next: number, at: number): void {
    if (classOf(next) === DIGIT) this.number(at + 1);
    else if (this.constant('float', NEGATIVE_WORD, at)) this.text = this.text.length === 4 ? 'NaN' : '-Infinity';
    else if (!this.constant('duration', ISO_DURATION, at + 1)) this.found('-', at + 1);
  }

  private strayCharacter(at: number): CqlError {
    const [character] = this.source.slice(at, at + 2);
    if (/[\p{Z}\p{C}]/u.test(character)) {
      const code = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
      return this.syntaxError(`unexpected invisible character U+${code}; remove it, or type a plain space`);
    }
    return this.syntaxError(
      `unexpected character ${JSON.stringify(character)}; strings go in 'single quotes', unusual names in "double quotes"`,
    );
  }
}

function classOf(code: number): number {
  return code < 128 ? CLASSES[code] : 0;
}

function withEquals(first: string): Sign | null {
  switch (first) {
    case '<':
      return '<=';
    case '>':
      return '>=';
    case '!':
      return '!=';
    case '+':
      return '+=';
    case '-':
      return '-=';
    default:
      return null;
  }
}
