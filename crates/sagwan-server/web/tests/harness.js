// A real server on a store of its own, and a real browser that reports whatever a page must not do.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const WEB = resolve(import.meta.dirname, "..");
export const POLICY = readFileSync(join(WEB, "policy.txt"), "utf8").trim();
/** Serves the page from its source, so that a change needs no build. */
export const FROM_SOURCE = !!process.env.SAGWAN_WEB_FROM_SOURCE;

const BINARY = resolve(process.env.SAGWAN_BIN ?? join(WEB, "../../../target/debug/sagwan"));
const WAIT_MILLISECONDS = 20_000;

export function launch() {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  assert(executablePath, "install Chromium, or name it in CHROMIUM");
  const offline = ["quic", "background-networking", "component-update", "sync", "gpu"].map(
    (name) => `--disable-${name}`,
  );
  return chromium.launch({ executablePath, args: [...offline, "--no-first-run"] });
}

/** Starts `sagwan serve` on an empty store. It is stopped when `test` ends. */
export async function serve(test, ...options) {
  const store = mkdtempSync(join(tmpdir(), "sagwan-web-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SAGWAN_"));
  const env = { ...Object.fromEntries(inherited), SAGWAN_MODEL: "none", SAGWAN_STORE: store };
  const global = ["--json", "--zone", "Asia/Seoul"];
  const child = spawn(BINARY, [...global, "serve", "--listen", "127.0.0.1:0", "--log-requests", ...options], { env });
  const server = {
    log: "",
    cli: (...words) => JSON.parse(execFileSync(BINARY, [...global, ...words], { env, stdio: "pipe" })),
  };
  child.stderr.on("data", (piece) => (server.log += piece));
  const exited = once(child, "exit");
  test.after(async () => {
    child.kill("SIGKILL");
    await exited;
    rmSync(store, { recursive: true });
  });
  const failed = exited.then(() => assert.fail(`the server stopped: ${server.log}`));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const { url, link = url, key } = JSON.parse(line);

  /** A string is sent as a file, and an object as JSON. */
  async function api(space, route, body) {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const target = new URL(`${url}/api/spaces/-/${route}`);
    target.searchParams.set("space", space);
    const response = await fetch(target, {
      method: body ? "POST" : "GET",
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    assert(response.ok, await response.clone().text());
    return response.json();
  }
  return Object.assign(server, { url, link, key, api });
}

/**
 * Opens `link` in a new profile. When `test` ends, it fails on any script error, console error or request to
 * another origin. `expected` matches the failed requests that the test brings about on purpose.
 */
export async function visit(test, browser, link, { expected, ...options } = {}) {
  const context = await browser.newContext({ locale: "en-US", viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(WAIT_MILLISECONDS);
  const { origin } = new URL(link);
  const faults = [];
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on(
    "console",
    (message) => message.type() === "error" && !expected?.test(message.text()) && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) => new URL(request.url()).origin !== origin && faults.push(`requested ${request.url()}`),
  );
  if (FROM_SOURCE) {
    await context.route(
      ({ pathname }) => pathname === "/" || pathname.startsWith("/page/"),
      (route) => {
        const path = join(WEB, new URL(route.request().url()).pathname.replace(/^\/$/, "/page/index.html"));
        return route.fulfill({ path, headers: { "content-security-policy": POLICY } });
      },
    );
  }
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(link);
  await settled(page);
  return page;
}

/** Waits until a view is drawn and nothing in it is loading. */
export async function settled(page) {
  await page.locator("body:has(main > div):not(:has([aria-busy], .skeleton))").waitFor();
}

/** Goes to a view as a link within the page would. */
export async function open(page, view, query = {}) {
  const old = await page.$("main > div");
  await page.evaluate((hash) => (location.hash = hash), `#/${view}?${new URLSearchParams(query)}`);
  await old.waitForElementState("hidden");
  await settled(page);
}

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

export const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

export const see = (within, text) => within.getByText(text).first().waitFor();

export const chooseFile = (page, name, text) =>
  page.locator("[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export async function assertAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(found, [], `at ${page.url()}: ${found.join("\n")}`);
}

export async function assertFits(page) {
  const excess = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("dialog")].map((box) => box.scrollWidth - box.clientWidth),
  );
  assert(
    excess.every((pixels) => pixels <= 0),
    `${page.url().slice(0, 200)} is ${excess} pixels too wide`,
  );
}
