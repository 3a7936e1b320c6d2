import { UserError } from "../../../lib/errors.ts";
import { groupBy } from "../../../lib/collections.ts";
import { compareText } from "../../../lib/text/compare.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import type { Engine } from "../../../warehouses/engine.ts";
import { ENGINES } from "../../../warehouses/registry.ts";
import { whyUnreachable } from "../references.ts";
import type { ForeignKeyDraft, Key } from "../draft.ts";
import type { DbtNode, Manifest } from "./manifest.ts";

const TABLE_TYPES = ["model", "seed", "snapshot", "source"];

/** The versions of a model share an id, as the majors of a contract do. */
export function contractIdOf({ source_name: source, name }: DbtNode): string {
  return source === undefined ? name : `${source}.${name}`;
}

export function tableNameOf({ identifier, alias, name }: DbtNode): string {
  return unquoted(identifier ?? alias ?? name);
}

export function unquoted(name: string): string {
  return /^(["`])(.+)\1$/s.exec(name)?.[2] ?? name;
}

/** The target of a foreign key, where the contract of `child` can point at it. */
export function reachableTarget(
  child: DbtNode,
  parent: DbtNode,
  columns: Key,
): ForeignKeyDraft["target"] | undefined {
  const target = { schema: parent.schema ?? "", name: tableNameOf(parent), columns };
  // By its name alone, another version of the child would be taken for the child.
  const isAmbiguous = parent !== child && target.name === child.name;
  const isOut = parent.database !== child.database || whyUnreachable(target, child.schema ?? "", []);
  return isAmbiguous || isOut ? undefined : target;
}

function parentIdsOf(dependent: Pick<DbtNode, "depends_on">): string[] {
  return dependent.depends_on?.nodes ?? [];
}

/** A manifest's tables, with their tests and dependencies. */
export class Project {
  readonly manifest: Manifest;
  /** All that dbt builds or reads as a table or a view. */
  readonly tables: readonly DbtNode[];
  /** Absent where the manifest's adapter is none of the built-in engines. */
  readonly engine: Engine | undefined;
  readonly #nodes: ReadonlyMap<string, DbtNode>;
  readonly #tests: ReadonlyMap<string | undefined, DbtNode[]>;

  constructor(manifest: Manifest) {
    const nodes = [...Object.values(manifest.nodes), ...Object.values(manifest.sources ?? {})];
    this.manifest = manifest;
    this.engine = ENGINES.find(({ dbt }) => dbt.adapter === manifest.metadata.adapter_type);
    this.#nodes = new Map(nodes.map((node) => [node.unique_id, node]));
    this.tables = nodes.filter(
      (node) => TABLE_TYPES.includes(node.resource_type) && node.config?.materialized !== "ephemeral",
    );
    const tests = nodes.filter((node) => node.resource_type === "test");
    this.#tests = groupBy(
      tests.toSorted((a, b) => compareText(a.unique_id, b.unique_id)),
      (test) => test.attached_node ?? this.#testedId(test),
    );
  }

  /** With no name, all but the tables of installed packages. */
  select(names: readonly string[]): DbtNode[] {
    if (names.length === 0) return this.tables.filter((node) => this.#isOwn(node));
    const selected = names.flatMap((name) => {
      const found = this.tables.filter((node) =>
        [contractIdOf(node), `${node.name}.v${node.version}`].includes(name),
      );
      if (found.length > 0) return found;
      const advice = didYouMean(name, this.tables.map(contractIdOf)) || " Write a source as SOURCE.TABLE.";
      throw new UserError(`The manifest has no table named "${name}".${advice}`);
    });
    return [...new Set(selected)];
  }

  testsOf(table: DbtNode): DbtNode[] {
    return this.#tests.get(table.unique_id) ?? [];
  }

  /** The project's own tests that belong to none of its tables. */
  strayTests(): DbtNode[] {
    const own = new Set<string | undefined>(this.select([]).map(({ unique_id: id }) => id));
    const tests = [...this.#tests].flatMap(([id, attached]) => (own.has(id) ? [] : attached));
    return tests.filter((test) => this.#isOwn(test));
  }

  /** The Jinja of the macros that a node calls, directly or not. */
  macroTextsOf(node: DbtNode): string[] {
    const { macros = {} } = this.manifest;
    const ids = new Set(node.depends_on?.macros);
    for (const id of ids) for (const called of macros[id]?.depends_on?.macros ?? []) ids.add(called);
    return [...ids].flatMap((id) => macros[id]?.macro_sql ?? []);
  }

  /** A table's name as dbt writes it in SQL. */
  relationNameOf(table: DbtNode): string {
    const { engine } = this;
    const parts = [table.database, table.schema, tableNameOf(table)].flatMap((part) => part ?? []);
    const quoted = (name: string): string =>
      engine?.dialect.identifier(engine.ddl.storedName?.(name) ?? name) ?? name;
    return table.relation_name ?? parts.map(quoted).join(".");
  }

  /** A table's name in the SQL of another's contract. Where the connection picks the database, that is left out. */
  sqlNameOf(table: DbtNode, from: DbtNode): string {
    if (table === from) return "{schema}.{object}";
    const name = this.relationNameOf(table);
    if (!this.engine || this.engine.ddl.qualifiesWithDatabase || table.database !== from.database)
      return name;
    const parts = name.match(/"(?:[^"]|"")*"|`[^`]*`|[^.]+/g) ?? [];
    return parts.slice(-2).join(".");
  }

  /** The tables that something reads, also through ephemeral models. */
  parentsOf(dependent: Pick<DbtNode, "depends_on">): DbtNode[] {
    const parents = parentIdsOf(dependent).flatMap((id) => {
      const parent = this.#nodes.get(id);
      if (parent?.config?.materialized === "ephemeral") return this.parentsOf(parent);
      return parent && TABLE_TYPES.includes(parent.resource_type) ? [parent] : [];
    });
    return [...new Set(parents)];
  }

  /** The table among `candidates` that `ref('orders')` or `source('shop', 'orders')` stands for. */
  referredBy(call: unknown, candidates: readonly DbtNode[] = this.tables): DbtNode | undefined {
    const [, kind, list = ""] = /\b(ref|source)\s*\((.*?)\)/s.exec(String(call)) ?? [];
    const [positional = "", version] = list.split(/,\s*(?:v|version)\s*=/);
    const names = [...positional.matchAll(/["']([^"']*)["']/g)].map(([, name]) => name);
    const id = kind === "source" ? names.join(".") : names.at(-1);
    const wanted = version?.replace(/["'\s]/g, "");
    const found = candidates.filter(
      (node) => contractIdOf(node) === id && (wanted ?? node.version) === node.version,
    );
    return found.find((node) => node.version === node.latest_version) ?? found[0];
  }

  #isOwn({ package_name: name }: DbtNode): boolean {
    return (this.manifest.metadata.project_name ?? name) === name;
  }

  /** dbt attaches no node to the test of a source, nor to a file of SQL, which goes to the first model that it reads. */
  #testedId(test: DbtNode): string | undefined {
    const parents = this.parentsOf(test);
    const own = parents.filter((parent) => this.#isOwn(parent));
    const named = this.referredBy(test.test_metadata?.kwargs?.model, parents);
    return (named ?? own.find(({ source_name: source }) => !source) ?? own[0] ?? parents[0])?.unique_id;
  }
}
