import { groupBy, isMapping, nonEmpty } from "../../../../lib/collections.ts";
import type { Odcs } from "../../odcs.ts";
import {
  digestOf,
  entryParts,
  isOption,
  itemsOf,
  type ListKind,
  LISTS,
  mappingOf,
  type Part,
  partsOf,
  recordOf,
  textOf,
} from "./parts.ts";

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

const TYPES = words("logicalType physicalType");
/** A person's own text for these is never replaced. */
const WORDING = words("description purpose status name role id tool");
/** What a person may delete without that being drift. A rule is restored. */
const OPTIONAL_LISTS = words("team members support consumers contacts dependsOn properties");
/** The keys that make a column more than documentation. */
const RULE_KEYS = words("required unique primaryKey logicalTypeOptions quality");
/** What a person may add to a rule without changing what it measures. */
const ANNOTATIONS = words(
  "name description tags dimension businessImpact severity schedule scheduler driver",
);

// With no record, as in a file from version 0.1.0, only a part's form tells whether an import wrote it.
const IMPORTED_RULE_KEYS = words("type engine query expression mustBe mustBeLessOrEqualTo");
const IMPORTED_OPTIONS = words("minimum maximum exclusiveMinimum exclusiveMaximum");
const IMPORTED_ID =
  /^(check_[\da-f]{8}$|(dbt_utils|dbt_expectations)_|(source_)?(not_null|unique|accepted_values|relationships)_)/;
const MAYBE_IMPORTED = words(
  "required unique primaryKey quality relationships slaProperties members team support",
);

/** `differs` and `unknown` keep the value too, but say so. */
type Decision = "keep" | "differs" | "unknown" | "replace" | "remove";

/** `remove` leaves the entry as a comment, and `strip` takes only dbt's parts out of it. The last three keep it. */
type Fate = "delete" | "remove" | "strip" | "keep" | "edited" | "unknown";

function hasImportedForm({ id, type, query, implementation }: Odcs): boolean {
  const isCounting =
    type === "sql"
      ? textOf(query ?? "").startsWith("SELECT COUNT(*) FROM ")
      : "expression" in mappingOf(implementation);
  return isCounting && IMPORTED_ID.test(textOf(id ?? ""));
}

/** Decides whose each part of a contract is, dbt's or a person's, and keeps the record for the next update. */
export class Ownership {
  readonly #recorded: ReadonlySet<string> | undefined;
  readonly #uncompiled: readonly string[];
  /** The words in a person's parts, since those may name a column. */
  readonly #mentioned: ReadonlySet<string>;
  /** The digests of parts that dbt states and a person wrote first. They are not recorded. */
  readonly #authors = new Set<string>();
  /** The recorded digests of uncompiled rules, which are recorded again. */
  readonly #carried: string[] = [];

  /** `uncompiled` has the ids of rules that stay as they are, as the manifest lacks their SQL. */
  constructor(current: Odcs, recorded: ReadonlySet<string> | undefined, uncompiled: readonly string[]) {
    this.#recorded = recorded;
    this.#uncompiled = uncompiled;
    const own = partsOf(current).filter(({ digest }) => !this.#has(digest));
    const texts = own.map(({ address, value }) => textOf(value ?? address.at(-1)).toLowerCase());
    this.#mentioned = new Set(texts.flatMap((text) => text.split(/[^\p{L}\d_$]+/u)));
  }

  #has(digest: string): boolean {
    return this.#recorded?.has(digest) ?? false;
  }

  wasImported(address: readonly string[], value: unknown): boolean {
    return this.#has(digestOf(address, value));
  }

  /** The digests to record, once the contract has been compared with `stated`. */
  digestsOf(stated: Odcs): Set<string> {
    const digests = recordOf(partsOf(stated));
    return new Set([...digests.filter((digest) => !this.#authors.has(digest)), ...this.#carried]);
  }

  /** A rule that a person wrote before dbt had it stays when dbt drops it. */
  leaveToAuthor(digest: string): void {
    if (this.#recorded && !this.#has(digest)) this.#authors.add(digest);
  }

  /** Whether a person wrote this bound before dbt had one. */
  isAuthorsOption(address: readonly string[], own: unknown): boolean {
    if (!this.#recorded || !isOption(address)) return false;
    return !this.wasImported(address, undefined) && !this.wasImported(address, own);
  }

  /** For a value that the file has. `hasSiblings` is whether dbt states anything in the same mapping. */
  decide(address: readonly string[], own: unknown, stated: unknown, hasSiblings: boolean): Decision {
    const key = address.at(-1) ?? "";
    if (this.isAuthorsOption(address, own)) {
      for (const value of [undefined, stated]) this.leaveToAuthor(digestOf(address, value));
      return stated === undefined || textOf(own) === textOf(stated) ? "keep" : "differs";
    }
    if (textOf(own) === textOf(stated)) {
      if (own === true || TYPES.has(key) || WORDING.has(key)) this.leaveToAuthor(digestOf(address, own));
      return "keep";
    }
    const isImported = this.#recorded
      ? this.wasImported(address, own)
      : hasSiblings && looksImported(address, own);
    if (isImported) return stated === undefined ? "remove" : "replace";
    if (stated === undefined)
      return !this.#recorded && own === true && MAYBE_IMPORTED.has(key) ? "unknown" : "keep";
    if (WORDING.has(key)) return "keep";
    // With no record, the types are compared by their meaning, and not here.
    if (TYPES.has(key)) return this.#recorded && !this.wasImported(address, stated) ? "replace" : "keep";
    return own === false || this.wasImported(address, stated) ? "differs" : "replace";
  }

  /** What is to be added of a value that the file lacks. */
  toAdd(stated: unknown, address: readonly string[]): unknown {
    const key = address.at(-1) ?? "";
    if (isMapping(stated)) {
      const fields = Object.entries(stated).map(
        ([name, value]) => [name, this.toAdd(value, [...address, name])] as const,
      );
      const kept = nonEmpty(fields.filter(([, value]) => value !== undefined));
      return kept && Object.fromEntries(kept);
    }
    const kind = Array.isArray(stated) ? LISTS.get(key) : undefined;
    if (kind) return nonEmpty(itemsOf(stated).flatMap((entry) => this.#entryToAdd(entry, address, kind)));
    return (WORDING.has(key) || TYPES.has(key)) && this.wasImported(address, stated) ? undefined : stated;
  }

  #entryToAdd(entry: unknown, list: readonly string[], kind: ListKind): unknown[] {
    const [key, address] = [list.at(-1) ?? "", [...list, kind.identity(entry)]];
    if (key === "customProperties") {
      const value = this.toAdd(mappingOf(entry).value, [...address, "value"]);
      return value === undefined ? [] : [{ ...mappingOf(entry), value }];
    }
    const hasRule = entryParts(entry, list, kind).some((part) =>
      part.address.slice(address.length).some((step) => RULE_KEYS.has(step)),
    );
    return OPTIONAL_LISTS.has(key) && !hasRule && this.wasImported(address, undefined) ? [] : [entry];
  }

  /**
   * The indexes of the rules that a person wrote on the same thing as dbt's, and which so share its identity. Of such
   * rules only as many are dbt's as it stated: those with the most of its parts.
   */
  twinsIn(rules: readonly unknown[], list: readonly string[], kind: ListKind): Set<number> {
    const ranked = rules
      .map((rule, index) => {
        const scores = entryParts(rule, list, kind).map(({ digest }) => (this.#has(digest) ? 2 : -1));
        return {
          index,
          identity: kind.identity(rule),
          score: scores.reduce((sum: number, one) => sum + one, 0),
        };
      })
      .filter(({ identity }) => this.wasImported([...list, identity], undefined))
      .sort((a, b) => b.score - a.score);
    const twins = [...groupBy(ranked, ({ identity }) => identity).values()].flatMap((same) =>
      same.filter(({ identity }, rank) => rank > 0 && !this.wasImported([...list, identity], rank + 1)),
    );
    return new Set(twins.map(({ index }) => index));
  }

  /** Higher where more parts of the file's entry are as dbt states or stated them, and lower for each that is not. */
  likeness(own: unknown, stated: unknown, list: readonly string[], kind: ListKind): number {
    const digests = new Set(entryParts(stated, list, kind).map(({ digest }) => digest));
    const scores = entryParts(own, list, kind).map(({ digest }) =>
      digests.has(digest) ? 2 : this.#has(digest) ? 0 : -1,
    );
    const hasSeverity = mappingOf(own).severity === mappingOf(stated).severity;
    return scores.reduce((sum: number, score) => sum + score, hasSeverity ? 2 : 0);
  }

  /** Whether a rule in the file is dbt's, rather than a person's on the same thing. */
  isSameRule(own: unknown, stated: unknown, list: readonly string[], kind: ListKind): boolean {
    if (this.wasImported([...list, kind.identity(own)], undefined)) return true;
    const digests = new Set(entryParts(own, list, kind).map(({ digest }) => digest));
    const [mine, theirs] = [mappingOf(own), mappingOf(stated)];
    const hasSeverity = mine.severity === theirs.severity;
    if (hasSeverity && entryParts(stated, list, kind).every(({ digest }) => digests.has(digest))) return true;
    if (theirs.id !== undefined) return true;
    if (this.#recorded) return false;
    // Version 0.1.0 gave a lone warn_after no severity.
    if (list.at(-1) === "slaProperties") return hasSeverity || mine.severity === undefined;
    return hasSeverity && Object.keys(mine).every((key) => !key.startsWith("must") || key in theirs);
  }

  /** For an entry that dbt doesn't state. `hasOthers` is whether dbt states any in that list. */
  fateOf(entry: unknown, [self, ...parts]: readonly Part[], hasOthers: boolean): Fate {
    if (!self) return "keep";
    const [key = "", identity = ""] = self.address.slice(-2);
    if (key === "quality" && this.#uncompiled.includes(identity)) {
      this.#carried.push(
        ...[self, ...parts].map(({ digest }) => digest).filter((digest) => this.#has(digest)),
      );
      return "keep";
    }
    if (!this.#recorded) {
      if (key === "validValues") return "delete";
      if (key === "quality" && hasImportedForm(mappingOf(entry))) return "remove";
      if (key === "properties") return "strip";
      const isPeople = ["members", "team", "support"].includes(key);
      return MAYBE_IMPORTED.has(key) && (hasOthers || !isPeople) ? "unknown" : "keep";
    }
    if (!this.#has(self.digest)) return "keep";
    const added = parts
      .filter(({ digest }) => !this.#has(digest))
      .map(({ address }) => address[self.address.length] ?? "");
    if (key === "properties" && this.#mentioned.has(identity)) return "strip";
    if (added.length === 0) return "delete";
    if (["schema", "properties", "customProperties"].includes(key)) return "strip";
    return added.every((name) => ANNOTATIONS.has(name)) ? "remove" : "edited";
  }
}

function looksImported(address: readonly string[], value: unknown): boolean {
  const key = address.at(-1) ?? "";
  if (key === "status") return value === "active";
  if (address.at(-2) === "logicalTypeOptions") return IMPORTED_OPTIONS.has(key);
  return address.includes("quality") && IMPORTED_RULE_KEYS.has(key);
}
