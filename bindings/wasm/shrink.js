// Makes the WebAssembly module smaller with Binaryen, for the size that it has gzipped.
import binaryen from "binaryen";

/** The mangled names of the standard library's functions that start a panic. None returns. */
const PANICS = /^_\w*4core\w*(9panicking|_fail)/;

/**
 * @param {Uint8Array} bytes A module that still has its functions' names.
 * @returns {Uint8Array}
 */
export function shrink(bytes) {
  const module = binaryen.readBinary(bytes);
  // The module has no imports, so a panic formats a message that nobody sees, and traps.
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    if (PANICS.test(binaryen.getFunctionInfo(func).name)) {
      // @ts-expect-error Binaryen's types put `Function` on a module, where it is not.
      binaryen.Function.setBody(func, module.unreachable());
    }
  }
  // These two save bytes that gzip would have saved anyway, and make the rest compress worse.
  binaryen.addPassToSkip("memory-packing");
  binaryen.addPassToSkip("reorder-functions");
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  module.optimize();
  // Copies of a generic function come to lie within gzip's window of each other.
  module.runPasses(["reorder-functions-by-name", "strip-producers"]);
  return module.emitBinary();
}
