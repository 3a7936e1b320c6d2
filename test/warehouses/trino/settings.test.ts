import { expect, test } from "vitest";
import { z } from "zod";
import { urlWorkspace } from "../../../src/tools/check/url-workspace.ts";
import { trinoSettings } from "../../../src/warehouses/trino/settings.ts";
import { parseTrinoUrl } from "../../../src/warehouses/trino/url.ts";
import { contractFrom } from "../../support/contract.ts";

const problemOf = (settings: object) =>
  trinoSettings(z).safeParse({ url: "https://lake", user: "u", ...settings }).error?.issues[0]?.message;

test.each([
  { password: "p", caFile: "ca.pem" },
  { user: undefined, token: "t" },
  { url: "http://lake:8080" },
  { url: "http://lake:8080", password: "p", allowPlainHttp: true },
])("the settings %j are valid", (settings) => {
  expect(problemOf(settings)).toBeUndefined();
});

test.each([
  [{ password: "p", token: "t" }, "Keep one"],
  [{ user: undefined }, "Add user"],
  [{ url: "http://lake", token: "t" }, "The token would be sent unencrypted"],
  [{ url: "http://lake", caFile: "ca.pem" }, "no effect without TLS"],
  [{ url: "https://u:p@lake" }, "Write only the address"],
  [{ url: "jdbc:trino://lake:443" }, "https://trino.example.com"],
  [{ tags: ["a,b"] }, "no space or comma"],
])("the settings %j are refused", (settings, problem) => {
  expect(problemOf(settings)).toContain(problem);
});

test.each([
  ["trino://u@lake:8080", { url: "http://lake:8080", user: "u" }],
  ["trino://u@lake/ice/my%20shop", { url: "https://lake", user: "u", catalog: "ice", schema: "my shop" }],
  ["trino://u:p%40ss@lake:8080", { url: "https://lake:8080", user: "u", password: "p@ss" }],
  ["trino://lake:9000?token=t", { url: "https://lake:9000", token: "t" }],
  ["trino://u@lake?ssl=false", { url: "http://lake", user: "u" }],
])("%s gives its settings", (url, settings) => {
  expect(parseTrinoUrl(url)).toEqual(settings);
});

test.each([
  ["trino://lake/ice", "Add a user"],
  ["trino://u:hunter2@lake/a/b/c", "Write the URL as"],
  ["trino://u:hunter2@lake?ssl=false", "needs TLS"],
  ["trino://u@lake?password=hunter2", "takes only"],
])("%s is refused, and not quoted", (url, problem) => {
  expect(() => parseTrinoUrl(url)).toThrow(problem);
  expect(() => parseTrinoUrl(url)).not.toThrow("hunter2");
});

test("a URL's catalog replaces the contract's, and without one no catalog is guessed", async () => {
  const contract = contractFrom(`servers:
- { server: prod, type: trino, host: h, port: 443, catalog: prod, schema: shop }
- { server: dev, type: trino, host: h, port: 443, catalog: dev, schema: shop }`);
  const serverAt = async (url: string, name?: string) =>
    (await urlWorkspace(url)).targetsOf(contract, name)[0]?.server;
  expect(await serverAt("trino://u@lake/staging")).toMatchObject({ database: "staging", schema: "shop" });
  expect(await serverAt("trino://u@lake", "dev")).toMatchObject({ database: "dev" });
  await expect(serverAt("trino://u@lake")).rejects.toThrow("Choose one with --server");
});
