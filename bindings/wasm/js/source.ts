/** Where a file comes from: its address, a response that brings it, or its bytes. */
export type Source = string | URL | Response | PromiseLike<Response> | Bytes;

export type Bytes = ArrayBuffer | ArrayBufferView;

export function view(bytes: Bytes): Uint8Array<ArrayBuffer> {
  return ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
}

/** Reads a local file in Node, Deno or Bun. It imports nothing that a bundler would stumble on. */
export function readLocal(url: URL): Uint8Array<ArrayBuffer> | undefined {
  if (url.protocol !== "file:") return undefined;
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  return files && view(files.readFileSync(url));
}

export async function read(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  const local = source instanceof URL && readLocal(source);
  if (local) return local;
  const found = await (typeof source === "string" || source instanceof URL
    ? fetch(source)
    : source);
  if (!("arrayBuffer" in found)) return view(found);
  if (!found.ok) throw new Error(`mope: could not load ${found.url} (status ${found.status})`);
  return new Uint8Array(await found.arrayBuffer());
}
