// The frames that views are made of.

import { fill, h } from "../dom.js";

/** @import { Child } from "../dom.js" */

const NEWS_MILLISECONDS = 6000;
let newsTimer = 0;

/** @type {(words: {title: string, lead: string}, ...actions: Child[]) => HTMLElement} */
export const heading = ({ title, lead }, ...actions) =>
  h("div", "heading", h("div", "", h("h1", "", title), h("p", "muted", lead)), h("div", "actions", ...actions));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h("section", "card", h("h2", "", title), ...children);

/** @type {(title: string | HTMLElement, advice: string, ...actions: Child[]) => HTMLElement} */
export const empty = (title, advice, ...actions) =>
  h(
    "div",
    "empty",
    typeof title === "string" ? h("h2", "", title) : title,
    h("p", "muted", advice),
    h("div", "actions", ...actions),
  );

/**
 * Names and their values. Those without a value are left out.
 * @param {string} kind
 * @param {[string, Child][]} rows
 */
export const pairs = (kind, rows) =>
  h(
    "dl",
    kind,
    rows.map(([name, value]) => !!value && h("div", "", h("dt", "", name), h("dd", "", value))),
  );

/** @param {string} message what has just been done, for a few seconds and for screen readers */
export function announce(message) {
  const news = /** @type {HTMLElement} */ (document.getElementById("news"));
  fill(news, h("p", "", message));
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => fill(news), NEWS_MILLISECONDS);
}
