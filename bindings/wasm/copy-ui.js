// Copies in the element's code and the demo page. They live in the server's crate, because a crate
// can embed only its own files. Edit them there.
import { cpSync, rmSync } from "node:fs";

const ASSETS = "../../crates/mope-serve/assets";

process.chdir(import.meta.dirname);
rmSync("js/ui", { recursive: true, force: true });
cpSync(`${ASSETS}/ui`, "js/ui", { recursive: true });
cpSync(`${ASSETS}/demo`, "demo", { recursive: true });
