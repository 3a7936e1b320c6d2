import type { Labels, Mapping } from "../model.ts";
import type { Problems } from "../problems.ts";
import { asText, field, oneOrMany, textAt } from "../value.ts";

/** Labels change no check, so one that can't be read is a warning. */
export function readLabels(root: Mapping, problems: Problems): Labels | undefined {
  const [team, tags] = [field(root, "team"), field(root, "tags")];
  const labelAt = (source: Mapping, key: string): string | undefined =>
    problems.tolerate(() => textAt(source, key))?.trim() || undefined;
  const written = oneOrMany(tags);
  const labels = {
    team: team?.kind === "mapping" ? labelAt(team, "name") : undefined,
    domain: labelAt(root, "domain"),
    tags: [...new Set(written.flatMap((tag) => problems.tolerate(() => asText(tag, "A tag"))?.trim() || []))],
  };
  return labels.team || labels.domain || labels.tags.length > 0 ? labels : undefined;
}
