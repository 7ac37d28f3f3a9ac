// The reader's language, and numbers and dates in it.

import { keep, setting } from "./settings.js";
import { en } from "./words/en.js";
import { ko } from "./words/ko.js";

/** @type {"en" | "ko"} */
export let language = /^ko\b/.test(setting("language") ?? navigator.language) ? "ko" : "en";

/** The page's words. */
export let t = { en, ko }[language];

export function switchLanguage() {
  language = language === "en" ? "ko" : "en";
  t = { en, ko }[language];
  keep("language", language);
}

/** @param {number} number */
export const count = (number) => number.toLocaleString(language);

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const amount = (bytes / 1000 ** power).toLocaleString(language, { maximumFractionDigits: 1 });
  return `${amount} ${["B", "kB", "MB", "GB"][power]}`;
}

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const SHAPES = {
  year: { year: "numeric" },
  month: { year: "numeric", month: "short" },
  monthAlone: { month: "short" },
  dayAlone: { month: "short", day: "numeric" },
  day: { year: "numeric", month: "short", day: "numeric" },
  weekday: { dateStyle: "full" },
};

/** @type {Map<string, Intl.DateTimeFormat>} Making a format costs far more than using one. */
const formats = new Map();

/**
 * The day on which something was said or was true, as written: the reader's own zone does not move it.
 * @param {string} time a month, a day or a time
 * @param {string | null} [shape] a key of SHAPES, or a precision
 */
export function day(time, shape) {
  const date = new Date(time.slice(0, 10));
  if (Number.isNaN(date.getTime())) return time;
  const key = `${language} ${shape}`;
  const format =
    formats.get(key) ?? new Intl.DateTimeFormat(language, { ...(SHAPES[shape ?? ""] ?? SHAPES.day), timeZone: "UTC" });
  formats.set(key, format);
  const text = format.format(date);
  return !shape || shape in SHAPES ? text : t.dates.around(text);
}

/** @param {string} time when something was stored, which is shown in the reader's zone */
export const moment = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

/**
 * Looks up a name that the server chose. A newer server may know names that the page does not.
 * @param {Record<string, string>} words
 * @param {string} name
 */
export const wordFor = (words, name, otherwise = name) => (Object.hasOwn(words, name) && words[name]) || otherwise;
