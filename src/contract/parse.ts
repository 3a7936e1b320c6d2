import { type Merged, withDefaults, yamlTextOf } from "./defaults/merge.ts";
import type { DefaultsFile } from "./defaults/parse.ts";
import { toOdcs } from "./legacy/to-odcs.ts";
import { MAX_BYTES, MAX_TOKENS, SPLIT, TOO_LARGE } from "./limits.ts";
import type { Contract, Mapping, Value } from "./model.ts";
import { hasVariables } from "./odcs/identity.ts";
import { readOdcs } from "./odcs/read-odcs.ts";
import { ClauseError, inFileOrder, type Problem, Problems, readOr } from "./problems.ts";
import { field } from "./value.ts";
import { type ContractVariables, resolveVariables } from "./variables.ts";
import { readYaml } from "./yaml/read-yaml.ts";

export type { Problem };

export interface ParsedContract {
  /** Undefined where the file is broken. A malformed rule doesn't break it: `checksOf` reports that. */
  readonly contract: Contract | undefined;
  /** Those of its defaults too, which name their file. */
  readonly problems: Problem[];
  /** Absent where it inherits nothing. */
  readonly merged?: Merged;
  /** The contract with its defaults and the values of its variables written in. Absent where it has neither. */
  readonly standaloneText?: string;
}

function asOdcs(root: Value, problems: Problems): Mapping {
  if (root.kind === "mapping") {
    const declaration = field(root, "dataContractSpecification");
    if (declaration) return toOdcs(root, declaration, problems);
    if (field(root, "apiVersion") ?? field(root, "kind")) return root;
  }
  const advice =
    'Start it with "apiVersion: v3.1.0" and "kind: DataContract", or keep it apart from the contracts. Defaults go in _defaults.yaml.';
  throw new ClauseError(root, `This is not a data contract. ${advice}`);
}

function readWithinLimits(text: string): Value {
  if (Buffer.byteLength(text) > MAX_BYTES) throw new ClauseError({ line: 1 }, TOO_LARGE);
  return readYaml(text);
}

/** The standalone text is read again from the store, and spells out what aliases repeat. A short one is past no limit. */
function refuseLargeText(text: string): void {
  if (text.length < MAX_TOKENS / 2) return;
  readOr(
    () => readWithinLimits(text),
    () => {
      throw new ClauseError(
        { line: 1 },
        `With its defaults, variables and aliases written out, it is too large. ${SPLIT}`,
      );
    },
  );
}

/**
 * Reads ODCS 3.0 to 3.2 or the Data Contract Specification 0.9 to 1.2, as YAML or JSON. `file` only names it.
 * `defaults` has the nearest file last. If one of them is broken so is the contract, which would lack its owner.
 * Without `variables` no reference is resolved, which suits a stored text: its own were resolved before it was stored.
 */
export function parseContract(
  text: string,
  file: string,
  defaults: readonly DefaultsFile[] = [],
  variables?: ContractVariables,
): ParsedContract {
  const problems = new Problems();
  const given = defaults.flatMap(({ values }) => values ?? []);
  const read = problems.attempt(() => {
    const written = asOdcs(readWithinLimits(text), problems);
    const resolves = variables && hasVariables(written);
    const own = resolves ? resolveVariables(written, variables, problems) : written;
    const { root = own, merged } = withDefaults(own, given) ?? {};
    const standaloneText = merged?.text ?? (own === written ? undefined : `${yamlTextOf(own)}\n`);
    if (standaloneText) refuseLargeText(standaloneText);
    const contract = readOdcs(root, file, problems);
    return { contract, ...(merged && { merged }), ...(standaloneText && { standaloneText }) };
  });
  const all = inFileOrder([...defaults.flatMap((each) => each.problems), ...problems.all]);
  const loads = read && !problems.isBroken && given.length === defaults.length;
  return loads ? { ...read, problems: all } : { contract: undefined, problems: all };
}
