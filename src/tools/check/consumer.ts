import type { ContractHeader } from "../../checks/outline.ts";
import { isMonitored } from "../../contract/status.ts";
import { elementOf, usesElement } from "../../checks/affected-consumers.ts";
import { UserError } from "../../lib/errors.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { formatInstant, listOf } from "../../lib/text/format.ts";
import { dependenciesOf, type Dependency, type ContractVersion } from "../../contract/dependencies.ts";
import type { CheckRun } from "./report.ts";
import type { CheckJob, JobSelection } from "./select.ts";

interface PublishedVersion<C extends ContractHeader = ContractHeader> extends ContractVersion {
  readonly contract: C;
}

function versionOf<C extends ContractHeader>(contract: C): PublishedVersion<C> {
  const { id, version, endOfLife, settings } = contract;
  return {
    id,
    version,
    endOfLife,
    consumers: settings.consumers,
    isMonitored: isMonitored(contract),
    contract,
  };
}

function missingVersionRun(
  { consumer, listedIn: { contract } }: Dependency<PublishedVersion>,
  versions: readonly PublishedVersion[],
): CheckRun {
  const { id, version, file, servers } = contract;
  const others = versions
    .filter((published) => published.id === id)
    .map(
      (published) =>
        `${published.version} (${published.contract.status}${published.endOfLife ? `, until ${formatInstant(published.endOfLife)}` : ""})`,
    );
  const message = `${consumer.name} asks for version ${consumer.version}, which is not offered. There is ${listOf(others)}`;
  const result = {
    check: "version",
    object: null,
    property: null,
    metric: "version",
    severity: "error",
  } as const;
  const results = [{ ...result, status: "fail", value: null, expected: consumer.version, message } as const];
  return { contract: id, version, server: servers[0]?.name ?? "default", file, queries: 0, results };
}

interface Needs<C> {
  /** For each version that serves the consumer, whether it uses an element. */
  readonly served: ReadonlyMap<C, (element: string | null) => boolean>;
  /** A failed run for each version that it asks for and that is not offered. */
  readonly withdrawn: CheckRun[];
}

export function needsOf<C extends ContractHeader>(
  name: string,
  contracts: readonly C[],
  now: Date,
): Needs<C> {
  const versions = contracts.map(versionOf);
  const dependencies = dependenciesOf(name, versions, now);
  const served = new Map<C, (element: string | null) => boolean>();
  for (const published of versions) {
    const met = dependencies.filter(({ offered }) => offered.includes(published));
    if (met.length > 0)
      served.set(published.contract, (element) => met.some(({ consumer }) => usesElement(consumer, element)));
  }
  const unmet = dependencies.filter(({ offered }) => offered.length === 0);
  return { served, withdrawn: unmet.map((each) => missingVersionRun(each, versions)) };
}

export function unknownConsumer(name: string, known: readonly string[]): string {
  return `No contract lists the consumer "${name}".${didYouMean(name, known)}`;
}

/** The jobs narrowed to what one consumer uses, and a failed run for each version that it needs and can't get. */
export function forConsumer(
  selection: JobSelection,
  name: string,
  now: Date,
): { jobs: CheckJob[]; withdrawn: CheckRun[] } {
  const contracts = [
    ...new Set([...selection.jobs.map(({ contract }) => contract), ...selection.unmonitored]),
  ];
  const { served, withdrawn } = needsOf(name, contracts, now);
  // A broken file may be the one that lists it, and is reported as such.
  if (served.size + withdrawn.length === 0 && selection.problems.every(({ level }) => level !== "error")) {
    const names = contracts.flatMap(({ settings }) => settings.consumers.map((consumer) => consumer.name));
    throw new UserError(unknownConsumer(name, names));
  }
  const jobs = selection.jobs.flatMap((job): CheckJob[] => {
    const uses = served.get(job.contract);
    return uses ? [{ ...job, wants: (check) => uses(elementOf(check)) }] : [];
  });
  return { jobs, withdrawn };
}
