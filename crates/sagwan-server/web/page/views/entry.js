// One entry: its words, where it came from, its other versions and the claims that rest on it.

import { go, link } from "../address.js";
import { inSpace } from "../api.js";
import { clip, h, named } from "../dom.js";
import { day, moment, t } from "../language.js";
import { entryButtons } from "../parts/entry-actions.js";
import { quotation, sourceTag, words } from "../parts/entry.js";
import { card, empty, heading, pairs } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { claimsOn, talkAround } from "./entry-context.js";

const FIRST_CHARS = 4000;

/** @param {import("../address.js").Place} place */
export function entryView({ space, query, signal }) {
  const toLedger = link("ledger", { space });
  const content = region(signal, async (signal) => {
    const entry = await inSpace(space, signal)
      .entry(query.get("id") || "-")
      .catch((cause) => {
        if (cause.code !== "not_found") throw cause;
      });
    if (entry?.type !== "entry")
      return empty(t.entry.gone, t.entry.goneAdvice, h("a", { class: "button", href: toLedger }, t.ledger.title));
    const others = (entry.versions ?? []).filter(({ id }) => id !== entry.id);
    const isOld = others.some(({ replaces }) => replaces === entry.id);
    const said = entry.at.slice(0, 10);
    const buttons = entryButtons(space, entry, { isOld, corrected: content.load, forgotten: () => go(toLedger) });
    const context = region(signal, (signal) =>
      Promise.all([claimsOn(space, entry, signal), talkAround(space, entry, signal)]),
    );
    context.load();
    return h(
      "div",
      "overview",
      h(
        "div",
        "stack",
        h(
          "div",
          "card whole",
          h(
            "div",
            "byline",
            sourceTag(entry.source),
            entry.speaker && named(entry.speaker),
            isOld && h("span", "tag", t.entry.replaced),
          ),
          words(entry.text, null, FIRST_CHARS),
          h(
            "div",
            "actions",
            entry.at_basis !== "undated" &&
              h(
                "a",
                { class: "button", href: link("ledger", { space, from: said, to: said, order: "oldest" }) },
                t.entry.thatDay,
              ),
            buttons,
          ),
        ),
        others.length > 0 &&
          card(
            t.entry.versions,
            others.map((version) => quotation(version, { space })),
          ),
        context.element,
      ),
      h("div", "stack", card(t.entry.origin, origin(space, entry))),
    );
  });
  content.load();
  return h("div", "view", heading(t.entry), content.element);
}

/** @type {(space: string, entry: Shown) => HTMLElement} */
function origin(space, entry) {
  /** @type {(name: "session" | "scope" | "batch") => [string, import("../dom.js").Child]} */
  const filter = (name) => {
    const value = entry[name];
    return [t.fields[name], value && h("a", { href: link("ledger", { space, [name]: value }) }, named(value))];
  };
  const said = `${day(entry.at)} ${entry.at.slice(11).replace(/(\.\d+)?(?=[-+Z])/, " ")}`;
  return pairs("pairs", [
    [t.fields.said, entry.at_basis === "undated" ? t.dates.undated : said],
    [t.fields.stored, moment(entry.stored_at)],
    [t.fields.channel, named(entry.channel)],
    filter("session"),
    filter("scope"),
    filter("batch"),
    [t.fields.key, entry.key && named(entry.key)],
    [t.fields.meta, entry.meta != null && h("code", "", clip(JSON.stringify(entry.meta), FIRST_CHARS))],
    [t.fields.id, h("code", "", entry.id)],
  ]);
}
