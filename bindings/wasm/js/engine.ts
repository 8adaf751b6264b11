// Loads the WebAssembly module and calls it. `src/lib.rs` describes the other side.
import { read, readLocal, type Source } from "./source.js";
import { play } from "./tape.js";

type Operation = "estimate" | "zxcvbn" | "id" | "open" | "with_words" | "load_tweaks";

type Exports = Record<Operation, (handle: number, length: number) => number> & {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  output(): number;
  close(handle: number): void;
};

/** The handle of the built-in meter. */
export const BUILTIN = 0;

const encoder = new TextEncoder();
let engine: Exports | undefined;
let loading: Promise<void> | undefined;
/** A view of the module's memory. It goes empty when the memory grows. */
let heap: Uint8Array = new Uint8Array();

/** Bundlers recognise this form, and copy the file. */
const bundled = (): URL => new URL("./mope.wasm", import.meta.url);

/**
 * Loads the meter. A browser must await this once before anything is rated; Node need not.
 * @param source `mope.wasm`, if it is not beside this file.
 */
export function init(source?: Source): Promise<void> {
  if (engine) return Promise.resolve();
  loading ??= read(source ?? bundled())
    .then((bytes) => WebAssembly.instantiate(bytes))
    .then(({ instance }) => {
      engine ??= instance.exports as unknown as Exports;
    })
    .finally(() => (loading = undefined));
  return loading;
}

function loadNow(): Exports {
  const bytes = readLocal(bundled());
  if (!bytes) throw new Error("mope: the meter is not loaded; await init() first");
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Exports;
}

function memory(exports: Exports, address: number, length: number): Uint8Array {
  if (heap.length === 0) heap = new Uint8Array(exports.memory.buffer);
  // An address above 2 GiB arrives as a negative number.
  return heap.subarray(address >>> 0, (address >>> 0) + length);
}

/** Runs an operation of a meter on a file's bytes or on a request. */
export function call<T>(operation: Operation, handle: number, input: Uint8Array | object): T {
  engine ??= loadNow();
  let length: number;
  if (input instanceof Uint8Array) {
    length = input.length;
    memory(engine, engine.reserve(length), length).set(input);
  } else {
    const json = JSON.stringify(input);
    const room = 3 * json.length;
    length = encoder.encodeInto(json, memory(engine, engine.reserve(room), room)).written;
  }
  const done = engine[operation](handle, length);
  const result = play(engine.memory, engine.output() >>> 0);
  if (!done) {
    const cause = String(result)
      .replace("user_inputs", "userInputs")
      .replace("min_score", "minScore");
    throw new TypeError(`mope: ${cause}`);
  }
  return result as T;
}

export function close(handle: number): void {
  engine?.close(handle);
}
