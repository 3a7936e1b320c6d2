import type { Contract, Mapping } from "../../contract/model.ts";
import { OPERATOR_KEYS } from "../../contract/odcs/keys.ts";
import { ClauseError } from "../../contract/problems.ts";
import { field, mappingValue, lenientTextAt, wrongValue } from "../../contract/value.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { RULE_TYPES } from "../rules/registry.ts";
import {
  type ClauseLocation,
  digest,
  type Draft,
  draft,
  draftsOr,
  commonFieldsOf,
  scheduleOf,
  skipped,
} from "./draft.ts";
import { type ImplementationParser, refuseOtherKeys, requiredObject } from "./parser.ts";
import { refuseMisplacedBy, withSegments } from "./segments.ts";
import { sodaDrafts, sodaOf } from "./soda/drafts.ts";
import { contentOf } from "./values.ts";

type Implemented = ImplementationParser & { readonly name: string };

const IMPLEMENTED: readonly Implemented[] = RULE_TYPES.flatMap(
  ({ kind, bySegment, parsers: { implementation } }) =>
    implementation
      ? { ...implementation, name: kind, options: [...implementation.options, ...(bySegment ? ["by"] : [])] }
      : [],
);
const NAMES = IMPLEMENTED.map(({ name }) => name);

/** The check of a rule of `type: custom`. */
export function customDrafts(location: ClauseLocation, rule: Mapping, contract: Contract): Draft[] {
  const engine = lenientTextAt(rule, "engine");
  if (engine?.toLowerCase() === "contractd") return implementationDrafts(location, rule);
  const soda = sodaOf(rule);
  if (soda) return sodaDrafts(contract, location, rule, soda);
  const fields = commonFieldsOf(rule, "custom");
  const implementation = field(rule, "implementation");
  const content = JSON.stringify([engine, implementation ? contentOf(implementation) : fields.description]);
  return draft(location, { ...fields, qualifiers: [digest(content)] }, () =>
    skipped(
      `It is written for ${engine ?? "another engine"}. Rewrite it as a metric or as SQL to have it checked.`,
    ),
  );
}

function implementationOf(rule: Mapping): Mapping {
  const given = field(rule, "implementation") ?? mappingValue({}, rule.line);
  if (given.kind === "mapping") return given;
  throw wrongValue(
    given,
    "implementation",
    "a mapping",
    " Write it as { anomaly: rowCount }, without quotes.",
  );
}

function unknownRule(settings: Mapping): ClauseError {
  const suggestion = Object.keys(settings.fields)
    .map((key) => didYouMean(key, NAMES))
    .find(Boolean);
  const advice = suggestion ?? ` Give it one of ${NAMES.join(", ")}.`;
  return new ClauseError(settings, `The implementation names no rule of contractd.${advice}`);
}

function refuseOperators(rule: Mapping, { name, options }: Implemented): void {
  const operator = OPERATOR_KEYS.find((key) => field(rule, key));
  if (!operator) return;
  const remedy = options.includes(operator) ? `Move "${operator}" there.` : `Remove "${operator}".`;
  throw new ClauseError(rule, `${name} takes its limits from its implementation. ${remedy}`);
}

/** What distinguishes it from the other rules of its kind on the same property. */
function qualifiersOf(settings: Mapping, { name, qualifier }: Implemented): string[] {
  const other = field(settings, "with");
  const server = other?.kind === "mapping" ? lenientTextAt(other, "server") : undefined;
  const text = lenientTextAt(settings, name);
  return [text !== undefined && qualifier ? qualifier(text) : text, server].filter(
    (word) => word !== undefined,
  );
}

/** The check of a rule for `engine: contractd`. */
function implementationDrafts(location: ClauseLocation, rule: Mapping): Draft[] {
  return draftsOr(location, commonFieldsOf(rule, "custom"), () => {
    const settings = implementationOf(rule);
    const parser = IMPLEMENTED.find(({ name }) => Object.hasOwn(settings.fields, name));
    const value = parser && settings.fields[parser.name];
    if (!parser || !value) throw unknownRule(settings);
    const stated = commonFieldsOf(rule, parser.name);
    const severity = field(rule, "severity") ? stated.severity : parser.severity;
    const named = { ...stated, severity, qualifiers: qualifiersOf(settings, parser) };
    return draftsOr(location, named, () => {
      const { property } = location;
      const object = requiredObject(location, rule);
      refuseOtherKeys(settings, [parser.name, ...parser.options], `this ${parser.name} rule`);
      refuseOperators(rule, parser);
      refuseMisplacedBy(rule, "implementation");
      const fields = withSegments(named, object, settings);
      return draft(location, { ...fields, schedule: scheduleOf(rule) }, () =>
        parser.parse({ object, property, rule, value, settings }),
      );
    });
  });
}
