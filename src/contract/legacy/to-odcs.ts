import type { Mapping, Value } from "../model.ts";
import type { Problems } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import {
  asText,
  field,
  listValue,
  mappingAt,
  mappingValue,
  pick,
  requiredText,
  textValue,
  lenientTextAt,
  wrongValue,
} from "../value.ts";
import { customPropertiesOf, foreignRule, rulesOf } from "./clauses.ts";
import { LEGACY_KEYS } from "./keys.ts";
import { namedEntries, toSchema } from "./models.ts";
import { toServiceLevels } from "./service-levels.ts";

/** An empty list would replace the one in the contract's defaults. */
function listIfAny(items: readonly Value[], line: number): Value | undefined {
  return items.length > 0 ? listValue(items, line) : undefined;
}

/** The contact's address stands for the owner, who is otherwise only a name. */
function toPeople(info: Mapping, problems: Problems): { team: Value; support?: Value } {
  const contact = mappingAt(info, "contact");
  warnOfIgnoredKeys(contact, LEGACY_KEYS.contact, problems);
  const [owner, email, url] = [field(info, "owner"), field(contact, "email"), field(contact, "url")];
  const name = owner ?? field(contact, "name");
  const usernames = email && !lenientTextAt(info, "owner")?.includes("@") ? [email] : [owner, email];
  const members = usernames
    .filter((username) => username !== undefined)
    .map((username) =>
      mappingValue({ username, name, role: textValue("owner", username.line) }, username.line),
    );
  const channels = url ? [mappingValue({ channel: field(contact, "name") ?? url, url }, url.line)] : [];
  const team = mappingValue({ name: owner, members: listIfAny(members, info.line) }, info.line);
  return { team, support: listIfAny(channels, contact.line) };
}

function toDescription(info: Mapping, root: Mapping, problems: Problems): Mapping {
  const terms = problems.tolerate(() => mappingAt(root, "terms")) ?? mappingValue({}, root.line);
  warnOfIgnoredKeys(terms, LEGACY_KEYS.terms, problems);
  const notice = field(terms, "noticePeriod");
  if (notice) {
    problems.warn(
      notice,
      '"noticePeriod" is not enforced. Move it to changePolicy.notice in the contractd property, which diff enforces.',
    );
  }
  return mappingValue(
    { purpose: field(info, "description"), ...pick(terms, ["usage", "limitations"]) },
    info.line,
  );
}

/** Up to 0.9, `schema` and `quality` held a specification in another tool's language. */
function foreignRules(root: Mapping): Value[] {
  return ["schema", "quality"].flatMap((key) => {
    const section = field(root, key);
    return section?.kind === "mapping" ? foreignRule(section, key) : rulesOf(section);
  });
}

/** Rewrites a Data Contract Specification as ODCS, keeping its lines, so that one reader serves both. */
export function toOdcs(root: Mapping, declaration: Value, problems: Problems): Mapping {
  if (!/^(0\.9|1\.[0-2])(\.|$)/.test(asText(declaration, "dataContractSpecification"))) {
    throw wrongValue(declaration, "dataContractSpecification", "0.9.0 to 1.2.1");
  }
  warnOfIgnoredKeys(root, LEGACY_KEYS.contract, problems);
  const info = mappingAt(root, "info");
  warnOfIgnoredKeys(info, LEGACY_KEYS.info, problems);
  requiredText(info, "version", '"info"');
  const { line } = root;
  const { slas, textRules } = toServiceLevels(root, problems);
  const servers = namedEntries(root, "servers").map(([name, server]) =>
    mappingValue({ ...server.fields, server: textValue(name, server.line) }, server.line),
  );
  const contract = {
    ...pick(root, ["id", "tags"]),
    customProperties: customPropertiesOf(root),
    ...pick(info, ["version"]),
    description: toDescription(info, root, problems),
    ...toPeople(info, problems),
    apiVersion: textValue("v3.1.0", line),
    name: field(info, "title"),
    status: field(info, "status") ?? textValue("active", line),
    servers: listIfAny(servers, line),
    schema: toSchema(root, problems),
    slaProperties: listValue(slas, line),
    quality: listValue([...foreignRules(root), ...textRules], line),
  };
  return mappingValue(contract, line);
}
