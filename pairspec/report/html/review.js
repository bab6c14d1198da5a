// The steps of a review, and moving between its views. The address names the view, so Back and reload keep it.
import { byId, element, number } from "./shared.js";
import { data, loadFile, resume, savedFile, work } from "./review_work.js";
import {
  box,
  button,
  drawIntroduction,
  drawList,
  drawMeanings,
  drawOptions,
  drawPair,
  drawReasons,
  field,
  FILTERS,
  halfName,
  isRevealed,
  keys,
  outcome,
} from "./review_views.js";

/** @type {Record<string, string>} */
const SAME_KEYS = { ArrowLeft: "p", ArrowRight: "s" };

/** The new labels chosen so far, while they are being chosen. @type {string[] | null} */
let picked = null;
/** The pairs decided in this tab, for undo. @type {number[]} */
const decided = [];
let typed = "";

/** @param {string} text */
const tell = (text) => void (byId("status").textContent = text);

/** @type {(address: string | number, message?: string) => void} */
function go(address, message = "") {
  history.pushState(null, "", `#${typeof address === "number" ? address + 1 : address}`);
  arrive();
  tell(message);
}

function arrive() {
  picked = null;
  tell("");
  draw();
  scrollTo(0, 0);
}

/** The first pair from here on that has no decision, or else the overview. @param {number} from */
function nextOpen(from) {
  const at = data.pairs.findIndex((_, at) => at >= from && !work.on(at).action);
  return at < 0 ? "list" : at;
}

function draw() {
  const [place, filter, page] = location.hash.slice(1).split("/");
  const at = Number(place) - 1;
  keys.clear();
  typed = "";
  const begun = work.reviewer() && (place === "list" || data.pairs[at]);
  const parts = !begun ? startView() : place === "list" ? overview(filter, page) : pairView(at);
  byId("bar").hidden = !begun;
  byId("view").replaceChildren(...parts.flat().filter((part) => part instanceof Node));
  byId("view").focus({ preventScroll: true });
  drawProgress();
}

function drawProgress() {
  const done = data.pairs.filter((_, at) => work.on(at).action).length;
  byId("count").textContent = `${number(done)} of ${number(data.pairs.length)} done`;
  Object.assign(byId("progress"), { max: data.pairs.length, value: done });
  byId("save").className = work.isUnsaved() ? "primary" : "";
  byId("warning").hidden = work.isKept;
}

function startView() {
  // Form controls are not made with `element`, because TypeScript then finds their types too complex.
  const name = Object.assign(document.createElement("input"), {
    type: "text",
    id: "name",
    required: true,
    maxLength: data.limits.name,
  });
  const known = work.reviewers();
  const start = element("button", { className: known.length ? "" : "primary" }, "Start");
  const form = element(
    "form",
    {},
    field(known.length ? "Or start under another name" : "Your name", name),
    start,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!name.value.trim()) return;
    work.begin(name.value.trim());
    go(nextOpen(0));
  };
  const file = Object.assign(document.createElement("input"), { type: "file", id: "file", accept: ".json" });
  file.onchange = async () => {
    const fault = loadFile((await file.files?.[0]?.text()) ?? "");
    if (fault) tell(fault);
    else go(nextOpen(0), "Going on from the saved file.");
  };
  const goOn = known.map((one) =>
    button("", `Go on as ${one.name}`, () => {
      work.begin(one.name, one.id);
      go(nextOpen(0));
    }, { className: "primary" })
  );
  return [
    drawIntroduction(),
    goOn,
    form,
    field(element("span", { className: "note" }, "Or go on from a file that you saved"), file),
  ];
}

/** @type {(filter?: string, page?: string) => import("./shared.js").Child[][]} */
function overview(filter = "all", page = "1") {
  const open = nextOpen(0);
  const advice = work.isUnsaved()
    ? "Press “Save file”, and send that file back."
    : "There is no work since you last saved a file.";
  return [
    [
      element("h1", {}, open === "list" ? "All done" : "Overview"),
      element("p", {}, "You are ", element("bdi", {}, work.reviewer()?.name), ". ", advice),
    ],
    [box(
      "row",
      open !== "list" && button("g", "Go on", () => go(open)),
      button("u", "Undo", () => undo(-1), { disabled: decided.length === 0 }),
      button("", "Change reviewer", () => go("start")),
    )],
    drawList(Object.hasOwn(FILTERS, filter) ? filter : "all", Math.floor(Number(page)) || 1, go),
  ];
}

/** @param {number} at */
function pairView(at) {
  const pair = data.pairs[at];
  const revealed = isRevealed(at);
  const asked = pair.unlabelled ? 0 : revealed ? picked?.length ?? null : work.on(at).answers.length;
  const place = `No. ${number(at + 1)} of ${number(data.pairs.length)}`;
  const about = `for ${halfName(pair, asked ?? 0).replace(/^Text$/, "this text").replace("Text", "text")}`;
  const step = asked === null
    ? [...drawReasons(at), decisions(at), drawMeanings(at)]
    : revealed
    ? drawOptions(at, `The new label ${about}`, (key) => pick(at, String(key)), false)
    : drawOptions(at, `Your answer ${about}`, (key) => answerBlind(at, key), true);
  const canUndo = picked || decided.length > 0 || work.on(at).action || (!revealed && work.on(at).answers.length > 0);
  const moves = box(
    "row quiet",
    button("p", "Previous", () => go(at - 1), { disabled: at === 0 }),
    button("u", picked ? "Cancel" : "Undo", () => undo(at), { disabled: !canUndo }),
    button("s", work.on(at).action ? "Next" : "Skip", () => go(at + 1 < data.pairs.length ? at + 1 : "list")),
  );
  const unlabelled = pair.unlabelled && work.on(at).answers.length + Number(Boolean(work.on(at).action)) > 0;
  return [
    [element("p", { className: "note", id: "place" }, place, revealed && [" · ", element("bdi", {}, pair.id)])],
    drawPair(at, asked),
    step,
    unlabelled ? drawReasons(at) : [],
    [pair.unlabelled && box("row", button("d", "Drop this text", () => decide(at, "drop"))), moves, commentBox(at)],
  ];
}

/** @param {number} at */
function decisions(at) {
  const pair = data.pairs[at];
  const own = work.on(at).answers.filter((key) => key !== null);
  const agreed = isLabelled(at, own);
  const usable = own.length === pair.labels.length && !agreed && !conflict(at, own);
  const choose = () => {
    picked = [];
    step();
  };
  const labels = pair.labels.length === 2 ? "labels" : "label";
  return box(
    "row decisions",
    button("a", pair.labels[0] ? `Accept the ${labels}` : "Accept", () => decide(at, "accept"), {
      className: agreed ? "primary" : "",
    }),
    usable && button("r", `Use my ${own.length === 2 ? "answers" : "answer"}`, () => decide(at, "relabel", own)),
    button(usable ? "o" : "r", usable ? `Other ${labels}` : "Relabel", choose),
    button("d", "Drop", () => decide(at, "drop")),
  );
}

/** @param {number} at */
function commentBox(at) {
  const comment = Object.assign(document.createElement("textarea"), {
    id: "comment",
    rows: 2,
    dir: "auto",
    maxLength: data.limits.comment,
  });
  comment.value = work.on(at).comment;
  comment.oninput = () => {
    work.change(at, { comment: comment.value });
    drawProgress();
  };
  keys.set("c", () => comment.focus());
  const hint = element("span", { className: "keys" }, " (Esc to leave it)");
  const title = element("span", { className: "note" }, element("kbd", { ariaHidden: "true" }, "c"), "Comment", hint);
  return field(title, comment);
}

/** Draws the next step on the same pair, and scrolls to what it asks for. */
function step() {
  tell("");
  draw();
  scrollTo(0, 0);
  document.querySelector(".decisions, .options")?.scrollIntoView({ block: "nearest" });
  document.querySelector(".asked")?.scrollIntoView({ block: "nearest" });
}

/** @type {(at: number, key: string | null) => void} */
function answerBlind(at, key) {
  if (!data.pairs[at].unlabelled) {
    work.change(at, { answers: [...work.on(at).answers, key] });
    return step();
  }
  work.change(at, { answers: [key], action: null, labels: [] });
  if (key === null) go(nextOpen(at + 1), `No. ${number(at + 1)} is left open.`);
  else decide(at, "relabel", [key]);
}

/** @type {(at: number, labels: string[]) => boolean} */
const isLabelled = (at, labels) => data.pairs[at].labels.every((label, side) => label === labels[side]);

/**
 * Whether the labels are the same where the halves must differ, or differ where they must agree.
 * @type {(at: number, labels: string[]) => boolean}
 */
const conflict = (at, [a, b]) => b !== undefined && (a === b) !== Boolean(data.pairs[at].same);

/** @type {(at: number, key: string) => void} */
function pick(at, key) {
  const labels = picked = [...picked ?? [], key];
  if (labels.length < data.pairs[at].labels.length) return step();
  if (isLabelled(at, labels)) return decide(at, "accept");
  if (!conflict(at, labels)) return decide(at, "relabel", labels);
  picked = null;
  step();
  const needed = data.pairs[at].same ? "the same label" : "different labels";
  const why = `The two texts need ${needed}. If they cannot have that, drop the pair and say why in a comment.`;
  const warning = element("p", { className: "warning", role: "alert" }, why);
  document.querySelector(".decisions")?.after(warning);
  warning.scrollIntoView({ block: "nearest" });
}

/** @type {(at: number, action: import("./review_work.js").Action, labels?: string[]) => void} */
function decide(at, action, labels = []) {
  work.change(at, { action, labels });
  decided.push(at);
  go(nextOpen(at + 1), `${outcome(at)} no. ${number(at + 1)}.`);
}

/** Answers cannot be undone once the labels have been seen, since new ones would not be blind. @param {number} at */
function undo(at) {
  const { action, answers } = work.on(at);
  if (picked) picked = null;
  else if (!action && answers.length > 0 && !isRevealed(at)) work.change(at, { answers: [] });
  else {
    const last = action ? at : decided.at(-1) ?? at;
    decided.splice(0, decided.length, ...decided.filter((one) => one !== last));
    work.change(last, { action: null, labels: [], ...(data.pairs[last].unlabelled && { answers: [] }) });
    if (last !== at) return go(last, `Took back the decision on no. ${number(last + 1)}.`);
  }
  step();
}

function save() {
  const name = `review-${work.reviewer()?.name.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  const href = URL.createObjectURL(new Blob([savedFile()], { type: "application/json" }));
  element("a", { href, download: name }).click();
  draw();
  scrollTo(0, 0);
  tell(`Saved as ${name}, in your downloads. Send that file back.`);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if ((event.ctrlKey || event.metaKey) && event.key === "s" && !byId("bar").hidden) {
    event.preventDefault();
    return save();
  }
  if (target.matches("input, textarea")) {
    return void (event.key === "Escape" && byId("view").focus({ preventScroll: true }));
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  let press = SAME_KEYS[event.key] ?? event.key.toLowerCase();
  if ([...keys.keys()].some((key) => key.length > 1)) {
    if (/^\d$/.test(press) || press === "backspace") {
      typed = press === "backspace" ? typed.slice(0, -1) : typed + press;
      return tell(typed && `${typed}, then Enter`);
    }
    if (press === "enter" && typed) {
      event.preventDefault();
      [press, typed] = [typed, ""];
      tell(keys.has(press) ? "" : `There is no answer ${press}.`);
    }
  }
  if (!keys.has(press)) return;
  event.preventDefault();
  keys.get(press)?.();
}

resume(() => (document.activeElement?.matches("input, textarea") ? drawProgress() : draw()));
byId("overview").onclick = () => go("list");
byId("save").onclick = save;
addEventListener("keydown", onKey);
addEventListener("popstate", arrive);
addEventListener("beforeunload", (event) => work.isKept || !work.isUnsaved() || event.preventDefault());
draw();
