import type { ConstantForm } from '../../../cql/syntax/ast.ts';
import { Lexer, type Token } from '../../../cql/syntax/lexer.ts';

// Finds the literals that a bind marker can replace with no change of meaning: those that are a whole value of a column,
// a LIMIT, a TTL or a timestamp. Any other literal helps to choose a function, or stands where no marker may.

const FORMS = new Set<Token>(['string', 'integer', 'float', 'uuid', 'hex', 'duration']);
const STATEMENTS = new Set<Token>(['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'BEGIN']);
const OPERATORS = new Set<Token>(['+', '-', '*', '/', '%']);
/** What comes before a value, or before a list or tuple of values. */
// biome-ignore format: a table of tokens
const LEADS = new Set<Token>([
  '=', '!=', '<', '<=', '>', '>=', '+=', '-=', '(', '[', ',',
  'VALUES', 'IN', 'BETWEEN', 'AND', 'CONTAINS', 'KEY', 'JSON', 'LIMIT', 'TTL', 'TIMESTAMP',
]);
/** After one of these, no literal can merge with the token before it. */
const SEPARATORS = ' \t\r\n=<>([,';

export class LiteralLexer extends Lexer {
  get tokenEnd(): number {
    return this.end;
  }

  /** Null unless the token is a literal. Booleans are keywords, so each makes a shape of its own. */
  get form(): ConstantForm | null {
    return FORMS.has(this.token) ? (this.token as ConstantForm) : null;
  }
}

/** The text around the replaceable literals. Null if there is none, or if the statement does arithmetic on values. */
export function splitAtLiterals(cql: string): string[] | null {
  const lexer = new LiteralLexer(cql);
  if (!STATEMENTS.has(lexer.token)) return null;
  if (lexer.token === 'SELECT') skipTo(lexer, 'FROM');
  const pieces: string[] = [];
  let pieceStart = 0;
  let previous: Token = 'end';
  let isLed = false;
  let followsName = false;
  let followsAssignedName = false;
  for (; lexer.token !== 'end'; lexer.advance()) {
    const token: Token = lexer.token;
    const isOperator = OPERATORS.has(token);
    // In `c = c + value` and `c = c - value`, the value still takes its type from the column.
    if (isOperator && !(followsAssignedName && (token === '+' || token === '-'))) return null;
    if (lexer.form !== null) {
      if (!isLed || !SEPARATORS.includes(cql[lexer.start - 1])) return null;
      pieces.push(cql.slice(pieceStart, lexer.start));
      pieceStart = lexer.tokenEnd;
    }
    const isOpaque: boolean = token === '{' || (token === '(' && !isLed) || (token === '[' && (isLed || !followsName));
    if (isOpaque) skipBracketed(lexer);
    followsName = lexer.isName;
    followsAssignedName = followsName && previous === '=';
    isLed = !isOpaque && (isOperator || LEADS.has(token));
    previous = token;
  }
  return pieces.length === 0 ? null : [...pieces, cql.slice(pieceStart)];
}

function skipTo(lexer: Lexer, token: Token): void {
  while (lexer.token !== token && lexer.token !== 'end') lexer.advance();
}

/** Moves from an opening bracket to the one that closes it. */
function skipBracketed(lexer: Lexer): void {
  for (let depth = 0; lexer.token !== 'end'; lexer.advance()) {
    if (lexer.token === '(' || lexer.token === '[' || lexer.token === '{') depth++;
    else if ((lexer.token === ')' || lexer.token === ']' || lexer.token === '}') && --depth === 0) return;
  }
}
