import { parseContact, parseSupportEntry } from "../../channels/contact.ts";
import type { Recipient } from "../../channels/notification.ts";
import { unknownEndpoint } from "../../channels/recipients.ts";
import type { ChannelSettings } from "../../channels/registry.ts";
import type { Lineage } from "../../contract/lineage.ts";
import type { Contract, OnChange } from "../../contract/model.ts";
import { placeOfSetting } from "../../contract/extension/settings.ts";
import type { Problem } from "../../contract/problems.ts";
import { field } from "../../contract/value.ts";
import { formatDuration, listOf } from "../../lib/text/format.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { coveredShare } from "../../lib/time/cron.ts";
import { overriddenTypes } from "../../warehouses/overrides.ts";
import { ENGINES } from "../../warehouses/registry.ts";

/** What the installation has. Each part is left out where lint can't see all of it. */
export interface Installation {
  readonly contractIds?: readonly string[];
  readonly lineage?: Lineage;
  /** The ids of the contracts that are monitored and have no `escalation`. */
  readonly unescalated?: ReadonlySet<string>;
  readonly channels?: ChannelSettings;
  /** The default for a contract that has no such setting. */
  readonly onChange?: OnChange;
}

type Warning = Omit<Problem, "level">;

function upstreamWarnings(contract: Contract, { contractIds }: Installation): Warning[] {
  return contract.settings.dependsOn.flatMap((upstream) => {
    const place = placeOfSetting(contract, "dependsOn", upstream);
    if (upstream === contract.id)
      return { ...place, message: "dependsOn lists the contract itself. Remove that entry." };
    if (!contractIds || contractIds.includes(upstream)) return [];
    const advice = didYouMean(upstream, contractIds) || " Correct or remove it.";
    return { ...place, message: `dependsOn lists "${upstream}", which is no contract's id.${advice}` };
  });
}

function lineageWarnings(contract: Contract, { lineage, unescalated }: Installation): Warning[] {
  const { id, settings } = contract;
  return settings.dependsOn.flatMap((upstream) => {
    if (!lineage || upstream === id) return [];
    const place = placeOfSetting(contract, "dependsOn", upstream);
    const sources = [upstream, ...lineage.upstreamOf(upstream)];
    if (sources.includes(id)) {
      const message = `dependsOn forms a cycle, since "${upstream}" is built on this contract. Whichever is first found failing counts as the cause.`;
      return { ...place, message };
    }
    const quiet = settings.escalation.length > 0 ? sources.filter((each) => unescalated?.has(each)) : [];
    if (quiet.length === 0) return [];
    const message = `A failure here that is caused by ${listOf(quiet, 3)} escalates to this contract's contacts, who may be unable to repair it. Add an escalation there.`;
    return { ...place, message };
  });
}

function contactWarnings(contract: Contract, { channels }: Installation): Warning[] {
  const problemOf = (recipient: Recipient | undefined): string | undefined => {
    const unknown = recipient && channels && unknownEndpoint(recipient, channels);
    if (!unknown) return undefined;
    const advice = unknown.suggestion || ` Add it under ${unknown.section} in the configuration.`;
    return `The ${recipient.channel} "${recipient.address}" is not configured.${advice}`;
  };
  const warningsIn = (key: "escalation" | "consumers", contacts: readonly string[]): Warning[] =>
    contacts.flatMap((contact) => {
      const message = problemOf(parseContact(contact));
      return message === undefined ? [] : { ...placeOfSetting(contract, key, contact), message };
    });
  const { escalation, consumers } = contract.settings;
  return [
    ...contract.support.flatMap((entry) => {
      const message = problemOf(parseSupportEntry(entry));
      return message === undefined
        ? []
        : { line: field(contract.clauses, "support")?.line ?? contract.line, message };
    }),
    ...escalation.flatMap(({ to }) => warningsIn("escalation", to)),
    ...consumers.flatMap(({ contacts }) => warningsIn("consumers", contacts)),
  ];
}

/** An objective of 0.999 percent is met by a table that fails nearly all the time. */
function fractionWarnings(contract: Contract): Warning[] {
  const sla = contract.serviceLevels.find(({ name }) => name === "availability");
  const percentages = [
    ["slo", contract.settings.slo, placeOfSetting(contract, "slo")],
    ["availability", contract.objectives.availability, { line: sla?.clauses.line ?? contract.line }],
  ] as const;
  return percentages.flatMap(([name, percent, place]) => {
    if (!percent || percent > 1) return [];
    const meant = Number((percent * 100).toPrecision(12));
    return { ...place, message: `The ${name} is in percent, so this is ${percent}%. Did you mean ${meant}?` };
  });
}

/** The time to notify counts from the first failure, and so includes the wait. */
function confirmationWarnings(contract: Contract): Warning[] {
  const { confirmAfter } = contract.settings;
  const { timeToNotify } = contract.objectives;
  if (!confirmAfter || timeToNotify === undefined || confirmAfter < timeToNotify) return [];
  const message = `With this confirmAfter every alert misses the timeToNotify of ${formatDuration(timeToNotify)}. Shorten it.`;
  return [{ ...placeOfSetting(contract, "confirmAfter"), message }];
}

function maintenanceWarnings(contract: Contract): Warning[] {
  const { maintenance = [], calendar } = contract.settings;
  const share = maintenance.reduce(
    (sum, { schedule, duration }) => sum + coveredShare(schedule, duration),
    0,
  );
  const messages = [
    share >= 0.5 &&
      `The maintenance windows hold back alerts for about ${Math.min(100, Math.round(100 * share))}% of the time. Check their schedules and durations.`,
    !calendar &&
      maintenance.some(({ openDaysOnly }) => openDaysOnly) &&
      "openDaysOnly has no effect, because the contract has no calendar. Add one, or remove it.",
  ];
  return messages.flatMap((message) =>
    message ? { ...placeOfSetting(contract, "maintenance"), message } : [],
  );
}

/** An override for another warehouse is fine, but a misspelt one would have another table checked. */
function overrideWarnings({ objects, servers }: Contract): Warning[] {
  const known = [
    ...ENGINES.flatMap(({ serverTypes }) => serverTypes),
    ...servers.flatMap(({ type }) => type ?? []),
  ];
  return objects.flatMap((object) =>
    overriddenTypes(object).flatMap((type) => {
      const advice = known.includes(type) ? "" : didYouMean(type, known);
      if (!advice) return [];
      return {
        line: object.line,
        message: `The config in ${object.name} is for servers of type "${type}", and is ignored.${advice}`,
      };
    }),
  );
}

/** Settings of the contract that name something missing, or are probably mistakes. */
export function settingProblems(contract: Contract, installation: Installation): Problem[] {
  return [
    upstreamWarnings,
    lineageWarnings,
    contactWarnings,
    fractionWarnings,
    confirmationWarnings,
    maintenanceWarnings,
    overrideWarnings,
  ]
    .flatMap((find) => find(contract, installation))
    .map((warning) => ({ level: "warning", ...warning }));
}
