// What this browser keeps between visits. Where storage is barred, a setting lasts until the page is closed.

/** @typedef {"key" | "language" | "theme"} Setting */

/** @type {Map<Setting, string | null>} */
const unsaved = new Map();

/** @param {Setting} name */
export function setting(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(`sagwan.${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {Setting} name
 * @param {string | null} value
 */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(`sagwan.${name}`);
    else localStorage.setItem(`sagwan.${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}
