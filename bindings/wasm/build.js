// Builds dist/. It needs Rust with its wasm32-unknown-unknown target.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { shrink } from "./shrink.js";

const TARGET = "wasm32-unknown-unknown";

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @type {(...args: string[]) => unknown} */
const tsc = (...args) =>
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], {
    stdio: ["ignore", process.stderr, process.stderr],
  });

process.chdir(import.meta.dirname);
run("cargo", "build", "--profile", "wasm", "--locked", "--target", TARGET);
const { target_directory: built } = JSON.parse(
  run("cargo", "metadata", "--no-deps", "--format-version=1"),
);

rmSync("dist", { recursive: true, force: true });
// Editors show the comments in the types. Browsers need not download those in the code.
tsc("--emitDeclarationOnly");
tsc("--noCheck", "--removeComments", "--declaration", "false");
writeFileSync("dist/mope.wasm", shrink(readFileSync(join(built, TARGET, "wasm/mope_wasm.wasm"))));
copyFileSync("../../crates/mope/model/tweaks.mope", "dist/tweaks.mope");
// The model card credits the data that the built-in model was made from.
for (const notice of ["LICENSE-APACHE", "LICENSE-MIT", "docs/model-card.md"]) {
  copyFileSync(join("../..", notice), join("dist", basename(notice)));
}
