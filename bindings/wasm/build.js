// Builds dist/. It needs Rust with its wasm32-unknown-unknown target.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

process.chdir(import.meta.dirname);
run("cargo", "build", "--release", "--locked", "--target", TARGET);
const { target_directory: built } = JSON.parse(
  run("cargo", "metadata", "--no-deps", "--format-version=1"),
);

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: ["ignore", 2, 2] });
copyFileSync(join(built, TARGET, "release/mope_wasm.wasm"), "dist/mope.wasm");
copyFileSync("../../crates/mope/model/tweaks.mope", "dist/tweaks.mope");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join("../..", licence), join("dist", licence));
}
