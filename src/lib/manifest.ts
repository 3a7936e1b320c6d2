import { createRequire } from "node:module";

export interface Manifest {
  readonly version: string;
  readonly description: string;
}

/** The package's own package.json. The path also holds from the bundle in dist/cli/. */
export function readManifest(): Manifest {
  return createRequire(import.meta.url)("../../package.json") as Manifest;
}
