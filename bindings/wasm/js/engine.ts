// Loads the WebAssembly module and calls it. `src/lib.rs` describes the other side.
import { deserialize } from "./deserialize.js";
import { read, readLocal, type Source } from "./source.js";

type Operation = "estimate" | "zxcvbn" | "id" | "open" | "load_tweaks";

type Exports = Record<Operation, (handle: number, length: number) => number> & {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  output(): number;
  close(handle: number): void;
};

/** A file's bytes, a value that goes as text, or nothing. */
type Argument = Uint8Array | string | number | boolean | null | undefined;

/** The handle of the built-in meter. */
export const BUILTIN = 0;

const LENGTH_BYTES = 4;
/** The length of an argument that is left out. */
const ABSENT = -1;
/** The most bytes that a UTF-16 unit takes in UTF-8. */
const UTF8_GROWTH = 3;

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

/** Writes arguments as `src/arguments.rs` reads them, and returns how many bytes they take. */
function write(exports: Exports, args: readonly Argument[]): number {
  const parts = args.map((arg) => (typeof arg === "object" ? arg : arg?.toString()));
  let room = 0;
  for (const part of parts) {
    room += LENGTH_BYTES + (part?.length ?? 0) * (typeof part === "string" ? UTF8_GROWTH : 1);
  }
  // An address above 2 GiB arrives as a negative number.
  const start = exports.reserve(room) >>> 0;
  if (heap.length === 0) heap = new Uint8Array(exports.memory.buffer);
  let at = start;
  for (const part of parts) {
    const body = at + LENGTH_BYTES;
    let length = part?.length ?? ABSENT;
    if (typeof part === "string") {
      length = encoder.encodeInto(part, heap.subarray(body, start + room)).written;
    } else if (part) {
      heap.set(part, body);
    }
    for (let byte = 0; byte < LENGTH_BYTES; byte++) heap[at + byte] = length >> (8 * byte);
    at = body + Math.max(length, 0);
  }
  return at - start;
}

/** Runs an operation of a meter. */
export function call<T>(operation: Operation, handle: number, args: readonly Argument[] = []): T {
  engine ??= loadNow();
  const done = engine[operation](handle, write(engine, args));
  const result = deserialize(engine.memory, engine.output() >>> 0);
  if (!done) {
    const cause = String(result)
      .replace("user_inputs", "userInputs")
      .replace("min_score", "minScore")
      .replace("min_length", "minLength");
    throw new TypeError(`mope: ${cause}`);
  }
  return result as T;
}

export function close(handle: number): void {
  engine?.close(handle);
}
