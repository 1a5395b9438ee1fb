/** Estimates `o200k_base` tokens, erring high. The real vocabulary would add megabytes to the worker. */

const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[ \t]{2,}|[!-/:-@[-`{-~]+|[^ -~]/gu;

/** Letter pairs that are common in English. Words made of them are mostly one token. */
const COMMON = new Set(
  (
    "th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le " +
    "ve co me de hi ri ro ic ne ea ra ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec " +
    "pr no ct us ac ot il tr ly nc et ut ss so rs un lo wa ge ie wh ee wi em ad ol rt po we na " +
    "ul ni ts mo ow pa im mi ai sh ir su id os iv ia am fi ci vi pl ig tu ev ld ry mp fe bl ab " +
    "gh ty op wo sa ay ex ke fr oo av ag if ap gr od bo sp rd do uc bu ei ov by rm ep tt oc fa " +
    "ef cu rn sc gi da yo cr cl du ga qu ue ff ba ey ls va um pp ua up lu go ht ru ug ds lt pi " +
    "rc rr eg au ck ew mu br bi pt ak pu ui rg ib tl ny ki rk ys ob mm fu ph og ms ye ud mb ip " +
    "ub oi rl gu dr nk xt ox tb"
  ).split(" "),
);

const ENGLISH = /\b(the|and|that|this|with|you|are|for|from)\b/;
const OUTLINE_WORD = /^(button|textbox|checkbox|combobox|option|radio|required|disabled)$/;

export function estimateTokens(text: string): number {
  return text.split("\n").reduce((sum, line) => sum + lineTokens(line) + 1, -1);
}

function lineTokens(text: string): number {
  const isEnglish = ENGLISH.test(text);
  let total = 0;
  for (const match of text.matchAll(PIECES)) {
    const [piece] = match;
    const first = piece.codePointAt(0) ?? 0;
    if (first > 0x7e) total += characterCost(first);
    else if (/^[A-Za-z]/.test(piece)) total += wordCost(piece, isEnglish);
    else if (/^\d/.test(piece)) {
      // Digits, unlike words, do not share a token with the space before them.
      total += Math.ceil(piece.length / 3) + (text[match.index - 1] === " " ? 1 : 0);
    } else if (/^\s/.test(piece)) total += piece.length > 2 ? 2 : 1;
    else total += 0.3 + piece.length * 0.7;
  }
  return Math.ceil(total);
}

function wordCost(word: string, isEnglish: boolean): number {
  if (OUTLINE_WORD.test(word)) return 1;
  const lower = word.toLowerCase();
  let rare = 0;
  for (let at = 2; at <= lower.length; at++) if (!COMMON.has(lower.slice(at - 2, at))) rare++;
  const shouted = word.length > 1 && word === word.toUpperCase();
  const cost = 1 + rare * 0.7 + Math.max(0, word.length - (shouted ? 2 : 6)) * 0.25;
  // Names and other languages can look like English and still fall apart into syllables.
  return isEnglish || word.length < 5 ? cost : Math.max(cost, word.length * 0.45);
}

function characterCost(code: number): number {
  if (code >= 0x400 && code < 0x460) return 1; // Cyrillic
  if (code < 0x800) return 1.4;
  if (code >= 0x900 && code < 0xe80) return 1.2; // Indic scripts and Thai
  if (code >= 0x2010 && code < 0x2027) return 1; // Dashes and quotation marks
  if (code >= 0x3000 && code < 0x3100) return 1.2; // Kana
  if (code >= 0x4e00 && code < 0xa000) return 2; // Han
  if (code >= 0xac00 && code < 0xd7b0) return 2.4; // Hangul
  return code < 0x10000 ? 3 : 4;
}
