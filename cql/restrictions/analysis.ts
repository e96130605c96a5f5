import type { Index } from '../schema/model.ts';
import { decodeText, encodeText } from '../types/scalars.ts';

export type Analysis = (text: Uint8Array) => Uint8Array;

/** Letters and punctuation that have a plain spelling, though Unicode does not decompose them. */
const PLAIN_SPELLINGS = new Map(
  [
    'Æ:AE æ:ae Œ:OE œ:oe ß:ss ẞ:SS Þ:TH þ:th Ð:D ð:d Đ:D đ:d Ø:O ø:o Ł:L ł:l Ŀ:L ŀ:l Ħ:H ħ:h Ŧ:T ŧ:t Ŋ:N ŋ:n ı:i',
    'ĸ:q ƒ:f Ə:A ə:a Ɛ:E ɛ:e Ɔ:O ɔ:o Ɓ:B ɓ:b Ɗ:D ɗ:d Ƙ:K ƙ:k Ƴ:Y ƴ:y Ɨ:I ɨ:i Ʉ:U ʉ:u Ƶ:Z ƶ:z',
    `‘:' ’:' ‚:' ‛:' ′:' ‹:' ›:' “:" ”:" „:" ″:" «:" »:" ‐:- ‑:- ‒:- –:- —:- ⁄:/`,
  ]
    .join(' ')
    .split(' ')
    .map((pair) => [pair[0], pair.slice(2)]),
);

/**
 * What an index's `case_sensitive`, `normalize` and `ascii` options do to a text, both when it is indexed and when it
 * is compared. Null if they leave it as it is.
 */
export function termAnalysis({ options, target }: Index): Analysis | null {
  const lowerCases = options.case_sensitive?.toLowerCase() === 'false';
  const normalizes = options.normalize?.toLowerCase() === 'true';
  const folds = options.ascii?.toLowerCase() === 'true';
  if (!(lowerCases || normalizes || folds) || target === 'entries' || target === 'full') return null;
  return (bytes) => {
    let text = decodeText(bytes);
    if (lowerCases) text = text.toLowerCase();
    if (normalizes) text = text.normalize('NFC');
    if (folds) text = text.replace(/\P{ASCII}/gu, foldToAscii);
    return encodeText(text);
  };
}

/** A character with no ASCII spelling stays as it is. */
function foldToAscii(character: string): string {
  const plain = (part: string): string => PLAIN_SPELLINGS.get(part) ?? part;
  const folded = Array.from(plain(character).normalize('NFKD').replace(/\p{M}/gu, ''), plain).join('');
  return /^[!-~]+$/.test(folded) ? folded : character;
}
