import { z } from "zod";
import { messageOf, UserError } from "../../../lib/errors.ts";

/** dbt writes null for what isn't set. */
function maybe<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

const text = maybe(z.string());
const flag = maybe(z.boolean());
const texts = maybe(z.array(z.string()));
const values = maybe(z.record(z.string(), z.unknown()));
const version = maybe(z.union([z.string(), z.number()]).transform(String));
const dependsOn = maybe(z.object({ nodes: texts, macros: texts }));
const constraints = maybe(
  z.array(z.looseObject({ type: z.string(), expression: text, columns: texts, to: text, to_columns: texts })),
);
const period = maybe(z.object({ count: maybe(z.number()), period: text }));
const freshness = maybe(z.looseObject({ error_after: period, warn_after: period, filter: text }));

// What is not named is kept, so that `keys.ts` can report it.
const column = z.looseObject({
  name: z.string(),
  description: text,
  data_type: text,
  quote: flag,
  constraints,
});

/** A model, a seed, a snapshot, a source or a test: what `import` reads of any of them. */
const node = z.looseObject({
  unique_id: z.string(),
  resource_type: z.string(),
  package_name: z.string(),
  name: z.string(),
  description: text,
  database: text,
  schema: text,
  alias: text,
  identifier: text,
  relation_name: text,
  source_name: text,
  version,
  latest_version: version,
  deprecation_date: text,
  group: text,
  meta: values,
  source_meta: values,
  columns: maybe(z.record(z.string(), column)),
  constraints,
  contract: maybe(z.object({ enforced: flag })),
  depends_on: dependsOn,
  loaded_at_field: text,
  loaded_at_query: text,
  freshness,
  raw_code: text,
  compiled_code: text,
  /** Before dbt 1.3. */
  compiled_sql: text,
  attached_node: text,
  column_name: text,
  test_metadata: maybe(z.object({ name: z.string(), namespace: text, kwargs: values })),
  config: maybe(
    z.looseObject({
      enabled: flag,
      limit: maybe(z.number()),
      materialized: text,
      meta: values,
      group: text,
      severity: text,
      where: text,
      error_if: text,
      warn_if: text,
      fail_calc: text,
    }),
  ),
});

const owned = z.object({
  name: z.string(),
  owner: values,
  depends_on: dependsOn,
  config: maybe(z.object({ meta: values })),
});

const manifest = z.object({
  metadata: z.object({
    dbt_schema_version: z.string().includes("/manifest/", "This is another of dbt's files"),
    adapter_type: text,
    project_name: text,
  }),
  nodes: z.record(z.string(), node),
  sources: maybe(z.record(z.string(), node)),
  macros: maybe(z.record(z.string(), z.object({ macro_sql: text, depends_on: dependsOn }))),
  exposures: maybe(z.record(z.string(), owned)),
  groups: maybe(z.record(z.string(), owned)),
});

export type Manifest = z.output<typeof manifest>;
export type DbtNode = z.output<typeof node>;
/** A group or an exposure. */
export type Owned = z.output<typeof owned>;
export type DbtColumn = z.output<typeof column>;

export const JINJA = /\{[{%]/;

export function parseManifest(json: string, file: string): Manifest {
  const refuse = (fault: string): never => {
    throw new UserError(
      `${file} is not a dbt manifest (${fault}). Run dbt parse, and name its target/manifest.json.`,
    );
  };
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    refuse(messageOf(error));
  }
  const { data, error } = manifest.safeParse(value);
  const [issue] = error?.issues ?? [];
  return data ?? refuse(`${issue?.path.join(".") || "the file"}: ${issue?.message}`);
}
