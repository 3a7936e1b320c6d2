import { readFile } from "node:fs/promises";
import { messageOf, UserError } from "../../../lib/errors.ts";
import { decodeUnicode } from "../../../lib/text/encoding.ts";
import type { ContractDraft, Note } from "../draft.ts";
import type { LiveOptions } from "../live/import-live.ts";
import { withOrigin } from "../update/dbt/origin.ts";
import { draftModel } from "./draft-model.ts";
import { noteFreshnessOnDate } from "./freshness.ts";
import { type DbtNode, parseManifest } from "./manifest.ts";
import { Project } from "./project.ts";
import { withWarehouse } from "./with-warehouse.ts";

export async function readProject(file: string): Promise<Project> {
  const text = await readFile(file)
    .then((bytes) => decodeUnicode(bytes, file))
    .catch((error: unknown) => {
      throw new UserError(
        `${file} can't be read (${messageOf(error)}). Run dbt parse, and name its target/manifest.json.`,
      );
    });
  return new Project(parseManifest(text, file));
}

/** `--server` alone only names a new contract's server, so that an import from dbt needs no warehouse. */
export function usesWarehouse({ url, profile }: LiveOptions): boolean {
  return url !== undefined || profile === true;
}

export function noteStrayTests(project: Project, note: Note): void {
  for (const { name } of project.strayTests())
    note(`Left out the test ${name}: it is on an ephemeral model, on a package's table or on none.`);
}

/** A new contract for each of the nodes. */
export async function draftModels(
  project: Project,
  nodes: readonly DbtNode[],
  options: LiveOptions,
  note: Note,
): Promise<ContractDraft[]> {
  const models = nodes.map((node) => draftModel(project, node, { server: options.server }, note));
  const combined = usesWarehouse(options) ? await withWarehouse(project, models, options, note) : undefined;
  return models.map((model) => {
    const draft = combined?.get(model) ?? model.draft;
    noteFreshnessOnDate(model.draft, draft, note);
    return withOrigin(draft, model);
  });
}
