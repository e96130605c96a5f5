import { type CqlError, invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/** A number as it was written, so that no digit is lost before its type is known. */
export class JsonNumber {
  constructor(readonly text: string) {}
}

/** Objects are maps: a key such as `__proto__` is only a key. */
export type Json = null | boolean | string | JsonNumber | Json[] | Map<string, Json>;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** A parsed value can take a hundred times the memory of its text. */
const MAX_VALUES = 1_000_000;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export function parseJson(text: string): Json {
  return new Parser(text).document();
}

class Parser {
  private at = 0;
  private values = 0;

  constructor(private readonly text: string) {}

  document(): Json {
    const value = this.value(0);
    if (this.peek() !== undefined) throw this.expected('nothing more');
    return value;
  }

  private value(depth: number): Json {
    if (depth > LIMITS.nestingDepth) throw invalid(`JSON can nest at most ${LIMITS.nestingDepth} levels deep.`);
    if (++this.values > MAX_VALUES) throw invalid(`JSON can hold at most ${MAX_VALUES} values: send it in parts.`);
    switch (this.peek()) {
      case '"':
        return this.string();
      case '{':
        return this.object(depth);
      case '[':
        return this.array(depth);
      case 't':
        return this.word('true', true);
      case 'f':
        return this.word('false', false);
      case 'n':
        return this.word('null', null);
      default:
        return this.number();
    }
  }

  private object(depth: number): Json {
    const object = new Map<string, Json>();
    this.at++;
    if (this.take('}')) return object;
    do {
      if (this.peek() !== '"') throw this.expected('a key in double quotes');
      const key = this.string();
      if (!this.take(':')) throw this.expected('a colon');
      object.set(key, this.value(depth + 1));
    } while (this.take(','));
    if (!this.take('}')) throw this.expected('a comma or }');
    return object;
  }

  private array(depth: number): Json {
    const array: Json[] = [];
    this.at++;
    if (this.take(']')) return array;
    do array.push(this.value(depth + 1));
    while (this.take(','));
    if (!this.take(']')) throw this.expected('a comma or ]');
    return array;
  }

  private string(): string {
    const { text } = this;
    let plain = true;
    let end = this.at + 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === QUOTE) break;
      if (code === BACKSLASH) end++;
      if (code === BACKSLASH || code < 0x20) plain = false;
    }
    if (end >= text.length) throw this.expected('a string with a closing quote');
    const string = plain ? text.slice(this.at + 1, end) : this.unescape(text.slice(this.at, end + 1));
    this.at = end + 1;
    return string;
  }

  private unescape(literal: string): string {
    let string: string;
    try {
      string = JSON.parse(literal);
    } catch {
      throw this.expected('a string with valid escapes and no bare control characters');
    }
    if (/\p{Surrogate}/u.test(string)) throw this.expected('a string without half a surrogate pair');
    return string;
  }

  private number(): Json {
    NUMBER.lastIndex = this.at;
    if (!NUMBER.test(this.text)) throw this.expected('a value');
    const number = new JsonNumber(this.text.slice(this.at, NUMBER.lastIndex));
    this.at = NUMBER.lastIndex;
    return number;
  }

  private word(word: string, value: Json): Json {
    if (!this.text.startsWith(word, this.at)) throw this.expected('a value');
    this.at += word.length;
    return value;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    for (; this.at < this.text.length; this.at++) {
      const character = this.text[this.at];
      if (character !== ' ' && character !== '\n' && character !== '\t' && character !== '\r') return character;
    }
    return undefined;
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private expected(what: string): CqlError {
    return invalid(`The text is not valid JSON: expected ${what} at character ${this.at + 1}.`);
  }
}
