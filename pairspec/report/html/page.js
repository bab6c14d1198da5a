"use strict";

const PAGE_SIZE = 10;
const RUNS_SHOWN = 6;
const CONTEXT = 160;
const MOST_ROWS_UNFOLDED = 120;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");

// Strings become text nodes, so nothing from the items is ever parsed as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function makeSortable(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  for (const [column, heading] of headings.entries()) {
    const value = (row) => parseFloat(row.cells[column].textContent.replace(/[$,<]/g, ""));
    const text = (row) => row.cells[column].textContent;
    const sort = () => {
      const order = { ascending: "descending", descending: null, none: "ascending" }[heading.ariaSort ?? "none"];
      const sign = order === "ascending" ? 1 : -1;
      const compare = heading.classList.contains("text")
        ? (a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true })
        : (a, b) => isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b));
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      for (const row of order ? original.toSorted(compare) : original) body.append(row);
    };
    heading.replaceChildren(element("button", { type: "button", title: "Sort", onclick: sort }, heading.textContent));
  }
}

function readPairs(data) {
  const half = ([id, question, gold, replies, shares]) => ({ id, question, gold, replies, shares });
  return data.pairs.map(([id, family, kind, failedBy, spans, ...halves]) => (
    { id, family, kind, failedBy, spans, halves: halves.map(half) }
  ));
}

// A span is the text that both halves share, or else [in half a, in half b, whether that is a change].
const spanText = (span, side) => (typeof span === "string" ? span : span[side]);
const folded = (text) => text.normalize("NFKC").toLowerCase();

function searchText(data, pair) {
  const halves = pair.halves.flatMap((half, side) => [
    half.id,
    pair.spans.map((span) => spanText(span, side)).join(""),
    ...[...new Set([half.gold, ...half.replies])].map((reply) => data.replies[reply][0]),
  ]);
  const questions = new Set(pair.halves.map((half) => data.questions[half.question][0]));
  return folded([pair.id, data.labels[pair.family], data.labels[pair.kind], ...questions, ...halves].join("\n"));
}

function unchanged(text) {
  const characters = [...text];
  if (characters.length < 3 * CONTEXT) return [text];
  const middle = characters.slice(CONTEXT, -CONTEXT);
  const more = element("button", { type: "button", className: "gap" }, `${number(middle.length)} more characters`);
  more.onclick = () => {
    const shown = element("span", { tabIndex: -1 }, middle.join(""));
    more.replaceWith(shown);
    shown.focus();
  };
  return [characters.slice(0, CONTEXT).join(""), more, characters.slice(-CONTEXT).join("")];
}

function highlighted(spans, side) {
  return spans.flatMap((span) => {
    const text = spanText(span, side);
    if (typeof span === "string" || !span[2]) return unchanged(text);
    const changed = text.trimEnd();
    return [changed && element("mark", { className: "ab"[side] }, changed), text.slice(changed.length)];
  });
}

function answerRow(data, half, run, place) {
  const [key, status] = data.replies[half.replies[run]];
  const outcome = status === "not asked" ? "unasked" : half.replies[run] === half.gold ? "right" : "wrong";
  const sign = { right: "✓", wrong: "✗", unasked: "–" }[outcome];
  return element(
    "tr",
    { className: outcome, hidden: place >= RUNS_SHOWN },
    element("th", { scope: "row" }, data.runs[run]),
    element("td", {}, element("span", { className: "sign", role: "img", ariaLabel: outcome }, sign), key),
    element("td", {}, data.shares[half.shares[run]]),
  );
}

function halfCard(data, pair, side, runs) {
  const half = pair.halves[side];
  return element(
    "div",
    { className: "half" },
    element("p", { className: "note" }, half.id),
    element("p", { className: "state", dir: "auto" }, highlighted(pair.spans, side)),
    element("p", { className: "gold" }, "Right answer ", element("b", {}, data.replies[half.gold][0])),
    element(
      "table",
      { ariaLabel: `Each run's answer to ${half.id}, and its probability` },
      runs.map((run, place) => answerRow(data, half, run, place)),
    ),
  );
}

function questionFold([question, options]) {
  const terms = options.flatMap(([key, description]) => [element("dt", {}, key), element("dd", {}, description)]);
  return element("details", {}, element("summary", {}, question || "Options"), element("dl", {}, terms));
}

function pairCard(data, pair, chosenRun) {
  let runs = [...data.runs.keys()];
  const crowded = runs.length > RUNS_SHOWN;
  if (crowded) runs = [...new Set([...(chosenRun >= 0 ? [chosenRun] : []), ...pair.failedBy, ...runs])];
  const tags = [pair.family, pair.kind].map((label) => data.labels[label]).filter(Boolean);
  const tally = data.judged.length > 1 && `Failed by ${pair.failedBy.length} of ${data.judged.length}`;
  const card = element(
    "article",
    {},
    element(
      "div",
      { className: "heading" },
      element("h3", {}, pair.id),
      tags.map((tag) => element("span", { className: "tag" }, tag)),
      element("span", { className: "tally" }, tally),
    ),
    [...new Set(pair.halves.map((half) => half.question))].map((question) => questionFold(data.questions[question])),
    element("div", { className: "halves" }, [0, 1].map((side) => halfCard(data, pair, side, runs))),
  );
  if (crowded) {
    const rest = card.querySelectorAll("tr[hidden]");
    const toggle = element("button", { type: "button", ariaExpanded: "false" }, `All ${runs.length} runs`);
    toggle.onclick = () => {
      for (const row of rest) row.hidden = !row.hidden;
      toggle.ariaExpanded = String(!rest[0].hidden);
    };
    card.append(toggle);
  }
  return card;
}

function offer(select, values, names) {
  for (const value of values) select.append(new Option(names[value], value));
  select.parentElement.hidden = values.length < 2;
}

function startExplorer(data) {
  const pairs = readPairs(data);
  const [words, run, family, kind, same] = ["words", "run", "family", "kind", "same"].map(byId);
  const labelsOf = (field) => [...new Set(pairs.map((pair) => pair[field]))]
    .filter((label) => data.labels[label])
    .sort((a, b) => data.labels[a].localeCompare(data.labels[b]));
  offer(run, data.judged, data.runs);
  offer(family, labelsOf("family"), data.labels);
  offer(kind, labelsOf("kind"), data.labels);
  byId("cards").style.setProperty("--longest-run", Math.max(...data.runs.map((name) => name.length)));
  let matches = pairs;
  let first = 0;

  function failedAsAsked(pair) {
    if (run.value === "every" && pair.failedBy.length < data.judged.length) return false;
    const [a, b] = pair.halves.map((half) => half.replies);
    const gaveSame = (at) => a[at] === b[at] && data.replies[a[at]][1] === "answered";
    const counts = (at) => !same.checked || gaveSame(at);
    if (run.value === "every") return pair.failedBy.every(counts);
    return pair.failedBy.some((at) => (run.value === "any" || at === +run.value) && counts(at));
  }

  function filter() {
    const terms = folded(words.value).split(/\s+/).filter(Boolean);
    matches = pairs.filter((pair) =>
      (!family.value || pair.family === +family.value)
      && (!kind.value || pair.kind === +kind.value)
      && failedAsAsked(pair)
      && terms.every((term) => (pair.text ??= searchText(data, pair)).includes(term)));
    byId("failed_pairs").classList.toggle("filtered", matches.length < pairs.length);
    show(0);
  }

  function show(start) {
    first = start;
    const shown = matches.slice(first, first + PAGE_SIZE);
    const all = `${number(pairs.length)} failed ${pairs.length === 1 ? "pair" : "pairs"}`;
    const total = matches.length < pairs.length ? `${number(matches.length)} of ${all}` : all;
    const paged = matches.length > PAGE_SIZE;
    const range = paged ? `; showing ${number(first + 1)} to ${number(first + shown.length)}` : "";
    byId("found").textContent = `${total}${range}.`;
    byId("cards").replaceChildren(...shown.map((pair) => pairCard(data, pair, +run.value)));
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE_SIZE >= matches.length;
    byId("next").parentElement.hidden = !paged;
  }

  function turn(pages) {
    show(first + pages * PAGE_SIZE);
    byId("found").focus({ preventScroll: true });
    byId("explorer").scrollIntoView();
  }

  for (const control of [words, run, family, kind, same]) control.oninput = filter;
  byId("previous").onclick = () => turn(-1);
  byId("next").onclick = () => turn(1);
  filter();
  byId("explorer").hidden = false;
  byId("scriptless").remove();
}

for (const table of document.querySelectorAll(".table table")) {
  if (table.tBodies[0].rows.length > 2 && table.tHead.rows[0].cells[0].textContent) makeSortable(table);
}
if (byId("pairs")) startExplorer(JSON.parse(byId("pairs").textContent));

// Paper cannot be unfolded, so what is folded is printed too, unless that would run to pages.
let unfolded = [];
addEventListener("beforeprint", () => {
  const short = (section) => section.querySelectorAll(".fold tr").length <= MOST_ROWS_UNFOLDED;
  unfolded = [...document.querySelectorAll("main section")].filter(short)
    .flatMap((section) => [...section.querySelectorAll(".fold:not([open])")]);
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});
