import type { Mapping, Value } from "../../../contract/model.ts";
import { ClauseError, readOr } from "../../../contract/problems.ts";
import { field, lenientTextAt, mappingValue, oneOrMany, relocated } from "../../../contract/value.ts";
import { readYaml } from "../../../contract/yaml/read-yaml.ts";
import { groupBy } from "../../../lib/collections.ts";
import { formatNumber, truncate } from "../../../lib/text/format.ts";

/** One entry of a list of checks, with what its document says about it. */
export interface SodaEntry {
  /** As written. For a section that can't be run, the whole section. */
  readonly value: Value;
  /** Absent where no `checks for` names one. */
  readonly dataset?: string;
  /** The `where` of the dataset filter that its section names. */
  readonly filter?: string;
  /** The dataset's `configurations for` sections. */
  readonly configurations?: readonly Value[];
  /** Why it can't be run, whatever it says. */
  readonly refusal?: string;
}

const MAX_ENTRIES = 1000;

const SECTION = /^(checks for|configurations for|filter) +("[^"]+"|`[^`]+`|\S+)(?: +(\S+))?$/;
const ANY_HEADER =
  /^(checks|variables|automated monitoring|\$ref)$|^(checks for|configurations for|filter|for each|profile|discover|sample) /;

export function unquoted(name: string): string {
  return /^(".+"|`.+`|\[.+\])$/.test(name) ? name.slice(1, -1) : name;
}

/** SodaCL may stand as YAML, or as a text of YAML. */
function expanded(value: Value): Value {
  if (value.kind !== "text") return value;
  const lineOf = (line: number): number => value.line + (value.isBlock ? line : 0);
  return readOr(
    () => relocated(readYaml(value.text), ({ line }) => ({ line: lineOf(line) })),
    ({ line, message }) => {
      throw new ClauseError({ line: lineOf(line) }, message);
    },
  );
}

function sectionEntries(document: Mapping): SodaEntry[] {
  const sections = Object.entries(document.fields).map(([header, content]) => {
    const [, kind, dataset = "", filterName] = SECTION.exec(header.trim()) ?? [];
    return { header, content, kind, dataset: unquoted(dataset), filterName };
  });
  const byDataset = groupBy(sections, ({ kind, dataset }) => `${kind} ${dataset.toLowerCase()}`);
  return sections.flatMap(({ header, content, kind, dataset, filterName }): SodaEntry[] => {
    const refused = (refusal: string): SodaEntry[] => [
      { value: mappingValue({ [header]: content }, content.line), refusal },
    ];
    if (kind === "filter" || kind === "configurations for" || header === "variables") return [];
    if (header === "$ref")
      return refused("What $ref points at is not read. Copy the checks into this contract.");
    if (!kind && header !== "checks")
      return refused(`The section "${truncate(header, 60)}" is not supported.`);

    const sectionsOf = (wanted: string): typeof sections =>
      byDataset.get(`${wanted} ${dataset.toLowerCase()}`) ?? [];
    const definition = sectionsOf("filter").find((each) => each.filterName === filterName)?.content;
    const filter =
      filterName && definition?.kind === "mapping" ? lenientTextAt(definition, "where") : undefined;
    const shared = {
      dataset: dataset || undefined,
      filter,
      configurations: sectionsOf("configurations for").map((each) => each.content),
      refusal:
        filterName && !filter ? `There is no "filter ${dataset} ${filterName}" with a "where".` : undefined,
    };
    return readOr(
      () => oneOrMany(expanded(content)).map((value) => ({ ...shared, value })),
      ({ message }) => refused(message),
    );
  });
}

/** The checks of a whole SodaCL document, of a bare list, or one check alone. Throws where none can be told apart. */
export function sodaEntries(written: Value): SodaEntry[] {
  const root = expanded(written);
  const isDocument =
    root.kind === "mapping" &&
    !field(root, "type") &&
    Object.keys(root.fields).some((key) => ANY_HEADER.test(key));
  const entries = isDocument ? sectionEntries(root) : oneOrMany(root).map((value) => ({ value }));
  if (entries.length === 0) throw new ClauseError(written, "It has no check.");
  if (entries.length > MAX_ENTRIES)
    throw new ClauseError(
      written,
      `It has more than ${formatNumber(MAX_ENTRIES)} checks. Split it into several rules.`,
    );
  return entries;
}
