// Exactly what an agent would read for a request, why each passage was chosen, and what just missed.

import { amend, link } from "../address.js";
import { inSpace } from "../api.js";
import { clip, fill, h } from "../dom.js";
import { count, t, wordFor } from "../language.js";
import { button, check, dayInput, field, input, liveForm, textarea } from "../parts/controls.js";
import { dayOf, sourceTag, words } from "../parts/entry.js";
import { announce, empty, heading } from "../parts/layout.js";
import { inSteps, region } from "../parts/region.js";

/** The stops of the slider, in tokens. */
const BUDGETS = [50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 16000, 32000];
const DEFAULT_BUDGET = 2000;
const SIGNALS_SHOWN = 4;
/** Anything less would be shown as 0.0. */
const LEAST_SIGNAL = 0.05;
const PASSAGES_AT_ONCE = 8;

/** @param {import("../address.js").Place} place */
export function recallView({ space, query, signal }) {
  const request = textarea(query.get("request") ?? "", { rows: 2, placeholder: t.recall.example, "data-start": true });
  const wanted = Math.round(Number(query.get("budget")));
  const first = wanted > 0 && Number.isSafeInteger(wanted) ? wanted : DEFAULT_BUDGET;
  const stops = [...new Set([...BUDGETS, first])].sort((a, b) => a - b);
  const slider = input({
    type: "range",
    max: stops.length - 1,
    value: stops.indexOf(first),
    "aria-label": t.recall.budget,
  });
  const budget = () => stops[slider.valueAsNumber] ?? first;
  const readout = h("strong");
  const showBudget = () => fill(readout, (slider.ariaValueText = t.recall.tokens(count(budget()))));
  const trusted = input({ type: "checkbox", checked: query.has("trusted_only") });
  const now = dayInput({ value: query.get("now") });
  const scope = input({ value: query.get("scope") });
  const guesses = textarea(query.get("guesses") ?? "", { rows: 2 });

  const answer = region(signal, async (signal) => {
    if (!request.value.trim()) return empty(t.recall.empty, t.recall.emptyAdvice, button(t.recall.try, tryExample));
    const recalled = await inSpace(space, signal).recall({
      request: request.value,
      guesses: guesses.value.split("\n"),
      budget: budget(),
      trusted_only: trusted.checked,
      now: now.value ? `${now.value}T23:59:59` : undefined,
      scope: scope.value || undefined,
      explain: true,
    });
    return h("div", "recalled", context(recalled), reasons(space, recalled));
  });
  function tryExample() {
    request.value = t.recall.example;
    request.focus();
    ask();
  }
  function ask() {
    amend({
      request: request.value,
      budget: budget(),
      trusted_only: trusted.checked,
      now: now.value,
      scope: scope.value,
      guesses: guesses.value,
    });
    answer.load();
  }
  const form = liveForm(
    signal,
    ask,
    { class: "card" },
    field(t.recall.request, request),
    h("div", "budget", h("span", "label", t.recall.budget), slider, readout),
    h(
      "details",
      { open: ["trusted_only", "now", "scope", "guesses"].some((name) => query.has(name)) },
      h("summary", "", t.options),
      field(t.recall.guesses, guesses),
      h("div", "fields", field(t.recall.now, now), field(t.recall.scope, scope), check(t.recall.trustedOnly, trusted)),
    ),
  );
  slider.addEventListener("input", showBudget);
  showBudget();
  answer.load();
  return h("div", "view", heading(t.recall), form, h("p", "notice slow", t.recall.slow), answer.element);
}

/** @param {Recall} recalled */
function context({ context, entries, facts, complete }) {
  const copy = () =>
    navigator.clipboard.writeText(context).then(
      () => announce(t.recall.copied),
      () => announce(t.recall.notCopied),
    );
  // The renderer lets no stored text start a line, so these are its own headings and days.
  const lines = context
    .split(/(?<=\n)/)
    .map((line) => h("span", line.startsWith("## ") ? "section" : /^\d/.test(line) ? "date" : "", line));
  return h(
    "section",
    "stack",
    // Browsers offer the clipboard only to pages on HTTPS or on this machine.
    h(
      "div",
      "actions apart",
      h("h2", "", t.recall.reads),
      !!context && isSecureContext && button(t.recall.copy, copy, "link"),
    ),
    h(
      "p",
      "muted",
      t.recall.summary(entries.length, facts.length, [...context].length),
      complete && ` ${t.recall.complete}`,
    ),
    context
      ? h("pre", { class: "card context", tabindex: 0, role: "group", "aria-label": t.recall.reads }, lines)
      : empty(t.recall.nothing, t.recall.nothingAdvice),
  );
}

/** @type {(space: string, recalled: Recall) => HTMLElement} */
function reasons(space, { explanation = [], entries }) {
  const known = new Map(entries.map((entry) => [entry.id, entry]));
  /** @param {Weighed} passage */
  function row({ id, text, probability, contributions, rejected, partner }) {
    const entry = known.get(id);
    const strongest = Object.entries(contributions)
      .filter(([, value]) => Math.abs(value) >= LEAST_SIGNAL)
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
    const tags = strongest.map(([name, value]) =>
      h(
        "li",
        { class: "tag", title: name },
        wordFor(t.signals, name),
        h("b", "", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`),
      ),
    );
    const rest = tags.splice(SIGNALS_SHOWN);
    const showRest = () => list.lastElementChild?.replaceWith(...rest);
    /** @type {HTMLElement} */
    const list = h(
      "ul",
      "signals",
      rejected && h("li", "tag", t.recall.rejected),
      partner &&
        h("li", "tag", t.recall.relations[partner.relation](clip(known.get(partner.id)?.text ?? partner.id, 32))),
      tags,
      rest.length > 0 && h("li", "", button(t.andMore(rest.length), showRest, "link")),
    );
    return h(
      "li",
      "passage",
      h(
        "div",
        "byline",
        entry && sourceTag(entry.source),
        h("a", { href: link("entry", { space, id }) }, entry ? dayOf(entry) : t.entry.open),
        h("span", { class: "meter", vars: { share: probability } }),
        h("span", { title: t.recall.score }, `${Math.round(probability * 100)}%`),
      ),
      words(text),
      list,
    );
  }
  /** @type {(title: string, isChosen: boolean) => HTMLElement | false} */
  const group = (title, isChosen) => {
    const passages = explanation.filter(({ chosen }) => chosen === isChosen).sort((a, b) => b.score - a.score);
    return (
      passages.length > 0 &&
      h(
        "section",
        isChosen ? "stack" : "stack missed",
        h("h2", "", title),
        h("p", "muted", isChosen ? t.recall.chosenNote : t.recall.missedNote),
        inSteps(h("ol", "card rows"), passages, row, PASSAGES_AT_ONCE),
      )
    );
  };
  return h("div", "view", group(t.recall.chosen, true), group(t.recall.missed, false));
}
