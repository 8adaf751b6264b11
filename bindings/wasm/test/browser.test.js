import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import axe from "axe-core";

import { COMMAND, launch, PACKAGE, serve, vectors } from "./support.js";

const STRONG = "t7$Kq!9zV#e2Lw^p";
const [browser, site] = await Promise.all([launch(), serve(PACKAGE)]);
after(() => browser.close());

/** Opens a page, and fails the test if it reports an error or a breach of its security policy. */
async function open(t, url, options) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.responses = [];
  page.on("response", (response) => page.responses.push(response));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

const labelled = (page, label) =>
  page.locator("[part=label]").getByText(label, { exact: true }).waitFor();

test("Chromium agrees with Rust", async (t) => {
  const page = await open(t, `${site}/test/form.html`);
  const results = await page.evaluate(
    async (json) => {
      const { init, estimate, zxcvbn } = await import("/dist/index.js");
      const { loadTweaks } = await import("/dist/tweaks.js");
      await Promise.all([init(), loadTweaks()]);
      const rate = ([password, options]) => [
        estimate(password, options),
        { ...zxcvbn(password, options.userInputs), calc_time: undefined },
      ];
      return JSON.stringify(JSON.parse(json).map(rate));
    },
    JSON.stringify(vectors.map((v) => [v.password, v.options])),
  );
  assert.deepEqual(
    JSON.parse(results),
    vectors.map((v) => [v.estimate, v.zxcvbn_js]),
  );
});

test("typing is rated with no request, by at most 600 kB gzipped", async (t) => {
  const page = await open(t, `${site}/test/form.html`);
  await page.fill("#password", "password");
  await labelled(page, "Very weak");
  const loaded = page.responses.length;
  await page.fill("#password", "");
  await page.keyboard.type(STRONG);
  await labelled(page, "Strong");
  assert.equal(page.responses.length, loaded);

  const files = page.responses.filter((response) => response.url().includes("/dist/"));
  const bodies = await Promise.all(files.map((response) => response.body()));
  const size = bodies.reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0);
  t.diagnostic(`${size} bytes gzipped`);
  assert.ok(
    files.some((response) => response.url().endsWith(".wasm")) && size <= 600_000,
    `${size}`,
  );
});

test("characters appear only while the password is shown, and stay text", async (t) => {
  const page = await open(t, `${site}/demo/`);
  const password = "<img src=x onerror=alert(1)>😀";
  await page.locator("#password").pressSequentially(password);
  await page.getByRole("meter").waitFor();
  const cells = page.locator(".cells .cell");
  assert.equal(await cells.count(), 0);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await cells.first().waitFor();
  assert.equal((await cells.allTextContents()).join(""), password);
  assert.equal(await page.locator("img").count(), 0);
  assert.doesNotMatch(await page.locator("mope-meter").ariaSnapshot(), /onerror/);

  await page.keyboard.press("Enter");
  assert.equal(await cells.count(), 0);
});

test("a screen reader is told the strength, and axe finds no fault in light or dark", async (t) => {
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, `${site}/demo/`, { colorScheme, reducedMotion: "reduce" });
    await page.selectOption("#policy", "nist");
    await page.getByRole("button", { name: "P@ssw0rd1" }).click();
    await page
      .getByRole("status")
      .getByText(/^Password strength: .*15 characters/)
      .waitFor();
    assert.match(
      await page.getByRole("meter", { name: "Password strength" }).getAttribute("aria-valuetext"),
      /weak/i,
    );
    assert.equal(
      await page.getAttribute("#password", "aria-describedby"),
      await page.getAttribute("mope-meter", "id"),
    );
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run()");
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.html}`)),
      [],
    );
  }
});

test("a form is held back by weak passwords, account details and the old password", async (t) => {
  const page = await open(t, `${site}/test/form.html`);
  const becomes = (valid) => page.locator(`#password:${valid ? "valid" : "invalid"}`).waitFor();
  await page.fill("#password", "letmein");
  await becomes(false);
  for (const other of ["#name", "#old"]) {
    await page.fill("#password", STRONG);
    await becomes(true);
    await page.fill(other, STRONG);
    await becomes(false);
    await page.fill(other, "");
  }
  await page.fill("#password", "letmein");
  await becomes(false);
  await page.evaluate(() => document.querySelector("mope-meter").remove());
  await becomes(true);
  assert.equal(await page.getAttribute("#password", "aria-describedby"), "hint");
});

test("a form is held back by a least length", async (t) => {
  const page = await open(t, `${site}/test/form.html`);
  await page.fill("#password", STRONG);
  await labelled(page, "Strong");
  await page.evaluate(() => document.querySelector("mope-meter").setAttribute("min-length", "17"));
  await page.locator("#password:invalid").waitFor();
  assert.match(await page.textContent("[part=refusal]"), /shorter/);
});

test("translations are shown as text, and a reset clears the meter", async (t) => {
  const page = await open(t, `${site}/test/form.html`);
  await page.fill("#password", "password");
  await page.evaluate(() => {
    document.querySelector("mope-meter").translations = {
      scores: ["Très faible", "Faible", "Moyen", "Bon", "Fort"],
      refusals: { lowScore: "<b>Trop facile</b>" },
    };
  });
  await labelled(page, "Très faible");
  assert.equal(await page.textContent("[part=refusal]"), "<b>Trop facile</b>");
  await page.click("[type=reset]");
  await page.getByRole("meter").waitFor({ state: "detached" });
});

test("the server's own page rates through the endpoint", async (t) => {
  const server = spawn(COMMAND, ["serve", "--listen", "127.0.0.1:0"]);
  t.after(() => server.kill());
  let greeting = "";
  while (!greeting.includes("\n")) greeting += await once(server.stderr, "data");
  const page = await open(t, greeting.match(/http:\S+/)[0]);
  await page.locator("#password").pressSequentially(STRONG);
  await labelled(page, "Strong");
  assert.equal(await page.textContent("#online_throttling_100_per_hour"), "centuries");
  await page.evaluate(() => document.querySelector("mope-meter").setAttribute("min-length", "17"));
  await page.locator("#password:invalid").waitFor();
});
