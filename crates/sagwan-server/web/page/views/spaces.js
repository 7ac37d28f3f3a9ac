// The list of spaces. The server searches and pages it.

import { amend, go, link } from "../address.js";
import { listSpaces } from "../api.js";
import { h, named } from "../dom.js";
import { moment, t } from "../language.js";
import { button, field, input, liveForm } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { empty, heading } from "../parts/layout.js";
import { moreButton, region } from "../parts/region.js";
import { me } from "../session.js";
import { welcome } from "./welcome.js";

/** @param {import("../address.js").Place} place */
export function spacesView({ space, query, signal }) {
  const box = input({
    type: "search",
    value: query.get("search"),
    "aria-label": t.spaces.search,
    placeholder: t.spaces.search,
  });
  const found = region(signal, async (signal) => {
    const search = box.value.trim();
    const list = h("ul", "card rows spaces");
    /** @type {string | null} */
    let cursor = null;
    const more = async () => {
      const page = await listSpaces({ search, cursor }, signal);
      list.append(...page.spaces.map(row));
      return (cursor = page.next) !== null;
    };
    const hasMore = await more();
    if (!list.firstChild) return search ? empty(t.spaces.none, t.spaces.noneAdvice) : welcome(space);
    return [list, hasMore && moreButton(more)];
  });
  found.load();
  const search = () => {
    amend({ search: box.value });
    found.load();
  };
  return h(
    "div",
    "view",
    heading(t.spaces, !me?.only_space && button(t.spaces.create, createSpace)),
    liveForm(signal, search, { role: "search" }, box),
    found.element,
  );
}

/** @param {SpacePage["spaces"][number]} space */
function row({ name, entries, written_at }) {
  return h(
    "li",
    "",
    h(
      "a",
      { href: link("overview", { space: name }) },
      h("strong", "", named(name)),
      h("span", "muted", t.entries(entries)),
      h("span", "muted", moment(written_at)),
    ),
  );
}

function createSpace() {
  const name = input({ required: true });
  const act = async () => go(link("overview", { space: name.value }));
  return ask({ title: t.spaces.create, verb: t.spaces.open, act }, field(t.spaces.name, name, t.spaces.nameHint));
}
