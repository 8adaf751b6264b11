import { checkNames, checkOptions, checkString, checkStrings } from "./check.js";
import { BUILTIN, call, close } from "./engine.js";
import { type Bytes, view } from "./source.js";
import type { Estimate, Options, ZxcvbnResult } from "./types.js";

const METER_OPTIONS = ["packs", "model", "dictionary", "words"];
/** What zxcvbn takes as an account detail. It ignores the rest. */
const ZXCVBN_INPUTS = ["string", "number", "boolean"];

const unused = new FinalizationRegistry(close);

export interface MeterOptions {
  /** Packs to add: the bytes of files from `mope packs` or `mope distill`. Only `core` is built in. */
  packs?: readonly (string | Bytes)[] | undefined;
  /** A meter file's bytes. A saved meter stands alone, and one from `mope distill` adds to `core`. */
  model?: Bytes | undefined;
  /** Words that only set a price, likeliest first, such as a language's or a trade's. */
  dictionary?: readonly string[] | undefined;
  /** Context words, likeliest first: a site's name, its products. A policy may refuse them. */
  words?: readonly string[] | undefined;
}

function fileBytes(file: Bytes, error: string): Uint8Array {
  // What is not a buffer gives an empty view.
  const bytes = view(file);
  if (bytes.length === 0) throw new TypeError(`mope: ${error}`);
  return bytes;
}

/** Makes a meter in the module, and returns its handle. */
function open({ packs = [], model, dictionary = [], words = [] }: MeterOptions): number {
  const packsError = "packs must be a list of names and of pack files' bytes";
  if (!Array.isArray(packs)) throw new TypeError(`mope: ${packsError}`);
  checkStrings("dictionary", dictionary);
  checkStrings("words", words);
  const saved = model === undefined ? null : fileBytes(model, "model must be a meter file's bytes");
  const names = packs.filter((pack) => typeof pack === "string");
  const files = packs.filter((pack) => typeof pack !== "string");
  const lists = [names, files.map((file) => fileBytes(file, packsError)), dictionary, words];
  // An absent argument ends each list.
  return call("open", BUILTIN, [saved, ...lists.flatMap((list) => [...list, null])]);
}

/** A strength meter. In a browser, await `init()` first. */
export class Meter {
  #handle = BUILTIN;

  constructor(options: MeterOptions = {}) {
    checkNames(options, METER_OPTIONS);
    // The built-in meter can be made before the module is loaded.
    if (Object.values(options).every((value) => value === undefined)) return;
    this.#handle = open(options);
    unused.register(this, this.#handle);
  }

  /** The id of its packs together. Scores can change when it does. */
  get id(): string {
    return call("id", this.#handle);
  }

  /** Rates a password. */
  estimate(password: string, options: Options = {}): Estimate {
    checkString("password", password);
    checkOptions(options);
    const { userInputs, previous, policy, minScore, minLength, explain } = options;
    const args = [password, previous, policy, minScore, minLength, explain, ...(userInputs ?? [])];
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
