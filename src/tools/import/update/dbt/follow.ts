import { isMapping } from "../../../../lib/collections.ts";
import { truncate } from "../../../../lib/text/format.ts";
import type { Note } from "../../draft.ts";
import type { Odcs } from "../../odcs.ts";
import type { Edit, YamlPath } from "../edits.ts";
import type { Ownership } from "./ownership.ts";
import {
  digestOf,
  entryParts,
  itemsOf,
  type ListKind,
  LISTS,
  mappingOf,
  RULE_LISTS,
  textOf,
} from "./parts.ts";

/** A mapping in the file. */
interface Place {
  readonly path: YamlPath;
  readonly address: readonly string[];
  /** Its name in messages. */
  readonly name: string;
}

/** The edits of a mapping or a list, and whether they leave nothing of it. */
interface Outcome {
  readonly edits: readonly Edit[];
  readonly isEmptied?: boolean;
}

const UNCHANGED: Outcome = { edits: [] };
/** What stays of a table or a column that dbt no longer has, where a person added to it. */
const DECLARATION = ["id", "physicalName", "description", "logicalType", "physicalType"];

function shown(value: unknown): string {
  return truncate(textOf(value).replace(/\s+/g, " "), 80);
}

/** Long texts, such as two versions of a query, are shown from the word at which they first differ. */
function shownApart(own: unknown, stated: unknown): [string, string] {
  const [mine = [], theirs = []] = [own, stated].map((value) => textOf(value).split(/\s+/));
  const isCut = shown(own) === shown(stated);
  const from = isCut ? mine.findIndex((word, at) => word !== theirs[at] || at === mine.length - 1) : 0;
  const rest = (words: readonly string[]): string =>
    shown([...(from > 0 ? ["…"] : []), ...words.slice(from)].join(" "));
  return [rest(mine), rest(theirs)];
}

function entryName(key: string, identity: string): string {
  return key === "quality" ? `the rule ${identity}` : `${shown(identity)} (${key})`;
}

/** A three-way merge of a contract, what dbt states, and what it stated at the last import. */
export class Follower {
  readonly #ownership: Ownership;
  readonly #note: Note;

  constructor(ownership: Ownership, note: Note) {
    this.#ownership = ownership;
    this.#note = note;
  }

  edits(current: Odcs, stated: Odcs, name: string): readonly Edit[] {
    return this.#mapping(current, stated, { path: [], address: [], name }).edits;
  }

  #mapping(current: Odcs, stated: Odcs, place: Place, identityKeys: readonly string[] = []): Outcome {
    const keys = [...new Set([...Object.keys(current), ...Object.keys(stated)])];
    const outcomes = keys
      .filter((key) => !identityKeys.includes(key))
      .map((key) => ({ key, ...this.#key(key, current[key] ?? undefined, stated, place) }))
      .filter(({ key, edits }) => key in current || edits.length > 0);
    return {
      edits: outcomes.flatMap(({ key, edits, isEmptied }): readonly Edit[] =>
        isEmptied ? edits.map(({ summary }) => ({ kind: "unset", path: place.path, key, summary })) : edits,
      ),
      isEmptied: outcomes.length > 0 && outcomes.every(({ isEmptied }) => isEmptied),
    };
  }

  #key(key: string, own: unknown, holder: Odcs, place: Place): Outcome {
    const stated = holder[key];
    const address = [...place.address, key];
    const kind = LISTS.get(key);
    const values = [own, stated].filter((value) => value !== undefined);
    if (kind && values.every((value) => Array.isArray(value)))
      return this.#list(key, kind, itemsOf(own), itemsOf(stated), place);
    if (own === undefined) return this.#add(key, stated, place);
    if (values.every(isMapping))
      return this.#mapping(mappingOf(own), mappingOf(stated), {
        ...place,
        path: [...place.path, key],
        address,
      });
    return values.some(isMapping) ? UNCHANGED : this.#value(key, own, holder, place);
  }

  #add(key: string, stated: unknown, { path, address, name }: Place): Outcome {
    const value = this.#ownership.toAdd(stated, [...address, key]);
    if (value === undefined) return UNCHANGED;
    const summary =
      key === "description" ? `${name}: add the description` : `${name}: set ${key} to ${shown(value)}`;
    return { edits: [{ kind: "set", path, key, value, summary }] };
  }

  #value(key: string, own: unknown, holder: Odcs, { path, address: parent, name }: Place): Outcome {
    const [stated, address] = [holder[key], [...parent, key]];
    const decision = this.#ownership.decide(address, own, stated, Object.keys(holder).length > 0);
    if (decision === "remove")
      return { edits: [{ kind: "unset", path, key, summary: `${name}: remove ${key}` }], isEmptied: true };
    if (decision === "unknown") this.#noteUnknown(name, key);
    if (decision !== "differs" && decision !== "replace") return UNCHANGED;
    const [mine, theirs] = shownApart(own, stated);
    if (decision === "differs") {
      this.#note(`${name}: kept ${key} ${mine}, where dbt has ${theirs}.`);
      return UNCHANGED;
    }
    const summary = `${name}: change ${key} from ${mine} to ${theirs}`;
    return { edits: [{ kind: "set", path, key, value: stated, summary }] };
  }

  #noteUnknown(name: string, what: string): void {
    this.#note(`${name}: kept ${what}, which dbt doesn't have. Delete it if it came from dbt.`);
  }

  /** For each entry of the file's list, the one that dbt states in its place. Of several, the most alike are paired. */
  #pair(
    own: readonly unknown[],
    stated: readonly unknown[],
    list: readonly string[],
    kind: ListKind,
    twins: ReadonlySet<number>,
  ): Map<number, unknown> {
    const identities = own.map((entry) => kind.identity(entry));
    const isRule = RULE_LISTS.includes(list.at(-1) ?? "");
    const candidates = stated.flatMap((entry) => {
      const identity = kind.identity(entry);
      return own.flatMap((other, index) => {
        if (identities[index] !== identity || twins.has(index)) return [];
        const likeness = this.#ownership.likeness(other, entry, list, kind);
        return isRule && !this.#ownership.isSameRule(other, entry, list, kind)
          ? []
          : { entry, index, likeness };
      });
    });
    const [pairs, paired] = [new Map<number, unknown>(), new Set<unknown>()];
    for (const { entry, index } of candidates.sort((a, b) => b.likeness - a.likeness)) {
      if (pairs.has(index) || paired.has(entry)) continue;
      pairs.set(index, entry);
      paired.add(entry);
    }
    return pairs;
  }

  #list(
    key: string,
    kind: ListKind,
    own: readonly unknown[],
    stated: readonly unknown[],
    place: Place,
  ): Outcome {
    const list = [...place.address, key];
    const twins = RULE_LISTS.includes(key) ? this.#ownership.twinsIn(own, list, kind) : new Set<number>();
    const pairs = this.#pair(own, stated, list, kind, twins);
    const outcomes = own.map((entry, index) => {
      if (twins.has(index)) return UNCHANGED;
      const other = pairs.get(index);
      if (other === undefined) return this.#unstated(key, kind, entry, index, place, stated.length > 0);
      if (RULE_LISTS.includes(key)) this.#ownership.leaveToAuthor(digestOf([...list, kind.identity(entry)]));
      return this.#entry(key, kind, entry, other, index, place);
    });
    const paired = new Set(pairs.values());
    const added = itemsOf(
      this.#ownership.toAdd(
        stated.filter((entry) => !paired.has(entry)),
        list,
      ),
    ).map((value): Edit => {
      const identity = kind.identity(value);
      const summary =
        key === "properties"
          ? `${place.name}.${identity}: add`
          : `${place.name}: add ${key === "customProperties" ? shown(mappingOf(value).value) : entryName(key, identity)}`;
      return { kind: "append", path: place.path, key, value, summary };
    });
    const isEmptied = own.length > 0 && added.length === 0 && outcomes.every((outcome) => outcome.isEmptied);
    return { edits: [...outcomes.flatMap(({ edits }) => edits), ...added], isEmptied };
  }

  #entry(key: string, kind: ListKind, own: unknown, stated: unknown, index: number, place: Place): Outcome {
    const identity = kind.identity(own);
    const names: Record<string, string> = {
      schema: textOf(mappingOf(own).name),
      properties: `${place.name}.${textOf(mappingOf(own).name)}`,
      customProperties: place.name,
    };
    const name = names[key] ?? `${place.name}, ${entryName(key, identity)}`;
    const inner = { path: [...place.path, key, index], address: [...place.address, key, identity], name };
    const [mine, theirs] = [mappingOf(own), mappingOf(stated)];
    const kept = key === "quality" ? this.#keepOperator(mine, theirs, inner) : [];
    const { edits, isEmptied } = this.#mapping(mine, theirs, inner, [...kind.keys, ...kept]);
    // A name is enough for a column, but a custom property needs a value.
    if (!isEmptied || key !== "customProperties") return { edits };
    return {
      edits: edits.map(({ summary }) => ({ kind: "delete", path: place.path, key, index, summary })),
      isEmptied,
    };
  }

  /** A rule has one operator. Where a person wrote another in place of dbt's, this gives dbt's, which is not to be added. */
  #keepOperator(own: Odcs, stated: Odcs, { address, name }: Place): string[] {
    const [mine, theirs] = [own, stated].map((rule) =>
      Object.keys(rule).find((key) => key.startsWith("must")),
    );
    if (!mine || !theirs || theirs in own) return [];
    if (this.#ownership.decide([...address, mine], own[mine], undefined, true) === "remove") return [];
    this.#note(
      `${name}: kept ${mine} ${shown(own[mine])}, where dbt has ${theirs} ${shown(stated[theirs])}.`,
    );
    return [theirs];
  }

  /** An entry of the file that dbt doesn't state. */
  #unstated(
    key: string,
    kind: ListKind,
    own: unknown,
    index: number,
    place: Place,
    hasOthers: boolean,
  ): Outcome {
    const list = [...place.address, key];
    const identity = kind.identity(own);
    const what = key === "properties" ? `the column ${identity}` : entryName(key, identity);
    const fate = this.#ownership.fateOf(own, entryParts(own, list, kind), hasOthers);
    if (fate === "delete" || fate === "remove") {
      const summary = `${place.name}: remove ${what}`;
      return { edits: [{ kind: fate, path: place.path, key, index, summary }], isEmptied: fate === "delete" };
    }
    if (fate === "unknown") this.#noteUnknown(place.name, what);
    if (fate === "edited")
      this.#note(`${place.name}: kept ${what}, which dbt no longer has, since it was edited.`);
    if (fate !== "strip") return UNCHANGED;
    const declared = Object.entries(mappingOf(own)).filter(([name]) => DECLARATION.includes(name));
    return this.#entry(key, kind, own, Object.fromEntries(declared), index, place);
  }
}
