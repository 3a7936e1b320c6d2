import { join } from "node:path";
import { findDefaults } from "../../../contract/find-files.ts";
import { defaultsReader } from "../../../contract/load.ts";
import type { Contract } from "../../../contract/model.ts";
import { parseContract } from "../../../contract/parse.ts";
import type { ContractVariables } from "../../../contract/variables.ts";
import type { ContractDraft } from "../draft.ts";
import { contractText, parseDraft } from "../odcs.ts";
import { itemsOf, mappingOf } from "./dbt/parts.ts";
import { applyEdits, type Edit } from "./edits.ts";
import { type ExistingContract, odcsIn } from "./existing.ts";

const BLANK = "{ apiVersion: v3.1.0, kind: DataContract, id: new, version: 1.0.0, status: active }";

/** What a contract in this file would inherit. */
async function readInherited(file: string, variables: ContractVariables): Promise<Contract | undefined> {
  return parseContract(BLANK, file, await defaultsReader(variables)(await findDefaults(file)), variables)
    .contract;
}

/** The name of the one server that a folder's defaults give, or else that its contracts share. */
export async function readServerName(
  folder: string,
  existing: readonly ExistingContract[],
  variables: ContractVariables,
): Promise<string | undefined> {
  const inherited = (await readInherited(join(folder, "new.yaml"), variables))?.servers ?? [];
  const servers = inherited.length > 0 ? inherited : existing.flatMap(({ contract }) => contract.servers);
  const [name, another] = new Set(servers.map((server) => server.name));
  return another === undefined ? name : undefined;
}

/** A new contract's text, which leaves its server and `onChange` to the defaults where they have them. */
export async function textInFolder(
  draft: ContractDraft,
  file: string,
  variables: ContractVariables,
): Promise<string> {
  const [text, inherited] = [contractText(draft), await readInherited(file, variables)];
  const own = parseDraft(draft).servers[0]?.schema?.toLowerCase();
  const hasServer = inherited?.servers.some(
    ({ name, schema }) => name === draft.server.server && schema?.toLowerCase() === own,
  );
  const edits: Edit[] = hasServer ? [{ kind: "unset", path: [], key: "servers", summary: "" }] : [];
  if (inherited?.settings.onChange !== undefined) {
    const [settings] = itemsOf(odcsIn(text).customProperties);
    edits.push(
      Object.keys(mappingOf(mappingOf(settings).value)).length > 1
        ? { kind: "unset", path: ["customProperties", 0, "value"], key: "onChange", summary: "" }
        : { kind: "delete", path: [], key: "customProperties", index: 0, summary: "" },
    );
  }
  return applyEdits(text, edits) ?? text;
}
