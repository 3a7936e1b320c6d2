import { describeConformance } from "../../conformance/suite.ts";
import { engineOver } from "./conformance.ts";
import { useTrino } from "./fixture.ts";

// One file, so that one Trino serves all of these.
const trino = useTrino();

describeConformance(engineOver(trino, "iceberg"));
describeConformance(engineOver(trino, "delta"));
