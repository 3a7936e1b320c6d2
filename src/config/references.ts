import { parseContact } from "../channels/contact.ts";
import { unknownEndpoint } from "../channels/recipients.ts";
import { isMapping } from "../lib/collections.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { CHANNEL_SWITCHES, checkChannelSettings, resolveChannels } from "./channels.ts";
import type { SettingPath } from "./problem.ts";
import type { FileSettings } from "./schema.ts";
import type { SettingsParser } from "./validate.ts";

function checkAllowlists({ contracts, warehouses = {} }: FileSettings, parser: SettingsParser): void {
  const names = Object.keys(warehouses);
  contracts.forEach((source, index) => {
    for (const name of source.warehouses?.filter((allowed) => !names.includes(allowed)) ?? []) {
      const message = `names "${name}", which is not under warehouses.${didYouMean(name, names)}`;
      parser.report(["contracts", index, "warehouses"], message);
    }
  });
}

function checkOperators(settings: FileSettings, parser: SettingsParser): void {
  const channels = resolveChannels(settings);
  settings.operators.map(parseContact).forEach((recipient, index) => {
    const unknown = recipient && unknownEndpoint(recipient, channels);
    if (!unknown) return;
    const message = `names "${recipient.address}", which is not under ${unknown.section}.${unknown.suggestion}`;
    parser.report(["operators", index], message);
  });
}

function checkTokens({ http }: FileSettings, parser: SettingsParser): void {
  const seen = new Set([http.token]);
  http.tokens.forEach(({ token }, index) => {
    if (seen.has(token)) {
      parser.report(["http", "tokens", index, "token"], "is the same as another token. Give each its own.");
    }
    seen.add(token);
  });
}

/** An empty setting counts as left out, and a grant without `contracts` is for all of them. */
function checkGrants(written: unknown, path: SettingPath, parser: SettingsParser): void {
  if (typeof written !== "object" || written === null || path[0] === "warehouses") return;
  for (const [key, value] of Object.entries(written)) {
    const at = [...path, Array.isArray(written) ? Number(key) : key];
    const isEmptyLimit = key === "contracts" && path.length > 0 && (value ?? "") === "";
    if (isEmptyLimit) parser.report(at, "is empty. Give it patterns, or leave it out for all contracts");
    else checkGrants(value, at, parser);
  }
}

function checkOidc({ http }: FileSettings, parser: SettingsParser): void {
  if (http.oidc && http.publicUrl === undefined)
    parser.report(["http", "oidc"], "needs http.publicUrl, which is where the provider sends people back to");
}

/** An empty token or URL turns its section off. One that was never written is an oversight. */
function checkSwitches(written: unknown, parser: SettingsParser): void {
  for (const [section, key] of Object.entries({ ...CHANNEL_SWITCHES, heartbeat: "url" })) {
    const settings = isMapping(written) && written[section];
    if (isMapping(settings) && !(key in settings)) parser.report([section, key], "is missing");
  }
}

/** What can be wrong between settings that are each valid alone. */
export function checkReferences(settings: FileSettings, written: unknown, parser: SettingsParser): void {
  checkSwitches(written, parser);
  checkAllowlists(settings, parser);
  checkChannelSettings(settings, parser);
  checkOperators(settings, parser);
  checkTokens(settings, parser);
  checkGrants(written, [], parser);
  checkOidc(settings, parser);
}
