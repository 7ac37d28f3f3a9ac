// Builds elements. A string only ever becomes a text node or an attribute's value, so nothing stored is parsed as HTML.

/** @typedef {Node | string | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {{[Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => unknown}} Listeners */
/** @typedef {{on?: Listeners, vars?: Record<string, number>, [name: string]: unknown}} Attributes */

/** Characters that would reorder the text around them, or not show at all. */
const UNSEEN = /[\0-\x08\x0e-\x1f\x7f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/**
 * `on` adds listeners and `vars` sets CSS variables. An attribute that is false or missing is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] a string is the class
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  /** @type {Attributes} */
  const { on = {}, vars = {}, ...rest } = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, listener] of Object.entries(on))
    element.addEventListener(name, /** @type {EventListener} */ (listener));
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, String(value));
  for (const [name, value] of Object.entries(rest)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const nodes = children.flat(2).flatMap((child) => (child ? [typeof child === "string" ? reveal(child) : child] : []));
  parent.replaceChildren(...nodes);
}

/** @param {string} text */
export function reveal(text) {
  return text.replace(UNSEEN, (mark) => `⟨U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

/**
 * The beginning of `text`, never cut inside a surrogate pair.
 * @param {string} text
 * @param {number} most
 */
export function clip(text, most) {
  return text.length <= most ? text : `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * A stored name or value, kept apart from the direction of the words around it.
 * @param {string} text
 */
export function named(text, most = 120) {
  return h("bdi", "", clip(text, most));
}
