// Parts of a view that wait for the server.

import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { button } from "./controls.js";
import { attempt, failureNotice } from "./failure.js";

/** @import { Child } from "../dom.js" */

/**
 * Shows what `draw` gives, or why it failed. Each `load` cancels the one before, so a slow answer never replaces a
 * newer one, and the old content stays until the new is there.
 * @param {AbortSignal} visit
 * @param {(signal: AbortSignal) => Promise<Child>} draw
 */
export function region(visit, draw) {
  const element = h("div", "region", h("div", { class: "skeleton", role: "img", "aria-label": t.loading }));
  let latest = new AbortController();
  async function load() {
    latest.abort();
    latest = new AbortController();
    const signal = AbortSignal.any([visit, latest.signal]);
    element.ariaBusy = "true";
    const content = await draw(signal).catch((cause) => failureNotice(cause, load));
    if (signal.aborted) return;
    fill(element, content);
    element.ariaBusy = null;
  }
  return { element, load };
}

/**
 * A button that asks for more until `more` says that nothing is left.
 * @param {() => Promise<boolean> | boolean} more
 */
export function moreButton(more) {
  const problem = h("div");
  const step = async () => {
    if (await more()) return;
    // The focus stays here, so that a keyboard does not start again from the top.
    fill(element, h("p", "muted", t.noMore));
    element.focus({ preventScroll: true });
  };
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: "more", tabindex: -1 },
    problem,
    button(t.more, () => attempt(element, problem, step)),
  );
  return element;
}

/**
 * Draws a long list a part at a time.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {number} step
 */
export function inSteps(list, items, draw, step) {
  let shown = 0;
  const more = () => {
    list.append(...items.slice(shown, (shown += step)).map(draw));
    return shown < items.length;
  };
  return [list, more() && moreButton(more)];
}
