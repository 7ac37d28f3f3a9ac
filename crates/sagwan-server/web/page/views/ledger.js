// The entries by day. The server filters and pages them, so the page holds only what is on show.

import { amend, go, link } from "../address.js";
import { inSpace } from "../api.js";
import { fill, h, named } from "../dom.js";
import { day, t } from "../language.js";
import { button, dayInput, field, filledIn, input, liveForm, select, sourceOptions } from "../parts/controls.js";
import { addEntry, entryButtons, forget } from "../parts/entry-actions.js";
import { sourceTag, words } from "../parts/entry.js";
import { empty, heading } from "../parts/layout.js";
import { moreButton, region } from "../parts/region.js";
import { isUser, SOURCES } from "../session.js";

const TEXT_FILTERS = /** @type {const} */ (["speaker", "session", "scope", "batch"]);
const FILTERS = ["text", "source", "from", "to", ...TEXT_FILTERS];
const PAGE = 50;
const LARGEST_PAGE = 1000;
const LONGEST_REQUEST = 1000;

/** @param {import("../address.js").Place} place */
export function ledgerView({ space, query, signal, step }) {
  /** @type {Set<string>} */
  const ticked = new Set();
  const selection = h("div", "selection");

  /** Reads the list again, and keeps the reader's place in it. */
  async function refresh() {
    const rows = [...list.element.querySelectorAll(".entry")];
    const place = rows.findIndex((row) => row.contains(document.activeElement));
    await list.load();
    const links = [...list.element.querySelectorAll(".entry a")];
    if (place >= 0)
      /** @type {HTMLElement | undefined} */ (links[place] ?? links.at(-1))?.focus({ preventScroll: true });
  }

  /** @type {(what: Parameters<typeof forget>[1]) => Promise<unknown>} */
  const forgetThese = async (what) => (await forget(space, what)) && refresh();

  /** @type {(id: string, isTicked: boolean) => void} */
  function tick(id, isTicked) {
    if (isTicked) ticked.add(id);
    else ticked.delete(id);
    const forgetTicked = button(t.ledger.forgetTicked, () => forgetThese({ ids: [...ticked] }), "danger");
    fill(selection, ticked.size > 0 && [h("span", "", t.ledger.ticked(ticked.size)), forgetTicked]);
  }

  const list = region(signal, async (signal) => {
    const { order, ...filter } = filledIn(form);
    // A phone's keyboard puts a space after each word that it completes.
    if (filter.text?.trim()) filter.text = filter.text.trim();
    else delete filter.text;
    const isFiltered = Object.keys(filter).length > 0;
    const days = byDay({ space, sought: filter.text, tick, refresh });
    /** @type {string | null} */
    let cursor = null;
    const more = async (limit = PAGE) => {
      const page = await inSpace(space, signal).entries({ ...filter, newest_first: !order, cursor, limit });
      days.add(page);
      step.rows = days.element.querySelectorAll(".entry").length;
      return (cursor = page.next) !== null;
    };
    ticked.clear();
    fill(selection);
    const hasMore = await more(Math.min(Math.max(step.rows ?? 0, PAGE), LARGEST_PAGE));
    const clear = () => button(t.ledger.clear, () => go(link("ledger", { space })), "link");
    if (!days.element.firstChild) {
      if (filter.text) {
        const href = link("recall", { space, request: filter.text.slice(0, LONGEST_REQUEST) });
        return empty(
          t.ledger.none,
          t.ledger.phraseAdvice,
          h("a", { class: "button", href }, t.ledger.toRecall),
          clear(),
        );
      }
      if (isFiltered) return empty(t.ledger.none, t.ledger.noneAdvice, clear());
      return empty(
        t.ledger.empty,
        t.ledger.emptyAdvice,
        h("a", { class: "button", href: link("transfer", { space }) }, t.transfer.import),
      );
    }
    return [
      isFiltered &&
        h(
          "div",
          "actions apart",
          clear(),
          isUser() && button(t.ledger.forgetMatches, () => forgetThese({ filter }), "link"),
        ),
      days.element,
      hasMore && moreButton(more),
    ];
  });

  function search() {
    amend({ ...Object.fromEntries([...FILTERS, "order"].map((name) => [name, null])), ...filledIn(form) });
    step.rows = 0;
    list.load();
  }

  const form = liveForm(signal, search, { role: "search", class: "stack" }, filters(query));
  list.load();
  const add = button(t.entry.add, async () => (await addEntry(space)) && refresh(), "primary");
  return h("div", "view", heading(t.ledger, add), form, list.element, selection);
}

/** @param {URLSearchParams} query */
function filters(query) {
  const given = (/** @type {string} */ name) => ({ name, value: query.get(name) });
  return [
    h(
      "div",
      "fields search",
      input({ type: "search", ...given("text"), "aria-label": t.ledger.search, placeholder: t.ledger.search }),
      select([["", t.ledger.anySource], ...sourceOptions(SOURCES)], query.get("source"), {
        name: "source",
        "aria-label": t.fields.source,
      }),
      select(
        [
          ["", t.ledger.newest],
          ["oldest", t.ledger.oldest],
        ],
        query.get("order"),
        { name: "order", "aria-label": t.ledger.order },
      ),
    ),
    h(
      "details",
      { open: ["from", "to", ...TEXT_FILTERS].some((name) => query.has(name)) },
      h("summary", "", t.ledger.filters),
      h(
        "div",
        "fields",
        field(t.ledger.from, dayInput(given("from"))),
        field(t.ledger.to, dayInput(given("to"))),
        TEXT_FILTERS.map((name) => field(t.fields[name], input(given(name)))),
      ),
    ),
  ];
}

/** @typedef {{space: string, sought?: string, tick: (id: string, isTicked: boolean) => void, refresh: () => unknown}} Listing */

/**
 * Sections of entries, to which each page is added.
 * @param {Listing} listing
 */
function byDay(listing) {
  const element = h("div", "days");
  let last = { day: "", list: h("ul") };
  /** @param {EntryPage} page */
  function add({ entries, replaced = [] }) {
    for (const entry of entries) {
      const said = entry.undated ? t.dates.undated : day(entry.at.slice(0, 10), "weekday");
      if (said !== last.day) {
        last = { day: said, list: h("ul", "card rows") };
        element.append(h("section", "", h("h2", "", said), last.list));
      }
      last.list.append(row(entry, replaced.includes(entry.id), listing));
    }
  }
  return { element, add };
}

/** @type {(entry: Entry, isOld: boolean, listing: Listing) => HTMLElement} */
function row(entry, isOld, { space, sought, tick, refresh }) {
  const time = entry.undated ? t.dates.undated : entry.at.slice(11, 16);
  const box = input({ type: "checkbox", "aria-label": t.ledger.tick(time) });
  box.addEventListener("change", () => tick(entry.id, box.checked));
  return h(
    "li",
    `entry ${entry.source}${isOld ? " old" : ""}`,
    h(
      "div",
      "byline",
      isUser() && box,
      h(
        "a",
        { href: link("entry", { space, id: entry.id }), title: t.entry.open },
        entry.undated ? time : h("time", { datetime: entry.at }, time),
      ),
      sourceTag(entry.source),
      entry.speaker && named(entry.speaker, 60),
      entry.scope && h("span", "tag", named(entry.scope, 40)),
      (isOld || entry.replaces) && h("span", "tag", isOld ? t.entry.replaced : t.entry.correction),
    ),
    words(entry.text, sought),
    h("div", "actions", entryButtons(space, entry, { corrected: refresh, forgotten: refresh, isOld, kind: "quiet" })),
  );
}
