import { messageOf } from "../../lib/errors.ts";
import type { Redact } from "../engine.ts";
import { UnsupportedError } from "../errors.ts";

/** The members of a `Dialect` or a `Ddl` that hold more functions. */
const GROUPS: ReadonlySet<string | symbol> = new Set(["nested", "times", "types", "scalars", "comments"]);

/** Whatever a function of a `Dialect` or a `Ddl` throws becomes an UnsupportedError, which costs only one check. */
export function guardMembers<T extends object>(members: T, redact: Redact): T {
  // The proxy's target is a child, because a frozen object's own members can't be replaced.
  return new Proxy(Object.create(members) as T, {
    get(_, key): unknown {
      const member: unknown = Reflect.get(members, key);
      if (GROUPS.has(key) && member) return guardMembers(member, redact);
      if (typeof member !== "function") return member;
      return (...args: unknown[]): unknown => {
        try {
          return Reflect.apply(member, members, args);
        } catch (error) {
          throw new UnsupportedError(redact(messageOf(error)));
        }
      };
    },
  });
}
