// The pages that the command writes, at a desktop's width, at a phone's and on paper.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";

import { COMMAND, launch } from "./support.js";

/** A4 less the pages' margins, in CSS pixels. */
const PAPER = 703;
const VIEWS = [
  { name: "a desktop", width: 1280, media: "screen", colorScheme: "light" },
  { name: "a phone", width: 390, media: "screen", colorScheme: "dark" },
  { name: "A4", width: PAPER, media: "print", colorScheme: "light" },
];

const folder = mkdtempSync(join(tmpdir(), "mope-reports-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const mope = (line) => execFileSync(COMMAND, line.split(" "), { cwd: folder, stdio: "pipe" });
const write = (name, lines) => writeFileSync(join(folder, name), lines.join("\n") + "\n");
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const strong = (at) => `${((at + 9) * 2654435761).toString(36)}#Vw${(at * 7919).toString(36)}$kzR9q`;

// 30 entries have the favourite password, 16 others a weak one each, and 24 a strong one.
const WEAK = `123456 qwerty letmein dragon monkey sunshine princess football iloveyou shadow
  master superman trustno1 welcome whatever freedom`.split(/\s+/);
const password = (at) => (at < 30 ? "Harbour-Lantern-41" : (WEAK[at - 30] ?? strong(at)));
write("vault.csv", [
  "name,url,username,password",
  // Titles repeat, so that only the user and the site tell entries apart.
  ...times(70, (at) => `Site ${at % 35},https://s${at}.example/,u${at}@mail.example,${password(at)}`),
]);
const staff = (shift) => [
  "username,password,department",
  ...times(300, (at) => {
    const team = ["Sales", "Research and development, northern office", "Legal"][at % 3];
    return `staff${at},${WEAK[(at + shift) % 40] ?? strong(at)},"${team}"`;
  }),
];
write("before.csv", staff(0));
write("staff.csv", staff(3));
write("policy.toml", ["min_length = 12", "min_score = 3"]);
const ending = (at) => ["", "!", "_X", "1"][at % 4];
write(
  "list.txt",
  times(1500, (at) => `${at % 5 ? WEAK[at % 16] : ""}${(at * at) % 997}${ending(at)}`),
);

mope("audit vault.csv -o vault.html");
mope("audit before.csv -o before.json");
mope(
  "audit staff.csv --group-by department --since before.json --policy-file policy.toml -o staff.html",
);
for (const kind of ["mope --epochs 1", "markov3", "pcfg"]) {
  mope(`train offline list.txt --draws 1000 -o ${kind.split(" ")[0]}.mope --kind ${kind}`);
}
mope("eval list.txt --model mope.mope --model markov3.mope --model pcfg.mope -o eval.html");
mope("inspect mope.mope -o inspect.html");

async function open(t, name, { width, media, colorScheme } = VIEWS[0]) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, bypassCSP: true });
  t.after(() => page.close());
  await page.emulateMedia({ media, colorScheme });
  await page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
  return page;
}

/** The text that is shown too small to read, or that sticks out of its card or the page. */
function illegible() {
  const faults = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: element, textContent: text } = walker.currentNode;
    const range = document.createRange();
    range.selectNodeContents(walker.currentNode);
    const box = range.getBoundingClientRect();
    if (!text.trim() || !box.width) continue;
    const matrix = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b);
    const card = (element.closest("svg, section") ?? document.body).getBoundingClientRect();
    if (size < 10) faults.push(`${size} px: ${text}`);
    if (box.left < card.left - 1 || box.right > Math.min(card.right, innerWidth) + 1) {
      faults.push(`cut off: ${text}`);
    }
  }
  return faults;
}

for (const name of ["vault", "staff", "eval", "inspect"]) {
  for (const view of VIEWS) {
    test(`the ${name} page is whole and legible on ${view.name}`, async (t) => {
      const page = await open(t, name, view);
      assert.deepEqual(await page.evaluate(illegible), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      assert.equal(await page.locator("td:not(:empty):not(:visible)").count(), 0);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'] })");
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
    });
  }
}

test("a vault's page names every weak or reused entry, and a shared password once", async (t) => {
  for (const view of VIEWS) {
    const page = await open(t, "vault", view);
    const findings = await page.locator("#findings > li").allInnerTexts();
    assert.equal(findings.length, 17);
    assert.match(findings[0], /One password on 30 accounts/);
    for (let at = 0; at < 46; at++) {
      const named = findings.filter((it) => it.includes(`u${at}@mail.example · s${at}.example`));
      assert.equal(named.length, 1, `entry ${at}`);
      assert.equal(named[0] === findings[0], at < 30);
    }
    assert.doesNotMatch(await page.innerText("body"), /Nothing needs changing|Harbour/);
  }
});

test("an organisation's page opens with a dated summary and a policy", async (t) => {
  const page = await open(t, "staff");
  const headings = await page.locator("h2").allInnerTexts();
  assert.deepEqual(headings.slice(0, 2), ["Summary", "Recommended policy"]);
  assert.match(await page.innerText(".lead"), /^On \d+ \w+ \d{4}, .*\d+ fixed, \d+ newly weak/s);
});

test("eval compares every pair, and inspect gives the silhouette one value", async (t) => {
  const pairs = (await open(t, "eval")).locator("h2", { hasText: "Unsafe errors" });
  assert.equal(await pairs.count(), 3);
  const sections = (await open(t, "inspect")).locator("section", { hasText: /silhouette/i });
  assert.equal((await sections.innerText()).match(/\d\.\d+/g).length, 1);
});
