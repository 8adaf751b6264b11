// Stands in for the zxcvbn package, whether that was imported or required.
import { init } from "./engine.js";
import { builtin } from "./meter.js";
import type { ZxcvbnResult } from "./types.js";

/** Rates a password, and returns the fields of zxcvbn 4.4.2's result. */
export function zxcvbn(password: string, userInputs?: readonly unknown[] | null): ZxcvbnResult {
  return builtin.zxcvbn(password, userInputs);
}
// `require` gives the function itself, and code compiled from `import` looks for the names on it.
Object.assign(zxcvbn, { init, zxcvbn, default: zxcvbn });

export { init, zxcvbn as default, zxcvbn as "module.exports" };
export type { ZxcvbnMatch, ZxcvbnResult } from "./types.js";
