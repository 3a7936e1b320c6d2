import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { HttpClient, statusFailure, withDeadline } from "../../src/warehouses/http.ts";
import { freePort } from "../support/free-port.ts";

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function client() {
  const http = new HttpClient({ peer: "The engine" });
  onTestFinished(() => http.close());
  return http;
}

test("a redirect is not followed", async () => {
  let visits = 0;
  const other = await serve((_, response) => response.end(String((visits += 1))));
  const url = await serve((_, response) => response.writeHead(307, { location: other }).end());
  const { status } = await client().send(url, { method: "GET" });
  expect([status, visits]).toEqual([307, 0]);
  expect(statusFailure("The engine", status).message).toMatch(/Redirects are not followed/);
});

test("a closed port is unreachable", async () => {
  await expect(
    client().send(`http://127.0.0.1:${await freePort()}`, { method: "GET" }),
  ).rejects.toMatchObject({
    kind: "unreachable",
    message: expect.stringMatching(/^Can't reach The engine: .*ECONNREFUSED/),
  });
});

test("a silent server is left at the deadline, or when the run is stopped", async () => {
  const [url, http] = [await serve(() => {}), client()];
  const call = (timeout: number, stop?: AbortSignal) =>
    withDeadline({ name: "lake", timeout }, stop, (signal) => http.send(url, { method: "GET", signal }));
  await expect(call(0.05)).rejects.toMatchObject({
    kind: "timeout",
    message: expect.stringContaining("warehouses.lake.timeout"),
  });
  const stop = new AbortController();
  const stopped = call(600, stop.signal);
  stop.abort(new Error("Shutting down"));
  await expect(stopped).rejects.toThrow("Shutting down");
});
