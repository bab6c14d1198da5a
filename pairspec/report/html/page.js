// Makes the report's tables sortable, starts the examples, and prepares the page for printing.
import { startExplorer } from "./explorer.js";
import { byId, element } from "./shared.js";

const MOST_ROWS_UNFOLDED = 120;

/** @type {(headings: HTMLTableCellElement[], body: HTMLTableSectionElement) => void} */
function makeSortable(headings, body) {
  const original = [...body.rows];
  for (const [column, heading] of headings.entries()) {
    /** @param {HTMLTableRowElement} row */
    const text = (row) => row.cells[column].textContent ?? "";
    /** @param {HTMLTableRowElement} row */
    const value = (row) => parseFloat(text(row).replace(/[$,<]/g, ""));
    const sort = () => {
      const order = !heading.ariaSort ? "ascending" : heading.ariaSort === "ascending" ? "descending" : null;
      const sign = order === "ascending" ? 1 : -1;
      /** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
      const compare = heading.classList.contains("text")
        ? (a, b) => sign * text(a).localeCompare(text(b), "en", { numeric: true })
        : (a, b) => Number(isNaN(value(a))) - Number(isNaN(value(b))) || sign * (value(a) - value(b));
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      for (const row of order ? original.toSorted(compare) : original) body.append(row);
    };
    heading.replaceChildren(element("button", { type: "button", title: "Sort", onclick: sort }, heading.textContent));
  }
}

const widths = new ResizeObserver((changes) => {
  const frames = changes.map(({ target }) => /** @type {HTMLElement} */ (target.closest(".table")));
  const wide = frames.map((frame) => frame.scrollWidth > frame.clientWidth + 1);
  requestAnimationFrame(() => frames.forEach((frame, at) => frame.classList.toggle("wide", wide[at])));
});
for (const frame of document.querySelectorAll(".table")) {
  const table = /** @type {HTMLTableElement} */ (frame.firstElementChild);
  const headings = [...table.rows[0].cells];
  // Sorting would separate the halves of a pair.
  if (table.tBodies[0].rows.length > 2 && headings[0].textContent && !frame.classList.contains("pairs")) {
    makeSortable(headings, table.tBodies[0]);
  }
  widths.observe(frame);
  widths.observe(table);
}
if (byId("pairs")) startExplorer(JSON.parse(byId("pairs").textContent ?? ""));

// Folded tables are opened for printing, unless they would fill pages.
/** @type {HTMLDetailsElement[]} */
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main section")]
    .filter((section) => section.querySelectorAll(".fold tr").length <= MOST_ROWS_UNFOLDED)
    .flatMap((section) => [...section.querySelectorAll("details")])
    .filter((fold) => fold.matches(".fold:not([open])"));
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});
