// One reviewer's work: kept in the browser after every step, and written to or read from the file that is sent back.
import { byId } from "./shared.js";

/** @typedef {{press: string, key: string, description: string}} Option */
/** @typedef {{text: string, options: Option[], key: string}} Question */
/**
 * @typedef {object} Pair
 * @property {string} id
 * @property {string} key
 * @property {number} question
 * @property {import("./shared.js").Input} input
 * @property {string[]} labels One for each half.
 * @property {boolean} [same] Whether the halves must agree.
 * @property {boolean} [unlabelled]
 * @property {string[][]} [alsoRight]
 * @property {string[]} [reasons]
 */
/**
 * @typedef {object} Data
 * @property {string} format
 * @property {number} version
 * @property {string} page
 * @property {{comment: number, name: number}} limits
 * @property {Question[]} questions
 * @property {Pair[]} pairs
 */
/** @typedef {"accept" | "relabel" | "drop"} Action */
/** @typedef {{answers: (string | null)[], action: Action | null, labels: string[], comment: string}} Judgement */
/** @typedef {{id: string, name: string}} Reviewer */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

const PREFIX = `pairs-review:${data.page}:`;
/** @type {Judgement} */
const UNTOUCHED = { answers: [], action: null, labels: [], comment: "" };

/** What is kept for this page, by name. Each pair has an entry of its own, so two tabs do not undo each other. */
const kept = new Map();

export const work = {
  /** Whether the browser takes what it is given to keep. */
  isKept: true,

  /** @returns {Reviewer | undefined} */
  reviewer: () => kept.get("reviewer"),

  /** @returns {Reviewer[]} */
  reviewers: () => kept.get("reviewers") ?? [],

  /** @type {(at: number) => Judgement} */
  on: (at) => kept.get(`${work.reviewer()?.id}:${at}`) ?? UNTOUCHED,

  /** @type {(at: number, change: Partial<Judgement>) => void} */
  change(at, change) {
    keep(`${work.reviewer()?.id}:${at}`, { ...work.on(at), ...change, time: Date.now() });
    keep(`${work.reviewer()?.id}:unsaved`, true);
  },

  /** Whether there is work that no saved file holds. */
  isUnsaved: () => Boolean(kept.get(`${work.reviewer()?.id}:unsaved`)),

  /** @type {(name: string, id?: string) => void} */
  begin(name, id = work.reviewers().find((one) => one.name === name)?.id ?? drawnId()) {
    keep("reviewers", [{ id, name }, ...work.reviewers().filter((one) => one.id !== id)]);
    keep("reviewer", { id, name });
  },
};

/** @type {(name: string, value: unknown) => void} */
function keep(name, value) {
  kept.set(name, value);
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    work.isKept = false;
  }
}

/** Takes up earlier work, and then that of other tabs as it is done. @param {() => void} onChange */
export function resume(onChange) {
  /** @type {(key: string) => void} */
  const read = (key) => void kept.set(key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key) ?? "null"));
  try {
    Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).forEach(read);
  } catch {
    work.isKept = false;
  }
  addEventListener("storage", ({ key }) => {
    // Each tab stays with its own reviewer.
    if (!key?.startsWith(PREFIX) || key === `${PREFIX}reviewer`) return;
    read(key);
    onChange();
  });
}

function drawnId() {
  return [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Half of a character, as a cut or a paste can leave, would make the file unreadable. @param {string} text */
const wellFormed = (text) => text.replace(/\p{Cs}/gu, "\ufffd");

/** The text of the file to send back. It holds no inputs. */
export function savedFile() {
  const { id, name } = /** @type {Reviewer} */ (work.reviewer());
  const decisions = data.pairs.flatMap((pair, at) => {
    if (work.on(at) === UNTOUCHED) return [];
    const { answers, action, labels, comment } = work.on(at);
    return JSON.stringify({
      id: pair.id,
      key: pair.key,
      options: data.questions[pair.question].key,
      shown: pair.labels,
      answers: answers.length === pair.labels.length ? answers : [],
      action,
      labels: labels.length ? labels : undefined,
      comment: wellFormed(comment).trim() || undefined,
    });
  });
  const { format, version, page } = data;
  const head = { format, version, page, reviewer_id: id, reviewer: wellFormed(name), saved: new Date().toISOString() };
  keep(`${id}:unsaved`, false);
  return `${JSON.stringify(head).slice(0, -1)},"decisions":[\n${decisions.join(",\n")}\n]}\n`;
}

/**
 * Goes on from a saved file. Work in this browser that is newer than the file stays.
 * @param {string} text
 * @returns {string | undefined} Why it was not taken.
 */
export function takeUp(text) {
  const places = new Map(data.pairs.map((pair, at) => [pair.key, at]));
  let file, judgements;
  try {
    file = JSON.parse(text);
    if (file.format === data.format && file.page !== data.page) return "That file was saved from another review.";
    if (!/^[0-9a-f]{16}$/.test(file.reviewer_id) || !file.reviewer.trim()) throw new TypeError();
    judgements = [...file.decisions].map((one) => checked(places.get(one.key) ?? -1, one));
  } catch {
    return "That is not a file that this page saved.";
  }
  work.begin(file.reviewer.slice(0, data.limits.name), file.reviewer_id);
  const time = Date.parse(file.saved);
  for (const { at, judgement } of judgements) {
    const name = `${file.reviewer_id}:${at}`;
    if (!(kept.get(name)?.time > time)) keep(name, { ...judgement, time });
  }
}

/** Throws unless it fits its pair. @type {(at: number, given: Judgement) => {at: number, judgement: Judgement}} */
function checked(at, { answers, action, labels = [], comment = "" }) {
  const pair = data.pairs[at];
  /** @type {(key: string | null) => boolean} */
  const isOption = (key) => data.questions[pair.question].options.some((option) => option.key === key);
  const fits = [0, pair.labels.length].includes(answers.length) && answers.every((key) => !key || isOption(key)) &&
    [null, "accept", "relabel", "drop"].includes(action) && labels.every(isOption) &&
    labels.length === (action === "relabel" ? pair.labels.length : 0);
  if (!fits) throw new TypeError();
  return { at, judgement: { answers, action, labels, comment: comment.slice(0, data.limits.comment) } };
}
