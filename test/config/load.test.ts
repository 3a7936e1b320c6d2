import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { loadConfig, parseConfig } from "../../src/config/load.ts";
import { UserError } from "../../src/lib/errors.ts";
import { tempDir } from "../support/temp-dir.ts";

const parse = (text: string, env = {}) => parseConfig(text, "/etc/contractd/main.yaml", env);

function problemOf(text: string, env = {}): string {
  try {
    parse(text, env);
  } catch (error) {
    if (error instanceof UserError) return error.message.replaceAll("/etc/contractd/", "");
    throw error;
  }
  throw new Error("The configuration was accepted");
}

describe("settings", () => {
  test("an empty file gives the defaults", () => {
    expect(parse("# nothing\n")).toMatchObject({
      contracts: [{ path: "/etc/contractd/contracts" }],
      stateDir: "/etc/contractd/.contractd",
      operators: [],
      defaults: { schedule: "0 * * * *" },
      http: { host: "127.0.0.1", port: 8080, tokens: [] },
      history: { keep: 400 * 86_400, keepAuditLog: 400 * 86_400 },
      samples: "public",
    });
  });

  test("paths become absolute, durations seconds, and the one token an admin's", () => {
    const config = parse(`
contracts: [../a, { path: b, warehouses: [wh] }]
warehouses:
  wh: { type: postgres, url: "postgres://db/shop", concurrency: 2, timeout: 90s, schemas: [marts] }
email: { url: "smtp://mail", from: Contracts <c@example.com>, allowedDomains: [Example.com] }
webhooks: { pager: { url: "https://example.com/hook" } }
operators: ["#data", ops@example.com, "webhook:pager"]
http: { token: first, tokens: [{ name: ci, token: second, scope: run }], publicUrl: "https://example.com/" }
`);
    expect(config.contracts).toEqual([{ path: "/etc/a" }, { path: "/etc/contractd/b", warehouses: ["wh"] }]);
    expect(config.warehouses.get("wh")).toMatchObject({ concurrency: 2, timeout: 90, schemas: ["marts"] });
    expect(config.email?.allowedDomains).toEqual(["example.com"]);
    expect(config.webhooks.get("pager")?.format).toBe("json");
    expect(config.http.publicUrl).toBe("https://example.com");
    expect(config.http.tokens.map(({ token, scope }) => [token, scope])).toEqual([
      ["first", "admin"],
      ["second", "run"],
    ]);
  });

  test("anchors and merge keys share settings", () => {
    const { warehouses } = parse(
      `
warehouses:
  a: &shared { type: postgres, url: "postgres://a/x", concurrency: "\${N}" }
  b: { <<: *shared, url: "postgres://b/x" }`,
      { N: "7" },
    );
    expect(warehouses.get("b")).toMatchObject({ type: "postgres", concurrency: 7 });
  });

  test("a number is text, as it was spelt, where text is expected", () => {
    expect(parse("http: { token: 007 }").http.tokens[0]?.token).toBe("007");
  });

  test("a byte-order mark and Windows line ends change nothing", () => {
    expect(parse("\ufeffhttp:\r\n  port: 81\r\nsamples: none\r\n")).toMatchObject({
      http: { port: 81 },
      samples: "none",
    });
  });
});

describe("variables", () => {
  test.each([
    ["${A}", { A: "x" }, "x"],
    ["a-${A}-${A}", { A: "x" }, "a-x-x"],
    ["${A:-d}", {}, "d"],
    ["${A:-d}", { A: "" }, "d"],
    ["${A:-${B:-d}}", { B: "b" }, "b"],
    ["$${A} $A", { A: "x" }, "${A} $A"],
    ["${A}", { A: "${B} $&", B: "no" }, "${B} $&"],
    ["${A}", { A: "x\n" }, "x"],
  ])("%s with %j is %s", (text, env, wanted) => {
    expect(parse(`slack:\n  token: ${text}`, env).slack?.token).toBe(wanted);
  });

  test("whatever a variable holds is the value and nothing more", () => {
    const pieces = fc.constantFrom(
      "\nstore: x",
      '"',
      "'",
      "#",
      "}",
      ": ",
      "${B}",
      "*a",
      "007",
      "true",
      "null",
      "\\",
    );
    const value = fc.array(pieces, { minLength: 1 }).map((parts) => parts.join(""));
    const property = fc.property(value, (A) => {
      const config = parse('slack: { token: "${A}" }', { A });
      return config.slack?.token === A && config.store === undefined;
    });
    fc.assert(property, { seed: 1 });
  });

  test("numbers come from variables, while a token of digits stays text", () => {
    const { http } = parse("http:\n  port: ${PORT}\n  token: ${TOKEN}", { PORT: "9000", TOKEN: "0123" });
    expect([http.port, http.tokens[0]?.token]).toEqual([9000, "0123"]);
  });

  test("an empty value is a setting that is left out", () => {
    const config = parse(`
store: \${A:-}
slack: { token: "\${A:-}" }
email: { url: "\${A:-}", from: c@example.com }
heartbeat: { url: "\${A:-}" }
http: { token: "\${A:-}", port: "\${A:-}" }`);
    expect([config.store, config.slack, config.email, config.heartbeat]).toEqual(Array(4).fill(undefined));
    expect(config.http).toMatchObject({ tokens: [], port: 8080 });
  });

  test("one in a comment is not needed", () => {
    expect(parse("# store: ${NOWHERE}").store).toBeUndefined();
  });

  test("a missing one is named once, with its setting and a similar name", () => {
    const problem = problemOf("\nwarehouses:\n  wh:\n    type: postgres\n    url: ${WH_URL}", {
      WH_URI: "x",
    });
    expect(problem).toMatch(
      /^main.yaml:5: warehouses.wh.url needs the environment variable WH_URL.* WH_URI\?$/,
    );
  });
});

describe("a wrong setting is named with its line", () => {
  test.each([
    ["\nwarehouse: {}", /:2: warehouse is not a setting. Did you mean "warehouses"/],
    ["http:\n  host: a\n  prot: 1", /:3: http.prot is not a setting. Did you mean "port"/],
    ["history: { zzz: 1 }", /The settings here are keep/],
    ["warehouses:\n  a:\n    type: postgress", /:3: warehouses.a.type must be one of .*"postgres"/],
    ["warehouses:\n  a:\n    type: plugin\n    module: m\n    timeuot: 1s", /:5: .*Did you mean "timeout"/],
    ["warehouses:\n  a:\n    type: plugin", /:2: warehouses.a.module is missing/],
    ["warehouses:\n  a:", /:2: warehouses.a is missing or empty/],
    ["warehouses: { a: { type: plugin, module: m, timeout: 30 } }", /timeout must be a length of time/],
    ["warehouses: { a: { type: plugin, module: m, concurrency: 0 } }", /concurrency must be at least 1/],
    ["http: { port: high }", /http.port must be a number/],
    ["http: { port: 70000 }", /http.port must be at most 65535/],
    [
      "warehouses:\n  a:\n    type: redshift",
      /:3: warehouses.a.type is an engine that contractd has no adapter for.*plugin/,
    ],
    ["samples: all", /samples must be one of none, public, unclassified/],
    ["defaults:\n  onChange: always", /:2: defaults.onChange must be true, false or { settle: 2m }/],
    [
      "defaults:\n  onChange: { setle: 2m }",
      /:2: defaults.onChange.setle is not a setting. Did you mean "settle"/,
    ],
    ["defaults:\n  schedule: every hour", /:2: defaults.schedule: .*not a cron schedule/],
    ["operators:\n  - a@example.com\n  - data team", /:3: operators\[1\] is not a contact/],
    ["operators:\n  - #data", /# starts a comment/],
    ["operators: #data", /# starts a comment/],
    ['operators: ["webhook:pager"]', /"pager", which is not under webhooks/],
    ["contracts: [{ path: a, warehouses: [b] }]", /"b", which is not under warehouses/],
    ["contracts: []", /must name a file or a folder/],
    ["email: { url: 'smtp://mail' }", /email.from is missing/],
    ["webhooks: { p: { url: 'https://example.com', format: pagerduty } }", /routing key/],
    ["http: { token: t, tokens: [{ name: n, token: t, scope: read }] }", /same as another token/],
    ["store: ${A-b}", /starts no variable/],
    ["\nslack: { token: ${A} }", /:2: .*put a variable in quotes/],
    ["samples: none\nsamples: none", /:2: .*set twice/],
    ["http:\n\tport: 1", /:2: .*spaces, not tabs/],
    ["http: &a { b: *a }", /no finished anchor/],
    ["slack: { appToken: a }", /slack.token is missing/],
    ["email: { from: c@example.com }", /email.url is missing/],
    ["samples: none\nstore:\u00a0a\nhttp: {}", /:2: .*no-break/],
    ["- a", /The configuration must be a mapping/],
  ])("%j", (text, wanted) => {
    expect(problemOf(text)).toMatch(wanted);
  });

  test("all problems come at once, in the file's order", () => {
    const lines = problemOf("samples: x\nwarehouses: { a: { type: y } }\nstore: ${Z}").split("\n");
    expect(lines.map((line) => /:(\d):/.exec(line)?.[1])).toEqual([undefined, "1", "2", "3"]);
  });

  test.each([
    "store: mysql://user:hunter2@db/x",
    "email: { url: 'user:hunter2@mail', from: c@example.com }",
    "slack: { token: [hunter2] }",
    "slack: { token: ab,hunter2 }",
    "slack:\n  token: *hunter2",
    "slack:\n  token: !hunter2",
    "slack:\n  token: |hunter2",
    'slack:\n  token: "hunter2',
    "slack:\n  token: a${hunter2",
  ])("without quoting the secret in %j", (text) => {
    expect(problemOf(text)).not.toContain("hunter2");
  });
});

test("redact knows every secret, and leaves the rest", () => {
  const { redact } = parse(`
store: postgres://app:p%40ss-one@db/store
warehouses:
  a: { type: snowflake, account: acct, user: reader, privateKeyFile: key.pem, passphrase: two-two }
  b: { type: plugin, module: m, options: { login: { password: 3333 } } }
slack: { token: xoxb-four, appToken: xapp-five }
webhooks: { w: { url: "https://example.com/six", secret: seven } }
http: { tokens: [{ name: ci, token: eight, scope: read }] }`);
  const secrets = "p@ss-one p%40ss-one two-two 3333 xoxb-four xapp-five https://example.com/six seven eight";
  expect(redact(secrets)).toBe(secrets.replace(/\S+/g, "***"));
  expect(redact("reader key.pem ci weighty")).toBe("reader key.pem ci weighty");
});

describe("loadConfig", () => {
  afterEach(() => vi.unstubAllEnvs());

  test("prefers the named file to CONTRACTD_CONFIG", async () => {
    const dir = tempDir({ "a.yaml": "http: { port: 1 }", "b.json": '{ "http": { "port": 2 } }' });
    vi.stubEnv("CONTRACTD_CONFIG", join(dir, "a.yaml"));
    expect((await loadConfig()).http.port).toBe(1);
    expect((await loadConfig(join(dir, "b.json"))).http.port).toBe(2);
  });

  test("reads UTF-16, and refuses a file that is empty or in another encoding", async () => {
    const text = "slack: { token: né }";
    const dir = tempDir({
      wide: Buffer.from(`\ufeff${text}`, "utf16le"),
      latin: Buffer.from(text, "latin1"),
      empty: "\n",
    });
    expect((await loadConfig(join(dir, "wide"))).slack?.token).toBe("né");
    await expect(loadConfig(join(dir, "latin"))).rejects.toThrow(/latin:1: .*Save it as UTF-8/);
    await expect(loadConfig(join(dir, "empty"))).rejects.toThrow("is empty");
  });

  test("says how to name a file that it can't find", async () => {
    await expect(loadConfig("nowhere.yaml")).rejects.toThrow(/nowhere.yaml does not exist.*--config/);
  });
});
