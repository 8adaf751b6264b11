// The packed tarball, installed into an application outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { build, createServer } from "vite";

import { launch, PACKAGE, serve } from "./support.js";

const app = mkdtempSync(join(tmpdir(), "mope-app-"));
after(() => rmSync(app, { recursive: true }));
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: app, encoding: "utf8" }).trim();

cpSync(join(PACKAGE, "test/app"), app, { recursive: true });
const tarball = run("npm", "pack", "--silent", "--ignore-scripts", PACKAGE);
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

test("Node imports it and requires it", () => {
  const imported =
    'import { estimate } from "mope"; import "mope/element"; console.log(estimate("password").level)';
  assert.equal(run("node", "--input-type=module", "-e", imported), "weak");
  assert.equal(run("node", "-p", 'require("mope/zxcvbn")("password").password'), "password");
  assert.equal(run("node", "-p", 'require("mope").estimate("password").level'), "weak");
});

test("its types check an application", () => {
  const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
  assert.equal(run("node", tsc, "--strict", "--noEmit", "--module", "preserve", "main.ts"), "");
});

test("a Vite application runs it, built and in development", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  await build({ root: app, logLevel: "warn" });
  const development = await createServer({
    root: app,
    logLevel: "warn",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => development.close());
  await development.listen();

  for (const url of [await serve(join(app, "dist")), development.resolvedUrls.local[0]]) {
    const page = await browser.newPage();
    await page.goto(url);
    await page.locator("output:not(:empty)").waitFor();
    assert.equal(await page.textContent("output"), "weak 0");
    await page.fill("#password", "password");
    await page.getByText("Very weak", { exact: true }).waitFor();
  }
});
