// Reads a result out of the module's memory. `src/serializer.rs` describes the format.

const enum Tag {
  Null,
  False,
  True,
  Number,
  Constant,
  Text,
  List,
  Object,
  End,
}

// A byte-order mark in a password is a character like any other.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** The module's own texts, by address. */
const constants = new Map<number, string>();

let numbers: Float64Array = new Float64Array();
let at = 0;
/** The result's variable text, and how much of it has been used. */
let text = "";
let taken = 0;

const next = (): number => numbers[at++] ?? Tag.End;

const decode = (address: number, length: number): string =>
  decoder.decode(new Uint8Array(numbers.buffer, address, length));

function constant(address: number, length: number): string {
  let known = constants.get(address);
  // One text can be the start of another.
  if (known?.length !== length) constants.set(address, (known = decode(address, length)));
  return known;
}

function value(tag: Tag): unknown {
  switch (tag) {
    case Tag.Number:
      return next();
    case Tag.Constant:
      return constant(next() | 0, next());
    case Tag.Text:
      return text.slice(taken, (taken += next()));
    case Tag.List: {
      const list = [];
      for (let tag: Tag; (tag = next() | 0) !== Tag.End; ) list.push(value(tag));
      return list;
    }
    case Tag.Object: {
      const object: Record<string, unknown> = {};
      for (let tag: Tag; (tag = next() | 0) !== Tag.End; ) {
        object[value(tag) as string] = value(next() | 0);
      }
      return object;
    }
    default:
      return tag === Tag.Null ? null : tag === Tag.True;
  }
}

/** The value at this address. */
export function deserialize(memory: WebAssembly.Memory, address: number): unknown {
  // A view goes empty when the memory grows.
  if (numbers.length === 0) numbers = new Float64Array(memory.buffer);
  at = address / Float64Array.BYTES_PER_ELEMENT;
  text = decode(next(), next());
  taken = 0;
  const result = value(next() | 0);
  text = "";
  return result;
}
