import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const DECLARATION = /^(?:export )?((?:declare )?(?:interface|type|class|function|const) (\w+)[^]*)/;
const IMPORT = /^(?:import|export) (?:type )?\{([^}]*)\} from "(\.[^"]+)\.ts"/;
/** An inline import, a string, or a name that is not that of a member or a parameter. */
const TOKEN = /import\("(\.[^"]+)\.ts"\)\.(\w+)|"[^"]*"|\b\w+\b(?!\??:)/g;

interface Module {
  readonly declarations: Map<string, string>;
  readonly imports: Map<string, { file: string; name: string }>;
  readonly exports: string[];
}

/** tsc starts each statement of a declaration file on a line of its own, so no parser is needed. */
function readModule(file: string): Module {
  const module: Module = { declarations: new Map(), imports: new Map(), exports: [] };
  const text = readFileSync(file, "utf8").replaceAll(/^ *\/\*\*[^]*?\*\/\n/gm, "");
  for (const statement of text.split(/^(?=[a-z])/m)) {
    const names = [];
    const [, declaration, declared] = DECLARATION.exec(statement) ?? [];
    if (declared) {
      module.declarations.set(declared, (module.declarations.get(declared) ?? "") + declaration);
      names.push(declared);
    }
    const [, list = "", from] = IMPORT.exec(statement) ?? [];
    for (const [, name, alias = name] of list.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g)) {
      module.imports.set(alias!, { file: join(dirname(file), `${from}.d.ts`), name: name! });
      names.push(alias!);
    }
    if (statement.startsWith("export")) module.exports.push(...names);
  }
  return module;
}

/** One file with what `entry` exports and the types that those refer to, without comments. */
export function flattenDeclarations(entry: string): string {
  const exported = readModule(entry).exports;
  const found = new Map<string, { file: string; name: string; flatName: string }>();

  function include(file: string, name: string, publicName?: string): string {
    const { declarations, imports } = readModule(file);
    const source = imports.get(name);
    if (source) return include(source.file, source.name, publicName);
    if (!declarations.has(name)) return name;
    const key = `${file} ${name}`;
    if (!found.has(key)) {
      const isTaken = [...found.values()].some(({ flatName }) => flatName === name);
      found.set(key, { file, name, flatName: publicName ?? (isTaken ? `${name}${found.size}` : name) });
    }
    return found.get(key)!.flatName;
  }

  for (const name of exported) include(entry, name, name);
  let text = '// Written by record.ts. Never edit it.\nimport type { z } from "zod";\n';
  // A Map's iterator also visits the entries that are added during the loop.
  for (const { file, name, flatName } of found.values()) {
    const declaration = readModule(file).declarations.get(name)!;
    text += exported.includes(flatName) ? "export " : "";
    text += declaration.replaceAll(TOKEN, (token, from, imported) =>
      from ? include(join(dirname(file), `${from}.d.ts`), imported) : include(file, token),
    );
  }
  return `${text}export {};\n`;
}
