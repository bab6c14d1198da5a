// One pair or item as a card: its inputs, its right answers, and what each run said.
import { caseOutcome, confidenceAt, failedRuns, itemOutcome, percent, valueAt } from "./data.js";
import { viewLink } from "./filters.js";
import { hitsIn } from "./search.js";
import { drawInput, element, inputText, visible } from "./shared.js";

const RUNS_SHOWN = 6;
const SIGNS = { right: "✓", wrong: "✗", unasked: "–", unlabelled: "" };

/**
 * @typedef {object} Showing
 * @property {import("./data.js").ReportData} data
 * @property {import("./filters.js").View} view
 * @property {import("./search.js").Term[]} terms
 * @property {boolean} whole Nothing is folded away, as on paper.
 */

/** @type {(showing: Showing, example: import("./data.js").ReportCase, matched: number[]) => HTMLElement} */
export function card(showing, example, matched) {
  const { data, view } = showing;
  const crowded = data.runs.length > RUNS_SHOWN && !showing.whole;
  const failed = failedRuns(data, example);
  const named = data.runs.filter((run) => [view.run, view.right, view.wrong, view.unlike].includes(run.name));
  const runs = crowded ? [...new Set([...named, ...failed, ...data.runs])] : data.runs;
  const [first] = example.items;
  const [family, kind] = [valueAt(data.family, first), valueAt(data.kind, first)];
  const set = example.found ? "found" : "scored";
  /** @type {(text: string, filter: Partial<import("./filters.js").View>) => HTMLElement} */
  const tag = (text, filter) => element("a", { className: "tag", href: viewLink({ ...filter, set }) }, visible(text));
  const questions = new Set(example.items.map((item) => valueAt(data.question, item)));
  const made = element(
    "article",
    {},
    element(
      "div",
      { className: "heading" },
      element("h3", {}, element("a", { href: viewLink({ item: example.id }) }, visible(example.id))),
      data.family.values.length > 1 && tag(family, { family }),
      kind && tag(kind, { kind }),
      example.type === "same" && tag("must agree", { type: "same" }),
      example.draft && tag("unreviewed draft", { type: "draft" }),
      example.found && tag("chosen for failing a model", {}),
      element("span", { className: "tally" }, tally(data, example, failed.length)),
    ),
    [...questions].map((question) => questionFold(question, showing)),
    element(
      "div",
      { className: example.type === "single" ? "halves alone" : "halves" },
      example.items.map((item, side) => {
        const singled = view.per === "item" && matched.includes(item) || data.ids[item] === view.item;
        return half(showing, example, side, runs, singled && example.type !== "single");
      }),
    ),
  );
  if (crowded) {
    const rest = [...made.querySelectorAll("tbody")].flatMap((body) => [...body.rows].slice(RUNS_SHOWN));
    const toggle = element("button", { type: "button", ariaExpanded: "false" }, `All ${runs.length} runs`);
    for (const row of rest) row.hidden = true;
    toggle.onclick = () => {
      for (const row of rest) row.hidden = !row.hidden;
      toggle.ariaExpanded = String(!rest[0].hidden);
    };
    made.append(toggle);
  }
  return made;
}

/** @type {(data: import("./data.js").ReportData, example: import("./data.js").ReportCase, failed: number) => string} */
function tally(data, example, failed) {
  const outcomes = data.runs.filter((run) => run.judged).map((run) => caseOutcome(run, example));
  const asked = outcomes.filter((outcome) => outcome !== "unasked").length;
  if (!asked) return "Not asked in full";
  if (outcomes.includes("unlabelled")) return "";
  if (outcomes.length === 1) return failed ? "Failed" : "Passed";
  const rest = asked < outcomes.length ? `; ${outcomes.length - asked} not asked` : "";
  return `${failed ? `Failed by ${failed}` : `Passed by ${asked}`} of ${asked}${rest}`;
}

/** @type {(question: [string, [string, string][]], showing: Showing) => HTMLElement} */
function questionFold([question, options], { terms }) {
  const asked = drawInput({ parts: [question || "Options"] }, 0, { fold: false, hits: hitsIn(question, terms) });
  return element(
    "details",
    {},
    element("summary", {}, [...asked.childNodes]),
    element(
      "dl",
      {},
      options.flatMap(([key, text]) => [element("dt", {}, visible(key)), element("dd", {}, visible(text))]),
    ),
  );
}

/**
 * @param {Showing} showing
 * @param {import("./data.js").ReportCase} example
 * @param {number} side
 * @param {import("./data.js").RunAnswers[]} runs
 * @param {boolean} singled Whether to point it out as the half that the filters matched.
 */
function half({ data, terms, whole }, example, side, runs, singled) {
  const item = example.items[side];
  const rights = valueAt(data.rights, item);
  const rated = runs.some((run) => confidenceAt(run, item) >= 0);
  // Probabilities were rounded down, so half a step is added back, except to 0 and 1.
  /** @type {(scaled: number) => number} */
  const middle = (scaled) => (scaled + (scaled % data.scale ? 0.5 : 0)) / data.scale;
  /** @param {number} scaled */
  const share = (scaled) => element("td", { className: "figure" }, scaled >= 0 && percent(middle(scaled)));
  const rows = runs.map((run) => {
    const [own, sure] = [itemOutcome(run, item), confidenceAt(run, item)];
    const outcome = own === "unlabelled" && example.type === "same" ? caseOutcome(run, example) : own;
    const sign = element("span", { className: "sign", role: "img", ariaLabel: outcome }, SIGNS[outcome]);
    return element(
      "tr",
      { className: outcome },
      element("th", { scope: "row" }, visible(run.name)),
      element("td", {}, sign, visible(valueAt(run.said, item))),
      rated && share(sure),
      rated && rights.length > 0 && share(run.rightAnswer[item] ?? sure),
    );
  });
  const headings = ["Run", "Answer", "Confidence", "On right answer"].slice(0, !rated ? 2 : rights.length ? 4 : 3);
  return element(
    "div",
    { className: singled ? "half singled" : "half" },
    element("p", { className: "note" }, example.type !== "single" && visible(data.ids[item])),
    drawInput(example.input, side, { fold: !whole, hits: hitsIn(inputText(example.input, side), terms) }),
    element(
      "p",
      { className: "gold" },
      rights.length ? ["Right answer ", element("b", {}, visible(rights.join(" or ")))] : "No label",
    ),
    element(
      "table",
      { ariaLabel: `Each run's answer to ${data.ids[item]}` },
      element(
        "thead",
        {},
        element("tr", {}, headings.map((text, at) => element("th", { className: at > 1 ? "figure" : "" }, text))),
      ),
      element("tbody", {}, rows),
    ),
  );
}
