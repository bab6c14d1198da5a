// The filters on the examples. A view is one setting of them all, and is kept in the page's address.
import { agrees, caseOutcome, confidenceAt, itemOutcome, valueAt } from "./data.js";

/** @typedef {import("./data.js").ReportData} ReportData */
/** @typedef {import("./data.js").ReportCase} ReportCase */
/** @typedef {import("./data.js").RunAnswers} RunAnswers */

// The manual says what each means. The report's links are written with these keys.
export const DEFAULTS = {
  show: "all",
  run: "",
  right: "",
  wrong: "",
  unlike: "",
  per: "pair",
  family: "",
  answer: "",
  said: "",
  kind: "",
  type: "",
  field: "",
  value: "",
  min: "",
  below: "",
  set: "scored",
  q: "",
  item: "",
  page: "1",
  accept: "0.9",
};
/** @typedef {typeof DEFAULTS} View */

/** @type {(query: string) => View} */
export function readView(query) {
  const given = [...new URLSearchParams(query)].filter(([key]) => Object.hasOwn(DEFAULTS, key));
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

/** @type {(view: Partial<View>, place?: string) => string} */
export function viewLink(view, place = "examples") {
  const set = Object.entries(view).filter(([key, value]) => value !== DEFAULTS[/** @type {keyof View} */ (key)]);
  return `#${place}?${new URLSearchParams(set)}`;
}

/**
 * The cases that the view chooses, each with the halves that it counts.
 * @type {(data: ReportData, view: View) => {example: ReportCase, items: number[]}[]}
 */
export function chosen(data, view) {
  if (view.item) {
    return data.cases
      .filter(({ id, items }) => id === view.item || items.some((item) => data.ids[item] === view.item))
      .map((example) => ({ example, items: example.items }));
  }
  const names = [view.run, view.right, view.wrong, view.unlike];
  const named = names.map((name) => data.runs.find((run) => run.name === name));
  if (names.some((name, at) => name && !named[at])) return [];
  const [run, right, wrong, unlike] = named;
  const runs = run ? [run] : data.runs.filter((each) => each.judged);
  const perItem = view.per === "item";
  const field = Object.hasOwn(data.fields, view.field) ? data.fields[view.field] : undefined;
  const [min, below] = [view.min, view.below].map((text) => Math.ceil(parseFloat(text) * data.scale - 1e-6));
  const leastWeight = ["unusable", "unasked"].includes(view.show) ? 1 : 2;

  /** @param {number} item */
  const inPart = (item) =>
    (!view.family || valueAt(data.family, item) === view.family) &&
    (!view.kind || valueAt(data.kind, item) === view.kind) &&
    (!view.field || (field && valueAt(field, item)) === view.value);

  /** Whether the answer passes the filters on answers. @type {(each: RunAnswers, item: number) => boolean} */
  function answeredSo(each, item) {
    const [said, rights, sure] = [valueAt(each.said, item), valueAt(data.rights, item), confidenceAt(each, item)];
    // Where several answers are right, precision and recall count the one that the run gave, so this does too.
    const expected = !run ? rights : [rights.includes(said) ? said : rights[0]];
    return (!view.answer || expected.includes(view.answer)) && (!view.said || said === view.said) &&
      (!(view.min || view.below) || (sure >= 0 && !(sure < min) && !(sure >= below))) &&
      (!unlike || answersDiffer(each, unlike, item));
  }

  /** @type {(example: ReportCase, items: number[]) => boolean} */
  function matches(example, items) {
    /** @param {RunAnswers} each */
    const outcome = (each) => (perItem ? itemOutcome(each, items[0]) : caseOutcome(each, example));
    /** @param {RunAnswers} each */
    const fits = (each) => {
      const mistakes = items.filter((item) => itemOutcome(each, item) === "wrong");
      const telling = ["failed", "missed"].includes(view.show) && mistakes.length ? mistakes : items;
      return telling.some((item) => answeredSo(each, item));
    };
    /** @type {(test: (each: RunAnswers) => boolean) => boolean} */
    const some = (test) => runs.some((each) => test(each) && fits(each));
    /** @type {(each: RunAnswers) => boolean} */
    const bothAsked = (each) => caseOutcome(each, example) !== "unasked";
    if (!items.every(inPart) || (right && outcome(right) !== "right") || (wrong && outcome(wrong) !== "wrong")) {
      return false;
    }
    switch (view.show) {
      case "failed":
        return some((each) => outcome(each) === "wrong");
      case "missed":
        return some((each) => outcome(each) === "wrong") && !runs.some((each) => outcome(each) === "right");
      case "passed":
        return runs.every((each) => outcome(each) === "right") && some(() => true);
      case "split":
        return some((each) => outcome(each) === "wrong") &&
          data.runs.some((each) => each.judged && outcome(each) === "right");
      case "unnoticed":
        return example.type === "flip" && some((each) => agrees(each, example));
      case "changed":
        return example.type === "same" && some((each) => bothAsked(each) && !agrees(each, example));
      case "unusable":
        return some((each) => items.some((item) => each.outcomes[item] === "u"));
      case "unasked":
        return some((each) => outcome(each) === "unasked");
      default:
        return some((each) => !run || outcome(each) !== "unasked");
    }
  }

  return data.cases.flatMap((example) => {
    if (view.set !== "both" && Boolean(example.found) !== (view.set === "found")) return [];
    if (view.type && !(view.type === "draft" ? example.draft : example.type === view.type)) return [];
    const items = perItem
      ? example.items.filter((item) => data.weight[item] >= leastWeight && matches(example, [item]))
      : example.items;
    return (perItem ? items.length : matches(example, items)) ? [{ example, items }] : [];
  });
}

/** @type {(a: RunAnswers, b: RunAnswers, item: number) => boolean} */
function answersDiffer(a, b, item) {
  const outcomes = a.outcomes[item] + b.outcomes[item];
  return !outcomes.includes("n") && outcomes !== "uu" && valueAt(a.said, item) !== valueAt(b.said, item);
}
