import type { Property, SchemaObject } from "../../../contract/model.ts";
import { nearest } from "../../../lib/text/suggest.ts";
import { align, type Aligned } from "./align.ts";
import { familiesOf } from "./types/families.ts";

export type Named = Property | SchemaObject;

/** What stays the same when something is only renamed: a property's type family, or an object's columns. */
function shapeOf(named: Named): string {
  if ("meaning" in named) return familiesOf(named)[0] ?? "";
  return JSON.stringify(named.properties.map(({ name }) => name).sort());
}

export function descriptionOf(named: Named): string | undefined {
  return "meaning" in named ? named.meaning.description : named.description;
}

function similarlyNamed<T extends Named>(gone: T, candidates: readonly T[]): T | undefined {
  const lower = gone.name.toLowerCase();
  const close = nearest(
    gone.name,
    candidates.map(({ name }) => name),
  );
  const overlaps = ({ name }: T): boolean =>
    name.toLowerCase().includes(lower) || lower.includes(name.toLowerCase());
  return candidates.find(({ name }) => name === close) ?? candidates.find(overlaps);
}

/** Maps each removed object or property to the added one that is probably its new name. */
export function likelyRenames<T extends Named>({ removed, added }: Aligned<T>): Map<T, T> {
  const sure = align({ before: removed, after: added }, [({ id }) => id, descriptionOf]);
  const renames = new Map(sure.kept.map(({ before, after }) => [before, after]));
  const free = new Set(sure.added);
  const isAlone = (gone: T): boolean =>
    sure.removed.filter((other) => shapeOf(other) === shapeOf(gone)).length === 1;
  for (const gone of sure.removed) {
    const alike = [...free].filter((candidate) => shapeOf(candidate) === shapeOf(gone));
    const match = similarlyNamed(gone, alike) ?? (alike.length === 1 && isAlone(gone) ? alike[0] : undefined);
    if (!match) continue;
    renames.set(gone, match);
    free.delete(match);
  }
  return renames;
}
