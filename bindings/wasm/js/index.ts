import { builtin } from "./meter.js";
import type { Estimate, Options } from "./types.js";

export { init } from "./engine.js";
export { Meter, type MeterOptions } from "./meter.js";
export type { Source } from "./source.js";
export type * from "./types.js";
export { zxcvbn } from "./zxcvbn.js";

/** Rates a password with the built-in meter. In a browser, await `init()` first. */
export function estimate(password: string, options?: Options): Estimate {
  return builtin.estimate(password, options);
}

/** The id of the built-in pack, `core`. Scores can change when it does. */
export function modelId(): string {
  return builtin.id;
}
