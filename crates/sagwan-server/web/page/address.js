// Where the reader is, as `#/view?space=…`. A browser does not send the fragment, so nothing in it reaches a log.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/**
 * What a view is drawn from. `signal` is aborted when the reader leaves.
 * @typedef {{space: string, query: URLSearchParams, signal: AbortSignal, step: import("./steps.js").Step}} Place
 */

/** A longer value, such as a pasted document, would make a link that other programs cut short. */
const LONGEST_VALUE = 2000;

export function here() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, query: new URLSearchParams(query) };
}

/**
 * Leaves out what is empty or false.
 * @param {Query} query
 */
export function encode(query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "" && value !== false);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * @param {string} view
 * @param {Query} [query]
 */
export function link(view, query = {}) {
  const encoded = String(encode(query));
  return `#/${view}${encoded && "?"}${encoded}`;
}

/**
 * Writes the state of the view into the address, without drawing it again or adding a step to the history.
 * @param {Query} changes
 */
export function amend(changes) {
  const { view, query } = here();
  const all = Object.entries({ ...Object.fromEntries(query), ...changes });
  const short = all.filter(([, value]) => String(value).length <= LONGEST_VALUE);
  history.replaceState(history.state, "", link(view, Object.fromEntries(short)));
}

/** Draws the view at `hash` afresh, even if the reader is there already. */
export function go(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

/** Takes the key out of a link such as `sagwan serve` prints. */
export function takeKey() {
  const key = /^#key=([^&]*)/.exec(location.hash)?.[1];
  if (key !== undefined) history.replaceState(null, "", link(""));
  return key;
}
