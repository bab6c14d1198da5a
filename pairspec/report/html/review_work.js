// One reviewer's work: kept in the browser after every step, and written to or read from the file that is sent back.
import { byId } from "./shared.js";

/** @typedef {{press: string, key: string, description: string}} ReviewOption */
/** @typedef {{text: string, options: ReviewOption[], key: string}} ReviewQuestion */
/**
 * @typedef {object} ReviewPair
 * @property {string} id
 * @property {string} key
 * @property {number} question
 * @property {import("./shared.js").InputParts} input
 * @property {string[]} labels One for each half.
 * @property {boolean} [same] Whether the halves must agree.
 * @property {boolean} [unlabelled]
 * @property {string[][]} [alsoRight]
 * @property {string[]} [reasons]
 */
/**
 * @typedef {object} ReviewData
 * @property {string} format
 * @property {number} version
 * @property {string} page
 * @property {{comment: number, name: number}} limits
 * @property {ReviewQuestion[]} questions
 * @property {ReviewPair[]} pairs
 */
/** @typedef {"accept" | "relabel" | "drop"} Action */
/** @typedef {{answers: (string | null)[], action: Action | null, labels: string[], comment: string}} Judgement */
/** @typedef {{id: string, name: string}} ReviewerIdentity */

/** @type {ReviewData} */
export const data = JSON.parse(byId("data").textContent ?? "");

const PREFIX = `pairs-review:${data.page}:`;
/** @type {Judgement} */
const UNTOUCHED = { answers: [], action: null, labels: [], comment: "" };

/** A copy of this page's storage. Each pair has its own entry, so two tabs do not overwrite each other's work. */
const kept = new Map();

export const work = {
  /** False once the browser's storage has failed, as it may in a private window. */
  isKept: true,

  /** @returns {ReviewerIdentity | undefined} */
  reviewer: () => kept.get("reviewer"),

  /** @returns {ReviewerIdentity[]} */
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
  begin(name, id = work.reviewers().find((one) => one.name === name)?.id ?? randomId()) {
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

/** Loads the stored work, and follows changes that other tabs make. @param {() => void} onChange */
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

function randomId() {
  return [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Replaces lone surrogates, which cutting text can leave and which make the file unreadable. @param {string} text */
const wellFormed = (text) => text.replace(/\p{Cs}/gu, "\ufffd");

/** The text of the file to send back. It holds no inputs. */
export function savedFile() {
  const { id, name } = /** @type {ReviewerIdentity} */ (work.reviewer());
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
 * Loads a saved file. Work in this browser that is newer than the file is kept.
 * @param {string} text
 * @returns {string | undefined} Why the file was refused, if it was.
 */
export function loadFile(text) {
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

/**
 * Throws if a saved judgement is not possible for its pair.
 * @type {(at: number, given: Judgement) => {at: number, judgement: Judgement}}
 */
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
