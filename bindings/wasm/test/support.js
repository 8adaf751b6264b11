import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import { chromium } from "playwright-core";

export const PACKAGE = join(import.meta.dirname, "..");
export const COMMAND = process.env.MOPE ?? join(PACKAGE, "../../target/debug/mope");

/** Each request with what Rust says of it with `core`, as `.ci/bindings build` wrote them. */
export const vectors = readFileSync(join(PACKAGE, "../target/expected-core.jsonl"), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map(({ request: { password, user_inputs, min_score, ...rest }, ...expected }) => ({
    password,
    options: { userInputs: user_inputs, minScore: min_score, ...rest },
    ...expected,
  }));

export function launch() {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** The strictest policy that the docs promise to work under. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:; require-trusted-types-for 'script'";

/** Serves a folder on loopback. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = join(folder, pathname.replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => null);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, {
      "content-type": type,
      "content-security-policy": POLICY,
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
