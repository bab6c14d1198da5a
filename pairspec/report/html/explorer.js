// The examples and the confidence slider. Both are drawn from the view alone, and the view lives in the browser's
// history, so the controls and the list agree after a reload and after Back.
import { card } from "./cards.js";
import { confidenceAt, failedRuns, percent } from "./data.js";
import { chosen, readView, viewLink } from "./filters.js";
import { searcher, searchTerms } from "./search.js";
import { byId, element, number, visible } from "./shared.js";

const PAGE_SIZE = 10;

/** @type {(size: number, noun: string) => string} */
const counted = (size, noun) => `${number(size)} ${noun}${size === 1 ? "" : "s"}`;

/** @param {import("./data.js").ReportData} data */
export function startExplorer(data) {
  const form = /** @type {HTMLFormElement} */ (byId("filters"));
  const controls = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);
  const hasTerms = searcher(data);
  const failures = new Map(
    data.cases.map((each) => [each, failedRuns(data, each).length]),
  );
  data.cases.sort((a, b) => (failures.get(b) ?? 0) - (failures.get(a) ?? 0));
  let view = readView(data.start);
  let typing = false;

  function drawControls() {
    const choices = choicesFor(data, view);
    for (const control of controls) {
      const isPart = control.name === "part";
      const value = isPart
        ? view.field && JSON.stringify([view.field, view.value])
        : view[/** @type {keyof typeof view} */ (control.name)];
      if (control instanceof HTMLSelectElement && control.name in choices) {
        const offered = choices[control.name];
        control.length = 1;
        // The address may hold a value that this report lacks. It is offered too, to show why nothing is listed.
        for (const each of new Set([...offered, value])) {
          if (each) control.add(new Option(isPart ? JSON.parse(each).join(": ") : each, each));
        }
        /** @type {HTMLElement} */ (control.parentElement).hidden = offered.length < 2 && !value;
      }
      if (control.value !== value) control.value = value;
      if (control.closest("details") && value && value !== "scored") {
        /** @type {HTMLDetailsElement} */ (control.closest("details")).open = true;
      }
    }
  }

  function drawList(whole = false) {
    const terms = searchTerms(view.q);
    const matches = chosen(data, view).filter(({ example }) => !terms.length || hasTerms(example, terms));
    const pages = whole ? 1 : Math.max(1, Math.ceil(matches.length / PAGE_SIZE));
    const page = Math.min(Math.max(parseInt(view.page) || 1, 1), pages);
    const shown = whole ? matches : matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    byId("matches").textContent = `${summary(matches, view)}${pages > 1 ? `; page ${page} of ${number(pages)}` : ""}.`;
    const cards = new DocumentFragment();
    for (const { example, items } of shown) cards.append(card({ data, view, terms, whole }, example, items));
    byId("cards").replaceChildren(cards);
    for (const [id, to] of /** @type {const} */ ([["previous", page - 1], ["next", page + 1]])) {
      Object.assign(byId(id), { href: viewLink({ ...view, page: String(to) }), hidden: to < 1 || to > pages });
    }
  }

  function draw() {
    drawControls();
    drawList();
    if (byId("accept")) drawThreshold(data, view.accept);
  }

  /** @type {(next: typeof view, replace?: boolean, place?: string) => void} */
  function go(next, replace = false, place = "examples") {
    view = next;
    history[replace ? "replaceState" : "pushState"](view, "", viewLink(view, place));
    draw();
  }

  function arrive() {
    const [, place, query] = location.hash.match(/^#(\w+)\?(.*)/s) ?? [];
    const isNew = !history.state;
    // A link to a section has no query, and leaves the view as it was.
    view = place ? readView(query) : history.state ?? view;
    typing = false;
    history.replaceState(view, "");
    draw();
    if (place && isNew) byId(place)?.scrollIntoView();
  }

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    const [field = "", part = ""] = name === "part" && value ? JSON.parse(value) : [];
    const change = name === "part" ? { field, value: part } : { [name]: value };
    // One step back undoes a whole search, not its last letter.
    const isTyped = target instanceof HTMLInputElement;
    go({ ...view, ...change, item: "", page: "1" }, typing && isTyped);
    typing = isTyped;
  };
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href^='#examples?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    typing = false;
    go({ ...readView(link.getAttribute("href")?.slice("#examples?".length) ?? ""), accept: view.accept });
    byId("matches").focus({ preventScroll: true });
    byId(link.closest(".pager") || innerWidth < 700 ? "matches" : "examples").scrollIntoView();
  });
  if (byId("accept")) {
    const slider = /** @type {HTMLInputElement} */ (byId("accept"));
    const level = () => String(data.thresholds[slider.valueAsNumber]);
    slider.max = String(data.thresholds.length - 1);
    slider.oninput = () => drawThreshold(data, level());
    slider.onchange = () => go({ ...view, accept: level() }, true, "thresholds");
  }
  for (const option of form.querySelectorAll("option")) {
    const needs = /** @type {"draft"} */ (option.dataset.needs);
    if (needs && !data.cases.some((example) => example[needs] || example.type === String(needs))) option.hidden = true;
  }
  byId("set").hidden = !data.cases.some((example) => example.found);
  byId("confidence").hidden = !data.runs.some((run) => run.confidence.length);
  byId("cards").style.setProperty("--longest-run", String(Math.max(...data.runs.map(({ name }) => name.length))));
  document.body.classList.add("scripted");
  addEventListener("popstate", arrive);
  addEventListener("pageshow", drawControls); // A browser may have put old values back into the controls.
  addEventListener("beforeprint", () => drawList(true));
  addEventListener("afterprint", () => drawList());
  arrive();
}

/** @type {(data: import("./data.js").ReportData, view: import("./filters.js").View) => Record<string, string[]>} */
function choicesFor(data, view) {
  /** @type {(values: Iterable<string | null>) => string[]} */
  const sorted = (values) =>
    [...new Set(values)].filter((value) => value !== null).sort(new Intl.Collator("en", { numeric: true }).compare);
  const family = data.family.values.indexOf(view.family);
  /** @type {<Value>(column: import("./data.js").Column<Value>) => Value[]} */
  const inFamily = ({ codes, values }) =>
    family < 0
      ? values
      : [...new Set(codes.filter((_, at) => data.family.codes[at] === family))].map((at) => values[at]);
  const runs = data.runs.map((run) => run.name);
  return {
    run: runs,
    right: runs,
    wrong: runs,
    unlike: runs,
    family: sorted(data.family.values),
    answer: sorted(inFamily(data.rights).flat()),
    said: sorted(data.runs.flatMap((run) => inFamily(run.said))),
    kind: sorted(inFamily(data.kind)),
    part: Object.entries(data.fields).flatMap(([name, column]) =>
      sorted(inFamily(column)).map((value) => JSON.stringify([name, value]))
    ),
  };
}

/** @type {(matches: ReturnType<typeof chosen>, view: import("./filters.js").View) => string} */
function summary(matches, view) {
  if (view.item) return matches.length ? `Showing ${view.item} alone` : `There is no ${view.item} in this report`;
  if (!matches.length) return "Nothing matches";
  const alone = matches.filter(({ example }) => example.type === "single").length;
  const pairs = matches.length - alone;
  if (view.per === "item") {
    const items = matches.reduce((sum, match) => sum + match.items.length, 0);
    return counted(items, "item") + (alone ? "" : ` in ${counted(pairs, "pair")}`);
  }
  return [pairs && counted(pairs, "pair"), alone && counted(alone, "unpaired item")].filter(Boolean).join(" and ");
}

/** @type {(data: import("./data.js").ReportData, accept: string) => void} */
function drawThreshold(data, accept) {
  const step = Math.max(0, data.thresholds.findLastIndex((level) => level <= parseFloat(accept)));
  const level = String(data.thresholds[step]);
  const text = level.length > 4 ? level : data.thresholds[step].toFixed(2);
  Object.assign(byId("accept"), { value: step, ariaValueText: text });
  byId("level").textContent = text;
  const least = Math.round(data.thresholds[step] * data.scale);
  const scored = data.cases.flatMap(({ found, items }) => (found ? [] : items.filter((at) => data.weight[at] === 2)));
  const rows = data.runs.filter((run) => run.confidence.length).map((run) => {
    const asked = scored.filter((item) => run.outcomes[item] !== "n");
    const kept = asked.filter((item) => confidenceAt(run, item) >= least);
    const wrong = kept.filter((item) => run.outcomes[item] !== "r").length;
    /** @type {(size: number, text: string, show: string) => HTMLElement} */
    const cell = (size, text, show) => {
      const href = viewLink({ show, run: run.name, per: "item", min: level });
      return element("td", {}, size ? element("a", { href }, text) : text);
    };
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, element("div", {}, visible(run.name))),
      element("td", {}, kept.length ? percent((kept.length - wrong) / kept.length) : "-"),
      cell(kept.length, asked.length ? percent(kept.length / asked.length) : "-", "all"),
      cell(wrong, `${number(wrong)} of ${number(kept.length)}`, "failed"),
    );
  });
  byId("accepted").replaceChildren(...rows);
}
