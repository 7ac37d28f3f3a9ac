// What is kept of each step of the browser's history, so that going back returns to the same spot.

/**
 * `left` is the link by which the reader left, and `rows` how much of a long list they had loaded.
 * @typedef {{scroll: number, left?: string | null, rows?: number}} Step
 */

/** @type {Map<number, Step>} */
const steps = new Map();
/** @type {Step | undefined} */
let current;

// The browser would scroll before the view has its content.
history.scrollRestoration = "manual";

/** Notes the spot in the view that is still on show. */
export function leaveStep() {
  if (current) Object.assign(current, { scroll: scrollY, left: document.activeElement?.getAttribute("href") });
  current = undefined;
}

/** @returns {Step} */
export function enterStep() {
  if (!steps.has(history.state)) history.replaceState(Math.random(), "");
  current = steps.get(history.state) ?? { scroll: 0 };
  steps.set(history.state, current);
  return current;
}

/**
 * Goes to the step's spot as soon as nothing in `main` is loading.
 * @type {(step: Step, main: HTMLElement, signal: AbortSignal) => void}
 */
export function returnTo({ scroll, left }, main, signal) {
  scrollTo(0, 0);
  if (!scroll && !left) return;
  const watch = new MutationObserver(() => {
    if (main.querySelector("[aria-busy]")) return;
    watch.disconnect();
    [...main.querySelectorAll("a")].find((link) => link.getAttribute("href") === left)?.focus({ preventScroll: true });
    scrollTo(0, scroll);
  });
  watch.observe(main, { subtree: true, attributeFilter: ["aria-busy"] });
  signal.addEventListener("abort", () => watch.disconnect());
}
