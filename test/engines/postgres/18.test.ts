import { describeVersion } from "./suite.ts";

await describeVersion("18");
