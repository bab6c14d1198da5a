// The report's examples as explorer.py writes them, and what follows from them alone.

/**
 * @template Value
 * @typedef {{codes: number[], values: Value[]}} Column A value for each item.
 */
/**
 * @typedef {object} Run
 * @property {string} name
 * @property {boolean} judged It is no baseline, so "any run" and "every run" count it.
 * @property {string} outcomes For each item: right, wrong, unusable, not asked, or answered where there is no label.
 * @property {Column<string>} said
 * @property {number[]} confidence For each item, or for none; -1 where it is unknown.
 * @property {Record<number, number>} rightAnswer Its probability, where that is not the confidence.
 */
/**
 * @typedef {object} Case A pair, or an item that stands alone.
 * @property {string} id
 * @property {"flip" | "same" | "single"} type
 * @property {number[]} items
 * @property {import("./shared.js").Input} input
 * @property {boolean} [found] It was chosen for failing a model.
 * @property {boolean} [draft]
 */
/**
 * @typedef {object} Data
 * @property {string} start The query of the first view.
 * @property {number} scale What stands for a probability of 1.
 * @property {number[]} thresholds
 * @property {string[]} ids
 * @property {number[]} weight 2 if accuracy counts the item, 1 if it has no label, 0 if it repeats another.
 * @property {Column<[string, [string, string][]]>} question With its options.
 * @property {Column<string[]>} rights
 * @property {Column<string>} family
 * @property {Column<string | null>} kind
 * @property {Record<string, Column<string | null>>} fields
 * @property {Case[]} cases
 * @property {Run[]} runs
 */
/** @typedef {"right" | "wrong" | "unasked" | "unlabelled"} Outcome */

/** @type {Record<string, Outcome>} */
const OUTCOMES = { r: "right", w: "wrong", u: "wrong", n: "unasked", a: "unlabelled" };

/** @type {<Value>(column: Column<Value>, item: number) => Value} */
export const valueAt = (column, item) => column.values[column.codes[item]];

/** @type {(run: Run, item: number) => Outcome} */
export const itemOutcome = (run, item) => OUTCOMES[run.outcomes[item]];

/** @type {(run: Run, item: number) => number} */
export const confidenceAt = (run, item) => run.confidence[item] ?? -1;

/**
 * Whether both halves got one answer. An unusable reply agrees with nothing.
 * @type {(run: Run, pair: Case) => boolean}
 */
export const agrees = (run, { items: [a, b] }) =>
  run.said.codes[a] === run.said.codes[b] && !"un".includes(run.outcomes[a]);

/**
 * As in the scores, a pair counts only where both halves were asked.
 * @type {(run: Run, example: Case) => Outcome}
 */
export function caseOutcome(run, example) {
  const outcomes = example.items.map((item) => itemOutcome(run, item));
  if (outcomes.includes("unasked")) return "unasked";
  if (outcomes.includes("wrong") || (example.type === "same" && !agrees(run, example))) return "wrong";
  return example.type === "single" ? outcomes[0] : "right";
}

/** As `percent` in numbers.py. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  const options = { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" };
  const text = (100 * share).toLocaleString("en-US", /** @type {Intl.NumberFormatOptions} */ (options));
  return `${text === "100.0" && share < 1 ? "99.9" : text}%`;
}
