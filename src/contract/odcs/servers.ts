import { encodingProblem } from "../../lib/text/encoding.ts";
import type { Mapping, Server } from "../model.ts";
import { placeOfValue, type Problems } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import { asMapping, field, isScalar, listAt, pick, requiredText, textAt } from "../value.ts";
import { ODCS_KEYS, READ_SERVER_KEYS } from "./keys.ts";
import { refuseRepeatedNames } from "./property.ts";

function readServer(source: Mapping, problems: Problems): Server & { line: number } {
  warnOfIgnoredKeys(source, ODCS_KEYS.server, problems);
  const firstOf = (...keys: string[]): string | undefined => {
    const key = keys.find((candidate) => textAt(source, candidate));
    return key && textAt(source, key);
  };
  const encoding = firstOf("encoding");
  const problem = encoding === undefined ? undefined : encodingProblem(encoding);
  if (problem) problems.warn(source.fields.encoding ?? source, problem);
  return {
    name: requiredText(source, "server", "This server"),
    type: firstOf("type")?.toLowerCase(),
    environment: textAt(source, "environment")?.toLowerCase(),
    database: firstOf("database", "project", "catalog"),
    schema: firstOf("schema", "dataset", "namespace"),
    path: firstOf("path", "location"),
    format: firstOf("format"),
    delimiter: firstOf("delimiter"),
    encoding,
    ...placeOfValue(source),
  };
}

export function readServers(root: Mapping, problems: Problems): Server[] {
  const servers = problems.each(listAt(root, "servers"), (item) =>
    readServer(asMapping(item, "A server"), problems),
  );
  refuseRepeatedNames(servers, "server", problems);
  return servers;
}

/** For a contract from before ODCS 3.2. */
export function warnOfPlainReferences(root: Mapping, problems: Problems): void {
  const servers = field(root, "servers");
  for (const server of servers?.kind === "list" ? servers.items : []) {
    for (const [key, value] of server.kind === "mapping"
      ? Object.entries(pick(server, READ_SERVER_KEYS))
      : []) {
      if (isScalar(value) && value.text.includes("${"))
        problems.warn(
          value,
          `Variables are not replaced before ODCS 3.2. Write the ${key} itself, or use apiVersion v3.2.0.`,
        );
    }
  }
}
