// What the review page draws. A pair's labels, id and reasons are drawn only once every half has an answer.
import { drawInput, element, inputText, number, visible } from "./shared.js";
import { data, work } from "./review_work.js";

/** @typedef {import("./shared.js").Child} Child */
/** @typedef {import("./review_work.js").ReviewPair} ReviewPair */

const ROWS = 100;
const UNSURE = "?";
const DONE = { accept: "Accepted", relabel: "Relabelled", drop: "Dropped" };
/** @type {Record<string, [string, (judgement: import("./review_work.js").Judgement) => unknown]>} */
export const FILTERS = {
  all: ["All", () => true],
  open: ["Open", ({ action }) => !action],
  changed: ["Changed", ({ action }) => action && action !== "accept"],
  commented: ["Commented", ({ comment }) => comment.trim()],
};

/** What each key does in the view that was drawn last. @type {Map<string, () => void>} */
export const keys = new Map();

/** @type {(press: string, label: Child | Child[], act: () => void, more?: Partial<HTMLButtonElement>) => Node} */
export function button(press, label, act, more = {}) {
  if (press && !more.disabled) keys.set(press, act);
  const shortcut = press && element("kbd", { ariaHidden: "true" }, press);
  const made = element("button", { type: "button", ...more }, shortcut, element("span", {}, label));
  // The second tap of a double tap would land on the next step's button, so only navigation buttons accept it.
  made.onclick = (event) => (event.detail > 1 && !["", "p", "s"].includes(press)) || act();
  return made;
}

/** @type {(className: string, ...children: (Child | Child[])[]) => Node} */
export const box = (className, ...children) => element("div", { className }, ...children);

/** @type {(title: Node | string, control: Node) => Node} */
export const field = (title, control) => element("label", {}, title, control);

/** @param {string} key */
const answer = (key) => element("b", {}, element("bdi", {}, visible(key)));

/** @type {(pair: ReviewPair, side: number) => string} */
export const halfName = (pair, side) => (pair.labels.length === 2 ? `Text ${"AB"[side]}` : "Text");

/** @param {number} at */
export const isRevealed = (at) =>
  !data.pairs[at].unlabelled && work.on(at).answers.length === data.pairs[at].labels.length;

/** @param {number} at */
export function outcome(at) {
  const { action } = work.on(at);
  return action === "relabel" && data.pairs[at].unlabelled ? "Labelled" : action ? DONE[action] : "";
}

/**
 * The question and the halves. The first half is read alone, as a model reads it.
 * @param {number} at
 * @param {number | null} asked The half that is being asked about.
 */
export function drawPair(at, asked) {
  const pair = data.pairs[at];
  const { answers } = work.on(at);
  const both = pair.labels.length === 2 && answers.length > 0;
  const halves = (both ? [0, 1] : [0]).map((side) =>
    element(
      "section",
      { className: side === asked ? "half asked" : "half" },
      element("h2", {}, halfName(pair, side), side === 1 && ", with the difference marked"),
      drawInput(pair.input, side, { marked: both }),
      side < answers.length && !pair.unlabelled && said(at, side),
    )
  );
  return [element("p", { className: "question", dir: "auto" }, visible(data.questions[pair.question].text)), ...halves];
}

/** @type {(at: number, side: number) => Node} */
function said(at, side) {
  const pair = data.pairs[at];
  const own = work.on(at).answers[side];
  const label = isRevealed(at) && pair.labels[side];
  if (!label) return element("p", { className: "said" }, own ? ["You said ", answer(own)] : "You were unsure");
  const also = pair.alsoRight?.[side] ?? [];
  const verdict = own === label ? "✓ as you said" : own ? ["you said ", answer(own)] : "you were unsure";
  const agrees = own === label || also.includes(own ?? "");
  return element(
    "p",
    { className: "said" },
    ["Labelled ", answer(label), ...also.flatMap((key) => [" or ", answer(key)]), " — "],
    element("span", { className: agrees ? "agrees" : "differs" }, verdict),
  );
}

/** @type {(option: import("./review_work.js").ReviewOption) => Child[]} */
const described = ({ key, description }) => [
  answer(key),
  description && element("span", { className: "description", dir: "auto" }, visible(description)),
];

/**
 * @param {number} at
 * @param {string} prompt
 * @param {(key: string | null) => void} choose
 * @param {boolean} mayBeUnsure
 */
export function drawOptions(at, prompt, choose, mayBeUnsure) {
  const pair = data.pairs[at];
  const { options } = data.questions[pair.question];
  const chosen = pair.unlabelled ? work.on(at).labels[0] : undefined;
  const buttons = options.map((option) =>
    button(
      option.press,
      described(option),
      () => choose(option.key),
      option.key === chosen ? { ariaPressed: "true" } : {},
    )
  );
  const needsEnter = options.some(({ press }) => press.length > 1);
  return [
    element("h2", { id: "prompt" }, prompt),
    needsEnter && element("p", { className: "note keys" }, "Type its number, then press Enter."),
    box("options", buttons, mayBeUnsure && button(UNSURE, "Not sure", () => choose(null))),
  ];
}

/** Why the pair is up for review, and what was decided. @param {number} at */
export function drawReasons(at) {
  const pair = data.pairs[at];
  const { action, labels } = work.on(at);
  const notes = [...(pair.same ? ["The difference should leave the answer alone."] : []), ...(pair.reasons ?? [])];
  const chosen = labels.flatMap((key, side) => [side ? " and " : " as ", answer(key)]);
  return [
    notes.length > 0 && element("ul", { className: "reasons" }, notes.map((note) => element("li", {}, visible(note)))),
    action && element("p", { id: "decision" }, `Your decision: ${outcome(at).toLowerCase()}`, chosen, "."),
  ];
}

/** @param {number} at */
export function drawMeanings(at) {
  const { options } = data.questions[data.pairs[at].question];
  const meanings = element("ul", {}, options.map((option) => element("li", {}, described(option))));
  return element("details", {}, element("summary", {}, "The possible answers"), meanings);
}

/**
 * One page of the pairs that pass a filter.
 * @param {string} filter
 * @param {number} page From 1.
 * @param {(address: string) => void} go
 */
export function drawList(filter, page, go) {
  /** @type {(name: string) => number[]} */
  const passing = (name) => [...data.pairs.keys()].filter((at) => FILTERS[name][1](work.on(at)));
  const found = passing(filter);
  const last = Math.max(1, Math.ceil(found.length / ROWS));
  page = Math.min(Math.max(page, 1), last);
  const filters = Object.entries(FILTERS).map(([name, [label]]) =>
    button("", `${label} ${number(passing(name).length)}`, () => go(`list/${name}`), {
      ariaPressed: String(name === filter),
    })
  );
  const rows = found.slice((page - 1) * ROWS, page * ROWS).map((at) => {
    const start = inputText(data.pairs[at].input, 0).slice(0, 300).replace(/\s+/g, " ");
    const link = element(
      "a",
      { href: `#${at + 1}` },
      element("span", { className: "note" }, number(at + 1)),
      element("span", { className: "start", dir: "auto" }, visible(start)),
      element("span", { className: "note" }, outcome(at)),
    );
    return element("li", {}, link);
  });
  const turning = [
    button("", "Earlier", () => go(`list/${filter}/${page - 1}`), { disabled: page === 1 }),
    element("span", { className: "note" }, `Page ${page} of ${last}`),
    button("", "Later", () => go(`list/${filter}/${page + 1}`), { disabled: page === last }),
  ];
  return [box("row", filters), element("ul", { className: "list" }, rows), last > 1 && box("row pages", turning)];
}

export function drawIntroduction() {
  const labelled = data.pairs.filter((pair) => !pair.unlabelled);
  const steps = [
    "Read a text and answer the question about it.",
    labelled.some((pair) => pair.labels.length === 2) && "Then answer for a second text, which differs a little.",
    labelled.length > 0 &&
    "Only then do you see the labels. Accept them, correct them, or drop what cannot be answered.",
    labelled.length < data.pairs.length && "Where there is no label yet, your answer becomes the label.",
    "Press “Save file”, and send that file back. You need not finish first.",
  ];
  return [
    element("h1", {}, `Label review: ${number(data.pairs.length)} to go through`),
    element("ol", {}, steps.map((step) => step && element("li", {}, step))),
    element(
      "p",
      { className: "note" },
      "Your work stays in this browser if you close the page. Nothing is sent anywhere.",
    ),
  ];
}
