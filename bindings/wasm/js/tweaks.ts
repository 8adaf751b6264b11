// The tweak model is a file of its own, so that only pages that change passwords download it.
import { BUILTIN, call, init } from "./engine.js";
import { read, type Source } from "./source.js";

let loading: Promise<void> | undefined;

async function load(source: Source): Promise<void> {
  const [bytes] = await Promise.all([read(source), init()]);
  call("load_tweaks", BUILTIN, [bytes]);
}

/**
 * Teaches every meter how people change a password, for the `previous` option.
 * @param source `tweaks.mope`, if it is not beside this file.
 */
export function loadTweaks(source?: Source): Promise<void> {
  loading ??= load(source ?? new URL("./tweaks.mope", import.meta.url)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
