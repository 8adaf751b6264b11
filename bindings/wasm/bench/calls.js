// Times a call beside zxcvbn.js: node calls.js LIST, with one password a line.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { estimate, zxcvbn } from "../dist/index.js";

const SAMPLE = 5000;
const ROUNDS = 4;

const [path] = process.argv.slice(2);
if (!path) throw new Error("give a list with one password a line");
const lines = readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);
const step = Math.max(1, Math.floor(lines.length / SAMPLE));
const passwords = lines.filter((_, at) => at % step === 0).slice(0, SAMPLE);

/** @param {(password: string) => unknown} rate */
function microseconds(rate) {
  const start = performance.now();
  for (const password of passwords) rate(password);
  return ((performance.now() - start) * 1000) / passwords.length;
}

// The calls take turns and each keeps its best round, so that warming up favours none.
const peerCall = createRequire(import.meta.url)("zxcvbn");
let [ours, compatible, peer] = [Infinity, Infinity, Infinity];
for (let round = 0; round < ROUNDS; round++) {
  ours = Math.min(ours, microseconds(estimate));
  compatible = Math.min(compatible, microseconds(zxcvbn));
  peer = Math.min(peer, microseconds(peerCall));
}
console.log(
  `Node\tmope ${ours.toFixed(1)} µs\tzxcvbn.js ${peer.toFixed(1)} µs\t${(peer / ours).toFixed(1)}×` +
    `\t(as zxcvbn(): ${compatible.toFixed(1)} µs, ${(peer / compatible).toFixed(1)}×)`,
);
