// Finding rows by words in any order. A word matches where one starts: "pin" is not in "shopping".

import { folded } from "page/words.js";

const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const ALPHABETIC = /^[\p{L}\p{N}]/u;
const texts = new WeakMap();

function searchable(rows) {
  if (!texts.has(rows)) {
    texts.set(rows, rows.line.map((_, row) => folded(rows.cells.map((cells) => cells[row]).join("\n"))));
  }
  return texts.get(rows);
}

/** Gives a test of a folded text. */
export function matcher(query) {
  const tests = folded(query).split(/\s+/).filter(Boolean).map((word) => {
    const needsStart = ALPHABETIC.test(word) && !UNSPACED.test(word);
    return (text) => {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
        const before = text[at - 1] ?? " ";
        if (!needsStart || !ALPHABETIC.test(before) || UNSPACED.test(before)) return true;
      }
      return false;
    };
  });
  return (text) => tests.every((test) => test(text));
}

export function search(rows, query) {
  if (!query.trim()) return () => true;
  const test = matcher(query), all = searchable(rows);
  return (row) => test(all[row]);
}
