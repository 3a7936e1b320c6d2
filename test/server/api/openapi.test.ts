import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, it } from "vitest";
import { at, HOURLY, newFixture } from "../queries/fixture.ts";
import { silenceOn } from "../services/monitor.ts";

const IDS = ["a", "b", "c"];

it("describes every route of the API, with the parameters that it parses", async () => {
  const { app } = await newFixture({});
  const document = await (await app.request("/api/v1/openapi.json")).json();
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });

  const served = app.routes
    .filter(({ method, path }) => method !== "ALL" && path.startsWith("/api/v1/"))
    .map(({ method, path }) => `${method} ${path.slice("/api/v1".length).replaceAll(/:(\w+)/g, "{$1}")}`);
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => [
      `${method.toUpperCase()} ${path}`,
      operationId,
    ]),
  );
  expect(new Set(operations.map(([route]) => route))).toEqual(new Set(served));
  expect(new Set(operations.map(([, id]) => id)).size).toBe(operations.length);

  expect(document.paths["/runs"].get.parameters).toContainEqual({
    name: "limit",
    in: "query",
    required: false,
    schema: { type: "integer", minimum: 1, maximum: 10_000, default: 50 },
  });
  expect(document.paths["/incidents"].get.parameters).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "all", schema: { type: "boolean" } }),
      expect.objectContaining({ name: "at" }),
    ]),
  );
  expect(document.paths["/silences"].post.requestBody).toMatchObject({
    required: true,
    content: { "application/json": { schema: { required: ["reason", "until"] } } },
  });
});

it("pages statuses, silences and the report only when it is asked to", async () => {
  const fixture = await newFixture(Object.fromEntries(IDS.map((id) => [id, { settings: HOURLY }])));
  const now = (fixture.clock.now = at("09:00"));
  await fixture.runAt(now);
  for (const [index, contractId] of IDS.entries()) {
    const until = new Date(at(`1${index}:00`));
    await silenceOn(fixture.db, { contractId }, { by: "me", reason: "test", now: new Date(now), until });
  }
  for (const [path, list] of [
    ["/status", "contracts"],
    ["/silences", "silences"],
    ["/report", "contracts"],
  ]) {
    const read = async (query: string) => {
      const { code, total, more, [list]: items } = await fixture.api(path + query);
      return [code, items?.map(({ contract }) => contract).join(""), total, more];
    };
    expect(await read("")).toEqual([200, "abc", undefined, undefined]);
    expect(await read("?limit=2")).toEqual([200, "ab", 3, true]);
    expect(await read("?limit=2&offset=2")).toEqual([200, "c", 3, false]);
    expect(await read("?limit=2&offset=9")).toEqual([200, "", 3, false]);
    expect((await read("?limit=0"))[0]).toBe(400);
  }
});
