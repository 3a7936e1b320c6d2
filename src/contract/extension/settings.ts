import { EVERY_DAY } from "../../lib/time/calendar.ts";
import type { Consumer, Contract, ContractSettings, Place, SchemaObject, Value } from "../model.ts";
import { placeOfValue, type Problems } from "../problems.ts";
import { elementName, findElement, notDeclared } from "../references.ts";
import { childrenOf, field, isScalar } from "../value.ts";
import type { Extension } from "./read-extension.ts";
import type { ContractExtension } from "./types.ts";
import { readWaivers } from "./waivers.ts";
import { SECONDS_PER_DAY, SECONDS_PER_MINUTE } from "../../lib/time/units.ts";

const NOTIFY_CONSUMERS_AFTER = 30 * SECONDS_PER_MINUTE;
const NOTICE_PERIOD = 30 * SECONDS_PER_DAY;

interface ContractContext {
  readonly major: number;
  readonly objects: readonly SchemaObject[];
  readonly problems: Problems;
}

function consumersOf(
  { settings, at }: Extension<ContractExtension>,
  { major, objects, problems }: ContractContext,
): Consumer[] {
  return (settings.consumers ?? []).map(
    ({ name, contacts = [], uses, version = `^${major}`, identities }, index, all) => {
      if (all.findIndex((other) => other.name === name) < index) {
        problems.warn(at("consumers", index), `The consumer "${name}" is listed twice. Merge the two.`);
      }
      for (const [position, identity] of (identities ?? []).entries()) {
        const first = all.find((other) =>
          other.identities?.some((each) => each.toLowerCase() === identity.toLowerCase()),
        );
        if (first && first.name !== name)
          problems.warn(
            at("consumers", index, "identities", position),
            `"${identity}" is also an identity of ${first.name}, which gets the credit for its reads.`,
          );
      }
      // Results carry declared names, so another spelling would match none of them.
      const declared = uses?.map((use, position) => {
        const element = findElement(objects, use);
        if (element && element.undeclared === undefined) return elementName(element);
        // Which columns a measure reads is unknown, so it counts as a use of its whole object.
        if (element?.object.measures?.some((measure) => measure.name === element.undeclared))
          return element.object.name;
        problems.error(
          at("consumers", index, "uses", position),
          `What ${name} uses is unknown: ${notDeclared(objects, use)}`,
        );
        return use;
      });
      return { name, contacts, uses: declared, version, identities };
    },
  );
}

/** The contract's settings, with their defaults filled in. */
export function settingsOf(
  extension: Extension<ContractExtension> | undefined,
  context: ContractContext,
): ContractSettings {
  const given = extension?.settings ?? {};
  const { calendar, changePolicy, timezone = "UTC" } = given;
  return {
    source: extension?.at(),
    schedule: given.schedule,
    onChange: given.onChange,
    timezone,
    calendar: calendar && {
      days: calendar.days ?? EVERY_DAY,
      holidays: calendar.holidays,
      closed: calendar.closed ?? [],
    },
    warnBefore: given.warnBefore,
    confirmAfter: given.confirmAfter,
    alerts: given.alerts ?? "on",
    maintenance: given.maintenance,
    dependsOn: given.dependsOn ?? [],
    regulations: given.regulations ?? [],
    retentionIs: given.retentionIs ?? "minimum",
    slo: given.slo,
    escalation: (given.escalation ?? []).toSorted((a, b) => a.after - b.after),
    notifyConsumersAfter: given.notifyConsumersAfter ?? NOTIFY_CONSUMERS_AFTER,
    consumers: extension ? consumersOf(extension, context) : [],
    waivers: extension && readWaivers(extension, timezone),
    changePolicy: {
      compatibility: changePolicy?.compatibility ?? "forward",
      notice: changePolicy?.notice ?? NOTICE_PERIOD,
    },
  };
}

function findText(value: Value, text: string): Value | undefined {
  if (isScalar(value)) return value.text === text ? value : undefined;
  return childrenOf(value)
    .map((child) => findText(child, text))
    .find(Boolean);
}

/** The place of one of the contract's settings or, given `text`, of that value within it. */
export function placeOfSetting(
  { settings: { source }, line }: Contract,
  key: keyof ContractExtension,
  text?: string,
): Place {
  const setting = source?.kind === "mapping" ? field(source, key) : undefined;
  if (!setting) return { line };
  return placeOfValue((text === undefined ? undefined : findText(setting, text)) ?? setting);
}
