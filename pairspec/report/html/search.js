// Search over the inputs: every word or quoted phrase must occur, whatever its case.
import { valueAt } from "./data.js";
import { inputText } from "./shared.js";

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ");

/** @typedef {{text: string, pattern: RegExp}} Term */

/** @type {(query: string) => Term[]} */
export function searchTerms(query) {
  return [...folded(query).matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)]
    .map((found) => (found[1] ?? found[0]).trim())
    .filter(Boolean)
    .map((text) => ({
      text,
      pattern: new RegExp(text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+"), "g"),
    }));
}

/**
 * Gives a test of whether a case has every term.
 * @type {(data: import("./data.js").ReportData) => (example: import("./data.js").ReportCase, terms: Term[]) => boolean}
 */
export function searcher(data) {
  // A question that several cases share would match them all, so a question is searched only if one case has it.
  const uses = new Map();
  /** @type {(items: number[]) => string[]} */
  const questions = (items) => [...new Set(items.map((item) => valueAt(data.question, item)[0]))];
  for (const { items } of data.cases) for (const text of questions(items)) uses.set(text, (uses.get(text) ?? 0) + 1);
  const texts = new Map();
  return (example, terms) => {
    if (!texts.has(example)) {
      const own = questions(example.items).filter((text) => uses.get(text) === 1);
      texts.set(
        example,
        folded([...example.items.map((_, side) => inputText(example.input, side)), ...own].join("\0")),
      );
    }
    // Ids begin with their family's name, so a term without a digit matches only a whole id.
    /** @type {(text: string) => boolean} */
    const inId = (text) =>
      [example.id, ...example.items.map((item) => data.ids[item])]
        .some((id) => (/\d/.test(text) ? folded(id).includes(text) : folded(id) === text));
    return terms.every(({ text, pattern }) => texts.get(example).search(pattern) >= 0 || inId(text));
  };
}

/**
 * Where the terms occur, as ordered and separate ranges of the text as it is written.
 * @type {(text: string, terms: Term[]) => [number, number][]}
 */
export function hitsIn(text, terms) {
  if (!terms.length) return [];
  // Folding changes lengths, so each unit of the folded text remembers the character that it came from.
  /** @type {[number, number][]} */
  const sources = [];
  let plain = "", at = 0;
  for (const character of text) {
    plain += folded(character);
    while (sources.length < plain.length) sources.push([at, at + character.length]);
    at += character.length;
  }
  /** @type {[number, number][]} */
  const hits = [];
  for (const found of terms.flatMap(({ pattern }) => [...plain.matchAll(pattern)]).sort((a, b) => a.index - b.index)) {
    const [start, end] = [sources[found.index][0], sources[found.index + found[0].length - 1][1]];
    const last = hits.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else hits.push([start, end]);
  }
  return hits;
}
