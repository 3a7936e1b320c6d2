import type { QueryValue } from "../../warehouses/adapter.ts";
import type { ValueMerger } from "../plan/probe.ts";

/** A state is plain JSON, so that it can be stored and merged in a later run. */
export type JsonState = null | number | string | { readonly [part: string]: JsonState };

/** An SQL aggregate: what it selects, the state that the result is read into, and the value of that state. */
export interface Aggregate<Value, State extends JsonState = JsonState> {
  readonly selects: readonly string[];
  /** Takes one value for each select. Throws a `PlanError` for one that it can't read. */
  read(values: readonly QueryValue[]): State;
  value(state: State): Value;
  /** For the values of any one of its selects, where merging gives exactly what the engine would for all the rows. */
  readonly exactMerger?: ValueMerger;
}

export interface Merger<State extends JsonState> {
  /** The state of no rows. */
  readonly empty: State;
  /** The state of two sets of rows that have no row in common. */
  merge(left: State, right: State): State;
}

/** An aggregate whose state for a table can be computed from the states of the table's parts. */
export type MergeableAggregate<Value, State extends JsonState = JsonState> = Aggregate<Value, State> &
  Merger<State>;

export type ValueOf<A extends Aggregate<unknown>> = ReturnType<A["value"]>;
type StateOf<A extends Aggregate<unknown>> = ReturnType<A["read"]>;

type Parts = Readonly<Record<string, Aggregate<unknown>>>;
type Values<P extends Parts> = { readonly [Name in keyof P]: ValueOf<P[Name]> };
type States<P extends Parts> = { readonly [Name in keyof P]: StateOf<P[Name]> };

/** The value of an aggregate over the rows of one query. */
export function readValue<Value, State extends JsonState>(
  aggregate: Aggregate<Value, State>,
  values: readonly QueryValue[],
): Value {
  return aggregate.value(aggregate.read(values));
}

export function mergeAll<State extends JsonState>(merger: Merger<State>, states: readonly State[]): State {
  return states.reduce((merged, state) => merger.merge(merged, state), merger.empty);
}

/** Splits a row that has the selects of these aggregates, in their order, into the values of each. */
export function splitRow(
  aggregates: readonly Aggregate<unknown>[],
  row: readonly QueryValue[],
): QueryValue[][] {
  const rest = [...row];
  return aggregates.map(({ selects }) => rest.splice(0, selects.length));
}

/** The same aggregate, with another final value. */
export function mapValue<Value, State extends JsonState, Mapped>(
  aggregate: MergeableAggregate<Value, State>,
  map: (value: Value) => Mapped,
): MergeableAggregate<Mapped, State>;
export function mapValue<Value, State extends JsonState, Mapped>(
  aggregate: Aggregate<Value, State>,
  map: (value: Value) => Mapped,
): Aggregate<Mapped, State>;
export function mapValue(
  aggregate: Aggregate<unknown>,
  map: (value: unknown) => unknown,
): Aggregate<unknown> {
  return { ...aggregate, value: (state) => map(aggregate.value(state)) };
}

/** Several aggregates of the same rows as one, by name. It merges if all of them do, and then a part left out is empty. */
export function combine<P extends Readonly<Record<string, MergeableAggregate<unknown>>>>(
  parts: P,
): MergeableAggregate<Values<P>, States<P>>;
export function combine<P extends Parts>(parts: P): Aggregate<Values<P>, States<P>>;
export function combine(
  parts: Parts,
): Aggregate<Values<Parts>, States<Parts>> | MergeableAggregate<Values<Parts>, States<Parts>> {
  const all = Object.values(parts);
  const combined: Aggregate<Values<Parts>, States<Parts>> = {
    selects: all.flatMap(({ selects }) => selects),
    read(row) {
      const values = splitRow(all, row);
      return mapParts(parts, (part, _, index) => part.read(values[index] ?? []));
    },
    value: (state) => mapParts(parts, (part, name) => part.value(state[name] ?? null)),
  };
  if (!allMerge(parts)) return combined;
  return {
    ...combined,
    empty: mapParts(parts, ({ empty }) => empty),
    merge: (left, right) =>
      mapParts(parts, (part, name) => part.merge(left[name] ?? part.empty, right[name] ?? part.empty)),
  };
}

function allMerge(parts: Parts): parts is Readonly<Record<string, MergeableAggregate<unknown>>> {
  return Object.values(parts).every((part) => "merge" in part);
}

function mapParts<Part, Mapped>(
  parts: Readonly<Record<string, Part>>,
  map: (part: Part, name: string, index: number) => Mapped,
): Record<string, Mapped> {
  return Object.fromEntries(
    Object.entries(parts).map(([name, part], index) => [name, map(part, name, index)]),
  );
}
