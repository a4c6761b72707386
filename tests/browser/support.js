// Starts `golf` in a temporary folder, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

const repository = path.resolve(import.meta.dirname, "../..");
const GOLF = path.resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "debug/golf");
const TIMEOUT_MS = 120000;

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]).toString().trim(),
});
after(() => browser.close());

/** A working folder with a cache and a data folder of its own. It is removed when the test ends. */
export class Folder {
  constructor(test, files = {}) {
    this.test = test;
    this.root = fs.mkdtempSync(path.join(os.tmpdir(), "golf-browser-"));
    this.contexts = [];
    this.servers = [];
    this.errors = [];
    fs.mkdirSync(this.path(""));
    for (const [name, contents] of Object.entries(files)) this.write(name, contents);
    test.after(async () => {
      for (const context of this.contexts) await context.close();
      for (const server of this.servers) await server.stop();
      fs.rmSync(this.root, { recursive: true });
      assert.deepEqual(this.errors, []);
    });
  }

  path(name) {
    return path.join(this.root, "work", name);
  }

  /** Replaces the file in one step, as an editor does. */
  write(name, contents) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(path.join(this.root, "new"), contents);
    fs.renameSync(path.join(this.root, "new"), this.path(name));
  }

  read(name, encoding = "utf8") {
    return fs.readFileSync(this.path(name), encoding);
  }

  /** Starts a server, and returns the addresses on the first `lines` lines of its output. */
  async start(args, { lines = 1, env = {} } = {}) {
    const own = { GOLF_CACHE_DIR: path.join(this.root, "cache"), XDG_DATA_HOME: path.join(this.root, "data") };
    const child = spawn(GOLF, args, { cwd: this.path(""), env: { ...process.env, ...own, ...env } });
    const exited = once(child, "exit");
    let stderr = "";
    child.stderr.on("data", (text) => {
      stderr += text;
    });
    const server = { urls: [], stop: () => child.kill() && exited };
    this.servers.push(server);
    for await (const line of createInterface(child.stdout)) {
      if (server.urls.push(line.split(" ").at(-1)) === lines) return server;
    }
    throw new Error(`golf did not start: ${stderr}`);
  }

  /** Opens a page in a browser profile of its own. A script error, a blocked script or a foreign request fails the test. */
  async open(url, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    this.contexts.push(context);
    context.setDefaultTimeout(TIMEOUT_MS);
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (it) => it.text().includes("Content Security Policy") && this.errors.push(it.text()));
    page.on("request", (it) => new URL(it.url()).origin === new URL(url).origin || this.errors.push(it.url()));
    await page.goto(url);
    return page;
  }
}

/** Waits until an element that is shown and not dimmed has this text. */
export const sees = (page, selector, text) =>
  page.locator(`${selector}:not(.stale, .stale *)`).filter({ hasText: text, visible: true }).first().waitFor();

/** Waits until a field has this value. */
export const hasValue = (page, selector, value) =>
  page.waitForFunction(([field, wanted]) => document.querySelector(field).value === wanted, [selector, value]);

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** Checks that the page fits a phone. With `GOLF_SCREENSHOTS=DIR`, it also saves the page in both widths and schemes. */
export async function screen(page, name) {
  const [usual, folder] = [page.viewportSize(), process.env.GOLF_SCREENSHOTS];
  for (const width of [390, usual.width]) {
    await page.setViewportSize({ width, height: usual.height });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${name} is too wide`);
    for (const colorScheme of folder ? ["dark", "light"] : []) {
      await page.emulateMedia({ colorScheme });
      const file = path.join(folder, `${name}-${width}-${colorScheme}.png`);
      await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
    }
  }
}

/** A task to double a number, with a secret case. */
export const DOUBLE = {
  "tasks/double/task.toml": 'version = 1\ntitle = "Twice"\n[par]\npython = 25\n',
  "tasks/double/statement.md": "# Twice\n\nPrint **twice** the number. <img src=x onerror=alert(1)>\n",
  "tasks/double/cases/1.in": "2\n",
  "tasks/double/cases/1.out": "4\n",
  "tasks/double/cases/2.in": "21\n",
  "tasks/double/cases/2.out": "42\n",
  "tasks/double/cases/secret/1.in": "7654321\n",
  "tasks/double/cases/secret/1.out": "15308642\n",
};
