// What surrounds an entry: the claims that rest on it, and what was said just before and after.

import { link } from "../address.js";
import { inSpace } from "../api.js";
import { h, named } from "../dom.js";
import { t } from "../language.js";
import { topic } from "../parts/claim.js";
import { quotation } from "../parts/entry.js";
import { card } from "../parts/layout.js";

const MOST_CLAIMS = 20;
const EACH_SIDE = 3;
/** The API lists a day from its start, so an entry that comes later than this is shown alone. */
const SEARCHED = 500;

/** @type {(space: string, entry: Shown, signal: AbortSignal) => Promise<HTMLElement | false>} */
export async function claimsOn(space, { cited_by = [] }, signal) {
  if (!cited_by.length) return false;
  const api = inSpace(space, signal);
  const ids = cited_by.slice(0, MOST_CLAIMS);
  const [pending, claims] = await Promise.all([api.review(), Promise.all(ids.map(api.statement))]);
  const rows = claims.map((claim) => {
    const waits = pending.some(({ id }) => id === claim.id);
    return h(
      "li",
      "",
      h(
        "a",
        { href: waits ? link("review", { space }) : link("timeline", { space, claim: claim.id }) },
        h("span", "", topic(claim)),
        h("strong", "", named(claim.value)),
        h("small", "muted", waits ? t.overview.waiting : t.overview.toTimeline),
      ),
    );
  });
  const rest = cited_by.length - ids.length;
  return card(t.entry.claims, h("ul", "rows glance", rows), rest > 0 && h("p", "muted", t.andMore(rest)));
}

/** @type {(space: string, entry: Shown, signal: AbortSignal) => Promise<HTMLElement | false>} */
export async function talkAround(space, { id, at, session }, signal) {
  const said = at.slice(0, 10);
  // A name of any length is a session, but only a short one fits in a request's address.
  if ((session?.length ?? 0) > 1000) return false;
  const page = await inSpace(space, signal).entries({ from: said, to: said, session, limit: SEARCHED });
  const entries = page.entries.filter((entry) => entry.id === id || !page.replaced?.includes(entry.id));
  const place = entries.findIndex((entry) => entry.id === id);
  if (place < 0 || entries.length === 1) return false;
  const shown = entries.slice(Math.max(0, place - EACH_SIDE), place + EACH_SIDE + 1);
  /** @param {Entry} entry */
  const row = (entry) =>
    h("li", { "aria-current": entry.id === id && "true" }, quotation(entry, entry.id === id ? {} : { space }));
  return card(t.entry.around, h("ol", "around", shown.map(row)));
}
