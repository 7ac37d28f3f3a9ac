// What lies behind a bar, and the ways to mend it.

import { inSpace } from "../api.js";
import { h, named } from "../dom.js";
import { t } from "../language.js";
import { claimDates, evidence, reason, topic, whenSaid } from "../parts/claim.js";
import { button, check, field, input, select } from "../parts/controls.js";
import { ask, confirmed } from "../parts/dialog.js";
import { sourceTag, words } from "../parts/entry.js";
import { announce } from "../parts/layout.js";
import { inSteps } from "../parts/region.js";
import { isUser } from "../session.js";
import { barDates } from "./timeline-chart.js";

/** @import { Bar } from "./timeline-scale.js" */

const CLAIMS_AT_ONCE = 5;

/** @type {(bar: Bar) => (string | null)[]} The claims that state it, and the one that ends it. */
export const claimsOf = (bar) => (bar.kind === "fact" ? [...bar.of.claims, bar.of.ended_by] : [bar.of.id]);

/**
 * @param {string} space
 * @param {Bar} bar
 * @param {{known_at?: string, signal: AbortSignal, changed: () => unknown}} options
 */
export async function barDetail(space, bar, { known_at, signal, changed }) {
  const { subject, attribute } = bar.of;
  const { claims = [] } = await inSpace(space, signal).facts({
    subject,
    attribute,
    known_at,
    history: true,
    why: true,
  });
  const byId = new Map(claims.map((claim) => [claim.id, claim]));
  const own = claimsOf(bar).flatMap((id) => byId.get(id ?? "") ?? []);
  /** @param {Claim} claim */
  const draw = (claim) => {
    const isSuccessor =
      bar.kind === "fact" && claim.id === bar.of.ended_by && claim.verb === "set" && !bar.of.claims.includes(claim.id);
    return h(
      "li",
      "stack",
      h(
        "div",
        "byline",
        h("span", "", isSuccessor ? [t.timeline.displaced, " ", named(claim.value)] : reason(claim)),
        claim.excerpts?.every(({ source }) => source !== claim.source) && sourceTag(claim.source),
        h("span", "", whenSaid(claim)),
        isUser() &&
          !isSuccessor &&
          button(t.timeline.retract, async () => (await retract(space, claim)) && changed(), "link"),
      ),
      evidence(space, claim),
    );
  };
  return [
    h(
      "div",
      "actions apart",
      h("div", "value", words(bar.of.value), h("p", "muted", barDates(bar))),
      button(t.timeline.change, async () => (await stateFact(space, bar.of)) && changed()),
    ),
    inSteps(h("ul", "stack"), own, draw, CLAIMS_AT_ONCE),
  ];
}

/** @type {(space: string, claim: Claim) => Promise<boolean>} */
function retract(space, claim) {
  return confirmed({
    title: t.timeline.retractTitle,
    verb: t.timeline.retract,
    preview: async () => [
      h("p", "strong", topic(claim), ": ", named(claim.value)),
      h("p", "", claimDates(claim)),
      h("p", "muted", t.timeline.retractNote),
    ],
    async act() {
      await inSpace(space).rule(claim.id, "retract");
      announce(t.timeline.retracted);
    },
  });
}

/**
 * @param {string} space
 * @param {Statement} [about] what the fields hold at first
 */
export function stateFact(space, about) {
  const text = (/** @type {"subject" | "attribute" | "value"} */ name) =>
    field(t.fields[name], input({ name, required: true, value: about?.[name] }));
  /** @param {Record<string, string>} fields */
  async function act({ when, many, ...claim }) {
    const dates = claim.verb?.endsWith("end") ? { until: when } : { since: when };
    const { status } = await inSpace(space).claim({ ...claim, ...dates, many: !!many && claim.verb === "set" });
    announce(status === "pending" ? t.timeline.sentToReview : t.timeline.stated);
  }
  return ask({ title: t.timeline.state, verb: t.save, act }, [
    h("div", "fields", text("subject"), text("attribute")),
    h(
      "div",
      "fields",
      text("value"),
      field(t.timeline.verb, select(Object.entries(t.timeline.verbs), null, { name: "verb" })),
    ),
    field(t.timeline.when, input({ name: "when" }), t.timeline.whenHint),
    check(t.timeline.many, input({ type: "checkbox", name: "many" })),
  ]);
}
