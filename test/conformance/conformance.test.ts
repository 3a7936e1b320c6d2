import { readdirSync } from "node:fs";
import type { Engine } from "./engine.ts";
import { describeConformance } from "./suite.ts";

const folder = new URL("engines/", import.meta.url);
const engines: Engine[] = await Promise.all(
  readdirSync(folder).map(async (file) => (await import(new URL(file, folder).href)).engine),
);

for (const engine of engines) describeConformance(engine);
