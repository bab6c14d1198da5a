// The types of the data that explorer.py writes, and helpers that read it.

/**
 * @template Value
 * @typedef {{codes: number[], values: Value[]}} Column A value for each item.
 */
/**
 * @typedef {object} RunAnswers
 * @property {string} name
 * @property {boolean} judged Whether "any run" and "every run" include it. They leave baselines out.
 * @property {string} outcomes A letter for each item: r right, w wrong, u unusable, n not asked, a answered but
 *   there is no label.
 * @property {Column<string>} said
 * @property {number[]} confidence For each item, with -1 for unknown. Empty if the run gives no probabilities.
 * @property {Record<number, number>} rightAnswer By item, the right answer's probability. Absent where it equals the
 *   confidence.
 */
/**
 * @typedef {object} ReportCase A pair, or an item that stands alone.
 * @property {string} id
 * @property {"flip" | "same" | "single"} type
 * @property {number[]} items
 * @property {import("./shared.js").InputParts} input
 * @property {boolean} [found] It was chosen for failing a model.
 * @property {boolean} [draft]
 */
/**
 * @typedef {object} ReportData
 * @property {string} start The query of the first view.
 * @property {number} scale Probabilities are whole numbers, of which this one means 1.
 * @property {number[]} thresholds
 * @property {string[]} ids
 * @property {number[]} weight 2 if accuracy counts the item, 1 if it has no label, 0 if it repeats another.
 * @property {Column<[string, [string, string][]]>} question With its options.
 * @property {Column<string[]>} rights
 * @property {Column<string>} family
 * @property {Column<string | null>} kind
 * @property {Record<string, Column<string | null>>} fields
 * @property {ReportCase[]} cases
 * @property {RunAnswers[]} runs
 */
/** @typedef {"right" | "wrong" | "unasked" | "unlabelled"} RunOutcome */

/** @type {Record<string, RunOutcome>} */
const OUTCOMES = { r: "right", w: "wrong", u: "wrong", n: "unasked", a: "unlabelled" };

/** @type {<Value>(column: Column<Value>, item: number) => Value} */
export const valueAt = (column, item) => column.values[column.codes[item]];

/** @type {(run: RunAnswers, item: number) => RunOutcome} */
export const itemOutcome = (run, item) => OUTCOMES[run.outcomes[item]];

/** @type {(run: RunAnswers, item: number) => number} */
export const confidenceAt = (run, item) => run.confidence[item] ?? -1;

/**
 * Whether both halves got one answer. An unusable reply agrees with nothing.
 * @type {(run: RunAnswers, pair: ReportCase) => boolean}
 */
export const agrees = (run, { items: [a, b] }) =>
  run.said.codes[a] === run.said.codes[b] && !"un".includes(run.outcomes[a]);

/**
 * As in the scores, a pair counts only where both halves were asked.
 * @type {(run: RunAnswers, example: ReportCase) => RunOutcome}
 */
export function caseOutcome(run, example) {
  const outcomes = example.items.map((item) => itemOutcome(run, item));
  if (outcomes.includes("unasked")) return "unasked";
  if (outcomes.includes("wrong") || (example.type === "same" && !agrees(run, example))) return "wrong";
  return example.type === "single" ? outcomes[0] : "right";
}

/** @type {(data: ReportData, example: ReportCase) => RunAnswers[]} */
export const failedRuns = (data, example) =>
  data.runs.filter((run) => run.judged && caseOutcome(run, example) === "wrong");

/** Writes a share as `percent` in numbers.py does. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  const options = { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" };
  const text = (100 * share).toLocaleString("en-US", /** @type {Intl.NumberFormatOptions} */ (options));
  return `${text === "100.0" && share < 1 ? "99.9" : text}%`;
}
