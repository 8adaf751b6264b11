import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { estimate, Meter, modelId } from "mope";
import { loadTweaks } from "mope/tweaks";
import zxcvbn from "mope/zxcvbn";
import original from "zxcvbn";

import { COMMAND, PACKAGE, vectors } from "./support.js";

test("an old password counts before the tweak model is loaded", () => {
  assert.ok(estimate("t7$Kq!9zV#e2Lw^p2", { previous: "t7$Kq!9zV#e2Lw^p1" }).score <= 1);
});

test("estimates agree with Rust", async () => {
  await loadTweaks();
  assert.ok(vectors.length >= 1000);
  for (const { password, options, estimate: expected } of vectors) {
    assert.deepEqual(estimate(password, options), expected);
  }
});

test("compatible results agree with Rust, and their matches tile the password", () => {
  for (const { password, options, zxcvbn_js: expected } of vectors) {
    const { calc_time, ...result } = zxcvbn(password, options.userInputs);
    assert.ok(calc_time >= 0);
    assert.deepEqual(result, expected);
    for (const { i, j, token } of result.sequence) assert.equal(password.slice(i, j + 1), token);
    assert.equal(
      result.sequence.map((m) => m.token).join(""),
      [...password].slice(0, 1024).join(""),
    );
  }
});

test("compatible results have the fields of zxcvbn's", () => {
  const keys = (object) => Object.keys(object).sort();
  for (const part of [
    (r) => r,
    (r) => r.feedback,
    (r) => r.crack_times_seconds,
    (r) => r.crack_times_display,
  ]) {
    assert.deepEqual(keys(part(zxcvbn("password"))), keys(part(original("password"))));
  }
  for (const [password, facts] of [
    ["password", ["pattern", "dictionary_name", "matched_word", "l33t"]],
    ["E1eph@nt", ["pattern", "matched_word", "l33t", "sub"]],
    ["k#9Zk#9Zk#9Z", ["pattern", "base_token", "repeat_count", "i", "j"]],
    ["klmnopqrstu", ["pattern", "sequence_name", "sequence_space", "ascending"]],
    ["ertyuiop[]", ["pattern", "graph", "shifted_count"]],
    ["23.11.1987", ["pattern", "separator", "year", "month", "day"]],
  ]) {
    const [[ours], [theirs]] = [zxcvbn(password).sequence, original(password).sequence];
    for (const fact of facts) assert.deepEqual(ours[fact], theirs[fact], `${password}: ${fact}`);
    assert.deepEqual(keys(ours), keys(theirs));
  }
});

test("the compatible call takes what zxcvbn takes", () => {
  assert.equal(zxcvbn("8405917263", [null, {}, true, 8405917263]).score, 0);
  const many = [...Array.from({ length: 500 }, (_, at) => `filler${at}`), "zorblaxqueth"];
  assert.ok(zxcvbn("zorblaxqueth", many).score <= 1);
});

test("a lone surrogate is a replacement character", () => {
  const rate = (text) =>
    estimate(text, { userInputs: [text], previous: `${text}1`, explain: true });
  assert.deepEqual(rate("a\ud800b\udfff"), rate("a\ufffdb\ufffd"));
  assert.equal(zxcvbn("\ud800").password, "\ud800");
});

test("bad arguments are refused without being quoted", () => {
  for (const [password, options, cause] of [
    [undefined, {}, /password must/],
    [123456, {}, /password must/],
    ["a", ["hunter2"], /options are/],
    ["a", { min_score: 3 }, /options are/],
    ["a", { userInputs: "hunter2" }, /userInputs must/],
    ["a", { userInputs: ["hunter2", null, "b"] }, /userInputs must/],
    ["a", { userInputs: Array(101).fill("hunter2") }, /userInputs must/],
    ["a", { previous: 123456 }, /previous must/],
    ["a", { explain: "hunter2" }, /explain must/],
    ["a", { policy: "" }, /policy must/],
    ["a", { minScore: "3" }, /minScore must/],
    ["a", { minScore: 2.5 }, /minScore must/],
    ["a", { policy: "hunter2" }, /policy must/],
    ["a", { minLength: -1 }, /minLength must/],
    ["a", { minLength: 1025 }, /minLength must/],
    ["a", { minScore: 5 }, /minScore must/],
    ["a", { minScore: NaN }, /minScore must/],
  ]) {
    const named = ({ message }) => cause.test(message) && !/hunter2|123456/.test(message);
    assert.throws(() => estimate(password, options), named);
  }
});

test("calls go on working after the memory grows", () => {
  const before = estimate("letmein");
  assert.ok(estimate("a".repeat(20_000_000)).truncated);
  assert.deepEqual(estimate("letmein"), before);
});

test("a meter takes a model and words", () => {
  const model = readFileSync(`${PACKAGE}/../../crates/mope/model/builtin.mope`);
  const meter = new Meter({ model, words: ["Zorblaxqueth"] });
  assert.equal(meter.id, modelId());
  assert.equal(meter.estimate("zorblaxqueth").score, 0);
  assert.ok(estimate("zorblaxqueth").score > 0);
  assert.throws(() => new Meter({ model: model.subarray(0, 100) }), /mope: /);
  assert.throws(() => new Meter({ model: "meter.mope" }), /bytes/);
});

test("a least length refuses what is shorter, in code points", () => {
  const refusals = (minLength) => estimate("😀é3kq", { minLength }).verdict.refusals;
  assert.deepEqual(refusals(5), []);
  assert.deepEqual(refusals(6).map(({ code }) => code), ["minLength"]);
});

test("a dictionary lowers the price of its words, and only context words are refused", () => {
  const words = ["zorblaxqueth", "vrunkelmip", "quoznathrel", "plimwuxtor"];
  const rate = (options) => new Meter(options).estimate(words.join(" "), { policy: "nist" });
  const codes = (options) => rate(options).verdict.refusals.map(({ code }) => code);
  assert.ok(rate({ dictionary: words }).guesses_log10 < rate({}).guesses_log10);
  assert.ok(!codes({ dictionary: words }).includes("userInputs"));
  assert.ok(codes({ words }).includes("userInputs"));
});

test("a pack's file gives what the command gives with that pack", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "mope-pack-"));
  t.after(() => rmSync(folder, { recursive: true }));
  execFileSync(COMMAND, ["packs", "--only", "de", "-o", join(folder, "de.mope")]);
  const meter = new Meter({ packs: ["core", readFileSync(join(folder, "de.mope"))] });
  const input = "Schmetterlingsflügel";
  const { stdout } = spawnSync(COMMAND, ["check", "--json", "--packs", "de"], { input });
  assert.deepEqual(meter.estimate(input), JSON.parse(stdout));
  assert.notEqual(meter.id, modelId());
  assert.equal(new Meter({ packs: ["core"] }).id, modelId());
});

test("a meter refuses options that it cannot honour", () => {
  for (const [options, cause] of [
    [{ packs: ["all"] }, /no such built-in pack/],
    [{ packs: "core" }, /packs must/],
    [{ packs: [null] }, /packs must/],
    [{ packs: [new Uint8Array(99)] }, /not a mope model/],
    [{ dictionary: "word" }, /dictionary must/],
    [{ words: [1] }, /words must/],
    [{ pack: [] }, /options are/],
  ]) {
    assert.throws(() => new Meter(options), { name: "TypeError", message: cause });
  }
});
