// What the report page and the review page share: making elements, and drawing an input with its edit marked.
// `render_page` in shared.py joins a page's scripts into one module, so top-level names must not repeat between them.
// Types are JSDoc comments, which `make check` checks with Deno.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {{parts: (string | [string, string])[], json?: boolean}} InputParts */

// How many characters stay in sight at each end of a folded stretch.
const CONTEXT = 160;
// Control codes other than tab and line feed, format characters, unusual spaces, and letters that are drawn blank.
const INVISIBLE = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;
// Emoji, Persian and Indic scripts need these to display properly, so they are labelled only inside an edit.
const JOINER = /\u200c|\u200d|\ufe0e|\ufe0f/;
/** @type {Record<string, string>} */
const SPACE_SIGNS = { " ": "·", "\t": "→", "\n": "↵" };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {number} value */
export const number = (value) => value.toLocaleString("en-US");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Child | Child[])[]} children Strings become text nodes; what is false or empty is left out.
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/**
 * Text in which each invisible character is a label with its code point.
 * @param {string} text
 * @param {boolean} [joiners] Whether joiners and variation selectors are labelled too.
 * @returns {(Node | string)[]}
 */
export function visible(text, joiners = false) {
  return text.replaceAll("\r\n", joiners ? "\r\n" : "\n").split(INVISIBLE).map((piece, at) => {
    if (at % 2 === 0 || (!joiners && JOINER.test(piece))) return piece;
    const code = (piece.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return element("span", { className: "invisible", dir: "ltr" }, `U+${code}`);
  });
}

/**
 * One half as plain text.
 * @param {InputParts} input
 * @param {number} side 0 for half a, 1 for half b.
 */
export const inputText = (input, side) =>
  input.parts.map((part) => (typeof part === "string" ? part : part[side])).join("");

/**
 * One half, as a paragraph of class `state`.
 * @param {InputParts} input
 * @param {number} side 0 for half a or a lone input, 1 for half b.
 * @param {{marked?: boolean, fold?: boolean, hits?: [number, number][]}} [options] `marked`: show the edit.
 *   `fold`: put long unchanged stretches behind a button; by default, where the edit is shown.
 *   `hits`: ordered, separate [start, end) ranges of `inputText` to highlight and keep unfolded.
 */
export function drawInput(input, side, { marked = true, fold = marked, hits = [] } = {}) {
  const text = inputText(input, side);
  const drawn = element("p", { className: input.json ? "state json" : "state", dir: input.json ? "ltr" : "auto" });

  /** @type {(from: number, to: number, draw: (text: string) => Child[]) => Child[]} */
  const withHits = (from, to, draw) => {
    /** @type {Child[]} */
    const pieces = [];
    for (const [start, end] of hits.filter(([start, end]) => start < to && end > from)) {
      const [first, last] = [Math.max(start, from), Math.min(end, to)];
      pieces.push(...draw(text.slice(from, first)));
      pieces.push(element("mark", { className: "hit" }, draw(text.slice(first, last))));
      from = last;
    }
    return pieces.concat(draw(text.slice(from, to)));
  };

  /** @type {(from: number, to: number) => Child[]} */
  const unchanged = (from, to) => {
    const pieces = [];
    for (const [start, end] of fold ? foldable(text, from, to, hits) : []) {
      pieces.push(withHits(from, start, visible), gap(text.slice(start, end)));
      from = end;
    }
    return [...pieces, withHits(from, to, visible)].flat();
  };

  let at = 0;
  for (const part of marked ? input.parts : [text]) {
    const end = at + (typeof part === "string" ? part : part[side]).length;
    if (typeof part === "string") {
      for (const piece of unchanged(at, end)) if (piece) drawn.append(piece);
    } else {
      const onlySpace = part[0].replace(/\s/g, "") === part[1].replace(/\s/g, "");
      const pieces = withHits(at, end, (piece) => changed(piece, onlySpace));
      const title = end === at ? "The other half has something here" : "";
      drawn.append(element("mark", { className: "ab"[side] + (title && " absent"), title }, pieces));
    }
    at = end;
  }
  return drawn;
}

/** @type {(text: string, spaces: boolean) => Child[]} */
function changed(text, spaces) {
  return text.split(spaces ? /([ \t\n])/ : /([\t\n])/).flatMap((piece, at) => {
    if (at % 2 === 0) return visible(piece, true);
    return [element("span", { className: "space" }, SPACE_SIGNS[piece]), piece === "\n" ? piece : ""];
  });
}

/** @type {(text: string, from: number, to: number, hits: [number, number][]) => [number, number][]} */
function foldable(text, from, to, hits) {
  /** Moves a cut that would split a surrogate pair. @type {(at: number) => number} */
  const whole = (at) => at + Number((text.codePointAt(at - 1) ?? 0) > 0xffff);
  /** @type {[number, number][]} */
  const stretches = [];
  for (const [start, end] of [...hits.filter(([start, end]) => start < to && end > from), [to, to]]) {
    if (start - from >= 3 * CONTEXT) stretches.push([whole(from + CONTEXT), whole(start - CONTEXT)]);
    from = end;
  }
  return stretches;
}

/** @param {string} text */
function gap(text) {
  const more = element("button", { type: "button", className: "gap" }, `${number([...text].length)} more characters`);
  more.onclick = () => {
    const shown = element("span", { tabIndex: -1 }, visible(text));
    more.replaceWith(shown);
    shown.focus();
  };
  return more;
}
