import { EXTENSION_NAME } from "./extension/read-extension.ts";
import type { Mapping, Value } from "./model.ts";
import { READ_SERVER_KEYS } from "./odcs/keys.ts";
import type { Problem, Problems } from "./problems.ts";
import { isScalar, lenientTextAt } from "./value.ts";

/** The values of a contract's `${NAME}` references. A `Map` will do. */
export interface ContractVariables {
  get(name: string): string | undefined;
}

export const NO_VARIABLES: ContractVariables = new Map();

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** A reference, which a second `$` makes plain text. Any other `${` is plain text too. */
const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]{0,4096}))?\}/g;

/** In a query these stand for the rule's own table and column. */
const QUERY_PLACEHOLDER = /^\$\{(object|table|model|property|column|field|schema)\}$/;

/** What a reference without a value causes. In a part that is `unread` none is resolved. */
type Use = "required" | "optional" | "unread";

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const PROSE_KEYS = wordsOf("description dataGranularityDescription businessName businessImpact label");
const UNREAD_KEYS = wordsOf(`authoritativeDefinitions context synonyms examples price roles invitationUrl
  transformSourceObjects transformLogic transformDescription encryptedName`);

/** `section` is the key under which the holder, or its list, stands. */
function useOf(holder: Mapping, section: string, key: string): Use {
  const isOfAnotherTool =
    section === "customProperties" && lenientTextAt(holder, "property") !== EXTENSION_NAME;
  if (isOfAnotherTool || key.startsWith("x-") || UNREAD_KEYS.has(key)) return "unread";
  // A password needs no value here, and none may reach the store.
  if (section === "servers" && !READ_SERVER_KEYS.includes(key)) return "unread";
  // Another engine has variables of its own, such as Soda's ${NOW}.
  const isForeign =
    key === "implementation" && lenientTextAt(holder, "engine")?.toLowerCase() !== "contractd";
  return isForeign || PROSE_KEYS.has(key) ? "optional" : "required";
}

function unresolved(name: string): string {
  return (
    `The variable ${name} has no value. Set it under "variables" in the configuration or with --var ${name}=VALUE, ` +
    `or write \${${name}:-default}. The environment is not read. For the text itself, write $\${${name}}.`
  );
}

/** Such a problem is fixed by giving the variable a value, with no change to the file. */
export function isUnresolvedVariable({ message }: Problem): boolean {
  return /^The variable \w+ has no value\./.test(message);
}

/**
 * Replaces references in parsed values, which keep their lines. So what a variable holds is never read as YAML,
 * nor searched for more references. Returns `root` itself where nothing was replaced.
 */
export function resolveVariables(root: Mapping, variables: ContractVariables, problems: Problems): Mapping {
  function resolve(value: Value, key: string, isRequired: boolean): Value {
    if (value.kind === "mapping") return resolveFields(value, key, isRequired);
    if (!isScalar(value)) {
      const items = value.items.map((item) => resolve(item, key, isRequired));
      return items.every((item, index) => item === value.items[index]) ? value : { ...value, items };
    }
    if (!value.text.includes("${")) return value;
    const text = value.text.replace(REFERENCE, (match, escape: string, name: string, fallback?: string) => {
      if (escape) return match.slice(1);
      if (key === "query" && QUERY_PLACEHOLDER.test(match)) return match;
      const found = variables.get(name) || fallback;
      if (found === undefined && isRequired) problems.refuse(value, unresolved(name));
      return found ?? match;
    });
    return text === value.text ? value : { ...value, text };
  }

  function resolveFields(holder: Mapping, section: string, isRequired: boolean): Mapping {
    const entries = Object.entries(holder.fields).map(([key, value]): [string, Value] => {
      const use = useOf(holder, section, key);
      return [key, use === "unread" ? value : resolve(value, key, isRequired && use === "required")];
    });
    const isSame = entries.every(([key, value]) => value === holder.fields[key]);
    return isSame ? holder : { ...holder, fields: Object.fromEntries(entries) };
  }

  return resolveFields(root, "", true);
}
