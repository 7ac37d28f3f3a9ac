// What the binary serves.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FROM_SOURCE, POLICY, serve, WEB } from "./harness.js";

test("the binary holds every file of the page, and serves each under the policy", { skip: FROM_SOURCE }, async (t) => {
  const { url } = await serve(t);
  const folder = join(WEB, "page");
  for (const name of readdirSync(folder, { recursive: true })) {
    if (statSync(join(folder, name)).isDirectory()) continue;
    const response = await fetch(name === "index.html" ? url : `${url}/page/${name}`);
    assert.equal(response.status, 200, `${name} is new: touch src/page.rs, and build again`);
    assert.equal(response.headers.get("content-security-policy"), POLICY);
    assert((await response.text()) === readFileSync(join(folder, name), "utf8"), `${name} has changed: build again`);
  }
});
