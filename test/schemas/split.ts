/** Strings, quoted names, comments, the end of a statement, and any other run of text. */
const PIECE = /'[^']*'|"[^"]*"|\$\$.*?\$\$|(?<comment>(?:--|\/\/)[^\n]*|\/\*.*?\*\/)|[^'"$;/-]+|./gs;

export interface FileStatement {
  readonly line: number;
  readonly cql: string;
}

/** The statements of a CQL file, as cqlsh would send them. They need not be valid. */
export function splitStatements(text: string): FileStatement[] {
  const statements: FileStatement[] = [];
  let cql = '';
  let line = 1;
  const finish = (): void => {
    const trimmed = cql.trimStart();
    if (trimmed !== '') statements.push({ line: line - countLines(trimmed), cql: trimmed.trimEnd() });
    cql = '';
  };
  for (const { 0: piece, groups } of text.matchAll(PIECE)) {
    const inBatch = piece === ';' && /^\s*BEGIN\b/i.test(cql) && !/\bAPPLY\s+BATCH\s*$/i.test(cql);
    line += countLines(piece);
    if (piece === ';' && !inBatch) finish();
    else cql += groups?.comment === undefined ? piece : ` ${'\n'.repeat(countLines(piece))}`;
  }
  finish();
  return statements;
}

function countLines(text: string): number {
  return text.split('\n').length - 1;
}
