// How an entry's words and their source are shown, wherever they appear.

import { link } from "../address.js";
import { clip, fill, h, named } from "../dom.js";
import { count, day, t } from "../language.js";
import { button } from "./controls.js";

/** @import { Child } from "../dom.js" */

/** Laying out megabytes of text would stall the page, so a long one is shown in growing parts. */
const FIRST_CHARS = 600;
const MORE_CHARS = 20_000;
const LEAD_CHARS = 120;

/** @param {Source} source */
export const sourceTag = (source) => h("span", `tag source ${source}`, t.sources[source]);

/**
 * Finds `sought` in any letter case, and in either Unicode form: a Mac may save Korean with its letters apart.
 * @param {string} sought
 */
function patternFor(sought) {
  const forms = ["NFC", "NFD"].map((form) => sought.normalize(form).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(${forms.join("|")})`, "iu");
}

/** @type {(text: string, pattern?: RegExp) => Child} */
const marked = (text, pattern) =>
  pattern ? text.split(pattern).map((part, place) => (place % 2 ? h("mark", "", part) : part)) : text;

/**
 * @param {string} whole
 * @param {string | null} [sought] is marked, and a long text starts just before it
 */
export function words(whole, sought, shown = FIRST_CHARS) {
  const pattern = sought && sought.length <= FIRST_CHARS ? patternFor(sought) : undefined;
  const found = pattern?.exec(whole);
  const isOutOfSight = found && found.index > LEAD_CHARS && found.index + found[0].length > shown;
  const text = isOutOfSight ? `…${whole.slice(found.index - LEAD_CHARS).replace(/^[\udc00-\udfff]/, "")}` : whole;
  const body = h("p", { class: "words", dir: "auto" });
  const more = button("", () => draw((shown += Math.max(shown, MORE_CHARS))), "link");
  /** @param {number} most */
  function draw(most) {
    fill(body, marked(clip(text, most), pattern));
    fill(more, t.moreText(count(text.length - most)));
    more.hidden = text.length <= most;
  }
  draw(shown);
  return h("div", "", body, text.length > shown && more);
}

/**
 * @param {Entry} entry
 * @param {{space?: string, sought?: string | null}} [options] with a space, it links to the entry
 */
export function quotation(entry, { space, sought } = {}) {
  return h(
    "figure",
    `quotation ${entry.source}`,
    h("blockquote", "", words(entry.text, sought)),
    h(
      "figcaption",
      "byline",
      sourceTag(entry.source),
      entry.speaker && named(entry.speaker, 60),
      h("span", "", dayOf(entry)),
      space && h("a", { href: link("entry", { space, id: entry.id }) }, t.entry.open),
    ),
  );
}

/**
 * The day on which an entry was said. The time of an undated one is only that of its import.
 * @param {Pick<Entry, "at" | "undated">} entry
 */
export const dayOf = ({ at, undated }) => (undated ? t.dates.undated : day(at));
