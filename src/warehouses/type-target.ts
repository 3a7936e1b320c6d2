import type { Server } from "../contract/model.ts";
import type { Warehouse } from "./adapter.ts";
import type { Ddl } from "./ddl.ts";
import type { Dialect } from "./dialect.ts";
import { type PhysicalType, resolvePhysicalType } from "./physical-type.ts";
import { engineOf, ENGINES, serverFits, type WarehouseType } from "./registry.ts";

/** A built-in engine, or a plug-in that has a `ddl`. */
export interface SqlFlavor {
  readonly name: WarehouseType;
  /** Its name in messages. */
  readonly title: string;
  readonly dialect: Dialect;
  readonly ddl: Ddl;
}

/** The warehouse that a contract's types are translated for. */
export interface TypeTarget extends SqlFlavor {
  /** Reads a `physicalType` as the contract's own warehouse does. */
  readonly parseType: (spelling: string) => PhysicalType;
  /** Whether the contract was written for another warehouse. */
  readonly isForeign: boolean;
  /** Whether it was written for this one. With a server of no type, it is neither. */
  readonly isOwn: boolean;
}

/** `server` is the contract's, which may be of another engine. */
export function typeTargetOf(
  { name, title, dialect, ddl }: SqlFlavor,
  server: Server | undefined,
): TypeTarget {
  const isForeign = !serverFits(server, name);
  const parseType = (spelling: string): PhysicalType => {
    if (name === "plugin" && !isForeign) return dialect.parseType(spelling);
    const type = resolvePhysicalType(spelling, [{ type: server?.type ?? name }]);
    // A name that the server's engine doesn't know may be a domain, which must not be replaced with a guess.
    return type.isGuess && engineOf(server) ? { kind: "other", name: type.name } : type;
  };
  return { name, title, dialect, ddl, parseType, isForeign, isOwn: !isForeign && server?.type !== undefined };
}

/** Nothing for a plug-in that has no `ddl`. */
export function typeTargetOn({ dialect, ddl }: Warehouse, server: Server): TypeTarget | undefined {
  const plugin = ddl && ({ name: "plugin", title: server.name, dialect, ddl } as const);
  const flavor = ENGINES.find((engine) => engine.dialect === dialect) ?? plugin;
  return flavor && typeTargetOf(flavor, server);
}
