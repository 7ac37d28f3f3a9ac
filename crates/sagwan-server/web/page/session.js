// Who the reader is, and what their key allows. The server enforces this; the page only hides what would be refused.

import { fetchMe } from "./api.js";
import { keep } from "./settings.js";

/** @type {Source[]} From the most trusted to the least. */
export const SOURCES = ["user", "agent", "tool", "external"];

/** @type {Me | undefined} */
export let me;

/** From this browser's clock in UTC to the server's in its zone, in milliseconds. */
let clockShift = 0;

/** @param {string} [key] a new key, which is kept only if the server takes it */
export async function signIn(key) {
  me = await fetchMe(key);
  clockShift = Date.parse(`${me.now.slice(0, 19)}Z`) - Date.now();
  if (key) keep("key", key);
}

export function signOut() {
  me = undefined;
  keep("key", null);
}

/** The sources as which the key may write. */
export const writableSources = () => SOURCES.slice(SOURCES.indexOf(me?.ceiling ?? "external"));

/** Whether the key may erase and decide. */
export const isUser = () => me?.ceiling === "user";

/** @returns {Day} by the server's clock and zone */
export const today = () => new Date(Date.now() + clockShift).toISOString().slice(0, 10);
