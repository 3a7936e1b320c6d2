import { type ContractOutline, contractOutlineOf } from "../../checks/outline.ts";
import type { Config, ContractSource } from "../../config/config.ts";
import type { DefaultsFile } from "../../contract/defaults/parse.ts";
import { contractFileOf, standaloneTextOf } from "../../contract/load.ts";
import { PlacementError } from "../../contract/placement-error.ts";
import type { FileText } from "../../contract/read-text.ts";
import { isMonitored } from "../../contract/status.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import type { ContractLocation, Publication } from "../../store/catalog/contracts.ts";
import { type Monitored, toMonitored, publicationOf } from "./monitored.ts";

export interface MonitoredEntry extends Publication {
  readonly kind: "monitored";
  readonly line: number;
  /** A file of its defaults that is empty. */
  readonly blankDefaults?: string;
}

/** A draft, a proposal or a retired contract. */
type IdleEntry = ContractLocation &
  Pick<Publication, "contractId" | "major" | "status" | "consumers" | "text"> & { readonly kind: "idle" };

export type BrokenEntry = ContractLocation & {
  readonly kind: "broken";
  readonly problem: string;
  /** The file of defaults that has the problem, if it is not the contract's own. */
  readonly defaults?: string;
};

/** What one file holds. It keeps the text and not the parsed contract, which is twenty times the size. */
export type FileEntry = MonitoredEntry | IdleEntry | BrokenEntry;

export interface LoadedFile {
  readonly entry: FileEntry;
  readonly monitored?: Monitored;
  /** Of a monitored contract that has consumers. */
  readonly outline?: ContractOutline;
}

const MAX_PROBLEMS = 5;

/** Never throws, so that one bad file doesn't stop the others from loading. */
export function loadedFileOf(
  { file, content, defaults }: { file: string; content: FileText; defaults: readonly DefaultsFile[] },
  source: ContractSource,
  config: Config,
  now: Date,
): LoadedFile {
  const place = { file, source: source.path };
  try {
    const read = contractFileOf(file, content, defaults, config.variables);
    const [{ contract, problems }, text] = [read, standaloneTextOf(read)];
    if (!contract) {
      const broken = defaults.find(({ values }) => !values);
      const errors = (broken?.problems ?? problems)
        .filter(({ level }) => level === "error")
        .slice(0, MAX_PROBLEMS);
      const problem = errors.map((each) => `${each.file ?? file}:${each.line}: ${each.message}`).join("\n");
      return { entry: { ...place, kind: "broken", problem, defaults: broken?.file } };
    }
    const { id: contractId, major, status, settings, line } = contract;
    const { consumers } = settings;
    if (!isMonitored(contract))
      return { entry: { ...place, kind: "idle", contractId, major, status, consumers, text } };
    const monitored = toMonitored(contract, text, config, source);
    const blankDefaults = defaults.find(({ isBlank }) => isBlank)?.file;
    return {
      entry: { kind: "monitored", line, blankDefaults, ...publicationOf(monitored, place, now) },
      monitored,
      outline: consumers.length > 0 ? contractOutlineOf(contract, monitored.checks) : undefined,
    };
  } catch (error) {
    const problem = error instanceof UserError ? error.message : `${file}: ${messageOf(error)}`;
    const isInherited = error instanceof PlacementError && error.file !== file;
    return { entry: { ...place, kind: "broken", problem, defaults: isInherited ? error.file : undefined } };
  }
}
