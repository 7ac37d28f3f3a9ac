// Asks for a key. The address stays as it is, so a shared link opens once the key is in.

import { go } from "../address.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { explain, keyEntry } from "../parts/failure.js";

/** @param {unknown} [refusal] why the last key would not do */
export function signInView(refusal) {
  return h(
    "div",
    "card sign-in",
    h("h1", "", t.signIn.title),
    h("p", "muted", t.signIn.lead),
    h("pre", "command", "sagwan keys create"),
    !!refusal && explain(refusal),
    keyEntry(() => go()),
    h("small", "muted", t.signIn.kept),
  );
}
