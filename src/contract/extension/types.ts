import type { Calendar } from "../../lib/time/calendar.ts";
import type {
  Consumer,
  ContractSettings,
  Meaning,
  Property,
  SchemaObject,
  Waiver,
  Window,
} from "../model.ts";

type WithRequired<T, K extends keyof T> = Partial<T> & Pick<T, K>;

/** The `contractd` property of a contract, before its defaults are filled in. */
export interface ContractExtension extends Partial<
  Omit<ContractSettings, "calendar" | "consumers" | "waivers" | "changePolicy" | "source">
> {
  readonly calendar?: Partial<Calendar>;
  readonly classification?: string;
  readonly consumers?: readonly WithRequired<Consumer, "name">[];
  readonly waivers?: readonly Pick<Waiver, "check" | "until" | "reason" | "upTo" | "rows">[];
  readonly changePolicy?: Partial<ContractSettings["changePolicy"]>;
}

export interface ObjectExtension extends Pick<SchemaObject, "filter" | "onViolation" | "additionalColumns"> {
  readonly dimensions?: readonly string[];
  readonly window?: WithRequired<Omit<Window, "column">, "last"> & { readonly column: string };
}

export type PropertyExtension = Omit<Meaning, "description"> & Pick<Property, "timeFormat">;
