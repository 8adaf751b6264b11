import { checkOptions, checkString, checkStrings } from "./check.js";
import { BUILTIN, call, close } from "./engine.js";
import { type Bytes, view } from "./source.js";
import type { Estimate, Options, ZxcvbnResult } from "./types.js";

/** What zxcvbn takes as an account detail. It ignores the rest. */
const ZXCVBN_INPUTS = ["string", "number", "boolean"];

const unused = new FinalizationRegistry(close);

export interface MeterOptions {
  /** A meter file's bytes, to use in place of the built-in model. */
  model?: Bytes | undefined;
  /** An application's own words, likeliest first: its name, its products, another language. */
  words?: readonly string[] | undefined;
}

/** A strength meter. In a browser, await `init()` first. */
export class Meter {
  #handle = BUILTIN;

  constructor({ model, words }: MeterOptions = {}) {
    if (model !== undefined) {
      if (view(model).length === 0) throw new TypeError("mope: model must be a meter file's bytes");
      this.#handle = call("open", BUILTIN, [view(model)]);
    }
    if (words !== undefined) {
      const plain = this.#handle;
      try {
        checkStrings("words", words);
        this.#handle = call("with_words", plain, words);
      } finally {
        close(plain);
      }
    }
    if (this.#handle !== BUILTIN) unused.register(this, this.#handle);
  }

  /** The model's id. Scores can change when it does. */
  get id(): string {
    return call("id", this.#handle);
  }

  /** Rates a password. */
  estimate(password: string, options: Options = {}): Estimate {
    checkString("password", password);
    checkOptions(options);
    const { userInputs, previous, policy, minScore, explain } = options;
    const args = [password, previous, policy, minScore, explain, ...(userInputs ?? [])];
    return call("estimate", this.#handle, args);
  }

  /** Rates a password, and returns the fields of zxcvbn 4.4.2's result. */
  zxcvbn(password: string, userInputs?: readonly unknown[] | null): ZxcvbnResult {
    const start = Date.now();
    checkString("password", password);
    const inputs: readonly unknown[] =
      typeof userInputs === "string" ? [userInputs] : (userInputs ?? []);
    const details = Array.from(inputs)
      .filter((input) => ZXCVBN_INPUTS.includes(typeof input))
      .map(String);
    const result = call<ZxcvbnResult>("zxcvbn", this.#handle, [password, ...details]);
    result.password = password;
    result.calc_time = Date.now() - start;
    return result;
  }
}

export const builtin = new Meter();
