import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { makeCertificate } from "./certificate.ts";
import { tempDir } from "./temp-dir.ts";

const PATH = "/data/contractd";

/** A proxy that ends TLS, strips a path and sends no header about either. The `replicas` that you add take turns. */
export async function startReverseProxy() {
  const replicas: string[] = [];
  let turn = 0;
  const proxy = createServer(makeCertificate(tempDir()), (request, response) => {
    if (!request.url!.startsWith(`${PATH}/`)) return void response.writeHead(404).end();
    const url = replicas[turn++ % replicas.length] + request.url!.slice(PATH.length);
    const { host: _, ...headers } = request.headers;
    request.pipe(
      forward(url, { method: request.method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  // To a browser this is another site than one on 127.0.0.1.
  return { replicas, publicUrl: `https://localhost:${(proxy.address() as AddressInfo).port}${PATH}` };
}
