import type { Note } from "../draft.ts";
import type { DbtNode } from "./manifest.ts";

// The keys of a manifest that `import` reads, or that say how dbt builds and documents a table and promise nothing
// of its data. Any other is reported, as a later dbt may have added a promise.

function keys(...lists: string[]): ReadonlySet<string> {
  return new Set(lists.flatMap((list) => list.trim().split(/\s+/)));
}

const TABLE_KEYS = keys(
  `unique_id resource_type package_name name description database schema alias identifier relation_name source_name
  version latest_version deprecation_date group meta source_meta columns constraints contract depends_on
  loaded_at_field loaded_at_query freshness config`,
  // dbt infers `primary_key` from the tests and constraints, which are read.
  `access build_path checksum compiled compiled_code compiled_path compiled_sql created_at defer_relation deferred
  doc_blocks docs external extra_ctes extra_ctes_injected fqn functions language loader metrics original_file_path
  patch_path path primary_key quoting raw_code raw_sql refs root_path source_description sources tags time_spine
  unrendered_config unrendered_config_call_dict unrendered_database unrendered_schema config_call_dict batch`,
);

const COLUMN_KEYS = keys(
  "name description data_type quote constraints",
  "config dimension doc_blocks entity granularity meta tags",
);
const CONSTRAINT_KEYS = keys(
  "type expression columns to to_columns",
  "name warn_unenforced warn_unsupported",
);
const FRESHNESS_KEYS = keys("error_after warn_after filter", "build_after");

const TEST_CONFIG_KEYS = keys(
  "enabled severity where error_if warn_if fail_calc limit",
  "alias database docs group materialized meta schema static_analysis store_failures store_failures_as tags",
);

/** The arguments of each test that a contract has a form for, beside `model` and `column_name`. */
const TEST_ARGUMENTS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    not_null: "",
    unique: "",
    accepted_values: "values quote",
    relationships: "to field",
    unique_combination_of_columns: "combination_of_columns quote_columns",
    accepted_range: "min_value max_value inclusive",
    not_null_proportion: "at_least at_most group_by_columns",
    expression_is_true: "expression condition row_condition",
    not_empty_string: "trim_whitespace",
    not_accepted_values: "values quote",
    relationships_where: "to field from_condition to_condition",
    expect_column_values_to_be_between: "min_value max_value strictly row_condition",
    expect_column_value_lengths_to_be_between: "min_value max_value strictly row_condition",
    expect_column_value_lengths_to_equal: "value row_condition",
    expect_column_values_to_be_null: "row_condition",
    expect_column_values_to_not_be_null: "row_condition",
    expect_column_values_to_be_unique: "row_condition",
    expect_column_values_to_be_in_set: "value_set quote_values row_condition",
    expect_column_values_to_not_be_in_set: "value_set quote_values row_condition",
    expect_compound_columns_to_be_unique: "column_list ignore_row_if row_condition",
    expect_column_pair_values_A_to_be_greater_than_B: "column_A column_B or_equal row_condition",
    expect_column_pair_values_to_be_equal: "column_A column_B row_condition",
    expect_table_row_count_to_be_between: "min_value max_value strictly row_condition",
  }).map(([name, own]) => [name, keys("model column_name", own)]),
);

/** dbt writes null or an empty collection for what isn't set. */
function isSet(value: unknown): boolean {
  return typeof value === "object"
    ? Object.keys(value ?? {}).length > 0
    : value !== undefined && value !== "";
}

function otherKeys(holder: object | undefined, known: ReadonlySet<string>): string[] {
  return Object.entries(holder ?? {}).flatMap(([key, value]) => (known.has(key) || !isSet(value) ? [] : key));
}

export function hasKnownArguments(name: string): boolean {
  return TEST_ARGUMENTS.has(name);
}

/** Any of these may change what the test counts. None for a test that contractd doesn't know at all. */
export function unknownArguments({ test_metadata: generic }: DbtNode): string[] {
  const known = generic && TEST_ARGUMENTS.get(generic.name);
  return known ? otherKeys(generic.kwargs, known) : [];
}

export function unknownConfig({ config }: DbtNode): string[] {
  return otherKeys(config, TEST_CONFIG_KEYS);
}

/** Of a table, its columns, its constraints and its freshness. */
export function noteUnknownKeys(node: DbtNode, note: Note): void {
  const columns = Object.values(node.columns ?? {});
  const constraints = [node, ...columns].flatMap((holder) => holder.constraints ?? []);
  const unknown = new Set([
    ...otherKeys(node, TABLE_KEYS),
    ...otherKeys(node.freshness, FRESHNESS_KEYS).map((key) => `freshness.${key}`),
    ...columns.flatMap((column) => otherKeys(column, COLUMN_KEYS)).map((key) => `columns.${key}`),
    ...constraints.flatMap((one) => otherKeys(one, CONSTRAINT_KEYS)).map((key) => `constraints.${key}`),
  ]);
  if (unknown.size > 0)
    note(`${node.name}: left out ${[...unknown].join(", ")}, which contractd doesn't read.`);
}
