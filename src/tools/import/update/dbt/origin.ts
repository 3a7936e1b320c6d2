import type { ModelDraft } from "../../dbt/draft-model.ts";
import type { ContractDraft } from "../../draft.ts";
import type { Odcs } from "../../odcs.ts";
import type { Edit } from "../edits.ts";
import { digestOf, followedOf, itemsOf, mappingOf, type Part, partsOf, recordOf } from "./parts.ts";

const PROPERTY = "dbtImport";

/** What a contract records of its last import, so that an update can tell dbt's parts from a person's. */
export interface Origin {
  /** The `unique_id`s of its tables. */
  readonly nodes: readonly string[];
  /** Of each part that dbt stated. */
  readonly digests: ReadonlySet<string>;
}

function valueOf({ nodes, digests }: Origin): Odcs {
  return { nodes, digests: [...digests].sort().join(" ") };
}

function indexIn(odcs: Odcs): number {
  return itemsOf(odcs.customProperties).findIndex((entry) => mappingOf(entry).property === PROPERTY);
}

export function originOf(odcs: Odcs): Origin | undefined {
  const { nodes, digests } = mappingOf(mappingOf(itemsOf(odcs.customProperties)[indexIn(odcs)]).value);
  if (typeof digests !== "string") return undefined;
  return { nodes: itemsOf(nodes).map(String), digests: new Set(digests.split(/\s+/)) };
}

/** `draft` with a record of the parts that are the model's. */
export function withOrigin(draft: ContractDraft, model: ModelDraft): ContractDraft {
  const digests = new Set(recordOf(partsOf(followedOf(model.draft))));
  return {
    ...draft,
    customProperties: [{ property: PROPERTY, value: valueOf({ nodes: [model.node.unique_id], digests }) }],
  };
}

/** A record that also fits `parts`, where a person has since renamed objects. `oldNames` is by the new ones, in lower case. */
export function withRenames(
  digests: ReadonlySet<string>,
  parts: readonly Part[],
  oldNames: ReadonlyMap<string, string>,
): ReadonlySet<string> {
  const oldIdentity = (list: string, identity: string): string => {
    for (const [name, old] of oldNames) {
      if (list === "schema" && identity === name) return old;
      if (list === "slaProperties" && identity.includes(` ${name}.`))
        return identity.replace(` ${name}.`, ` ${old}.`);
    }
    return identity;
  };
  const oldParts = parts.map(({ address: [list = "", identity, ...rest], value }): Part => {
    const address = identity === undefined ? [list] : [list, oldIdentity(list, identity), ...rest];
    return { address, value, digest: digestOf(address, value) };
  });
  const old = recordOf(oldParts);
  return new Set([...digests, ...recordOf(parts).filter((_, index) => digests.has(old[index] ?? ""))]);
}

/** The edits that make a file record `origin`. */
export function originEdits(odcs: Odcs, origin: Origin): Edit[] {
  const [index, value, summary] = [indexIn(odcs), valueOf(origin), "record what dbt states"];
  if (index < 0)
    return [
      { kind: "append", path: [], key: "customProperties", value: { property: PROPERTY, value }, summary },
    ];
  const recorded = originOf(odcs);
  if (recorded && JSON.stringify(valueOf(recorded)) === JSON.stringify(value)) return [];
  if (!recorded) return [{ kind: "set", path: ["customProperties", index], key: "value", value, summary }];
  return Object.entries(value).map(([key, one]) => ({
    kind: "set",
    path: ["customProperties", index, "value"],
    key,
    value: one,
    summary,
  }));
}
