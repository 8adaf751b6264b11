// zxcvbn.js behind Node's HTTP server, on every core: what the load test sets beside mope serve.
import cluster from "node:cluster";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { json } from "node:stream/consumers";

if (cluster.isPrimary) {
  const workers = Array.from({ length: availableParallelism() }, () => cluster.fork());
  let listening = 0;
  cluster.on("listening", (_, { port }) => {
    if (++listening === workers.length) console.error(`http://127.0.0.1:${port}/`);
  });
} else {
  const zxcvbn = createRequire(import.meta.url)("zxcvbn");
  createServer((request, response) => {
    json(request).then(
      (body) => response.end(JSON.stringify({ ...zxcvbn(Object(body).password), sequence: [] })),
      () => response.destroy(),
    );
  }).listen(0, "127.0.0.1");
}
