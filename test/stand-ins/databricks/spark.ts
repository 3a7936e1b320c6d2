import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { findProgram } from "../../support/programs.ts";

export interface SparkRequest {
  sql: string;
  schema?: string;
  /** Keeps the result as the table `schema.name` of the catalog `main`. */
  saveAs?: string;
  /** Gives only `isQuery`, or a syntax error. */
  parseOnly?: true;
}

export interface SparkReply {
  columns: { name: string; sql: string; json: string }[];
  rows: (string | null)[][];
  isQuery?: boolean;
  error?: string;
}

export type Spark = Awaited<ReturnType<typeof startSpark>>;

const SETTINGS = {
  master: "local[1]",
  "app.name": "contractd",
  "driver.host": "127.0.0.1",
  "driver.bindAddress": "127.0.0.1",
  "ui.enabled": false,
  "sql.defaultCatalog": "main",
  "sql.timeType.enabled": true,
  "sql.datetime.java8API.enabled": true,
  // A workspace may set any zone, and the API can't change it. This one has summer time, and is no whole hour from UTC.
  "sql.session.timeZone": "America/St_Johns",
  // The tables are tiny, so compiling, partitioning and re-planning would be most of the work.
  "sql.codegen.wholeStage": false,
  "sql.codegen.factoryMode": "NO_CODEGEN",
  "sql.adaptive.enabled": false,
  "sql.shuffle.partitions": 1,
  "sql.autoBroadcastJoinThreshold": -1,
  "sql.constraintPropagation.enabled": false,
  "sql.artifact.isolation.enabled": false,
  "sql.ui.explainMode": "simple",
  "sql.maxPlanStringLength": 0,
  "sql.dataFrameQueryContext.enabled": false,
  "shuffle.compress": false,
  "broadcast.compress": false,
  "buffer.pageSize": "256k",
};

const OPENED =
  "java.lang java.lang.invoke java.net java.nio java.util java.util.concurrent sun.nio.ch sun.util.calendar";

/** Open-source Spark in one process. Its own sockets are on loopback, and statements reach it through a pipe. */
export async function startSpark() {
  const bin = dirname(await findProgram({ command: "find_spark_home.py", conda: "pyspark", version: "4.1" }));
  // Spark runs on few versions of Java, and SparkPipe.java needs a compiler, so the machine's own is not used.
  const java = await findProgram({ command: "java", conda: "openjdk", version: "21" });
  const home = execFileSync(join(bin, "python3"), [join(bin, "find_spark_home.py")], {
    encoding: "utf8",
  }).trim();
  const dir = mkdtempSync(join(tmpdir(), "contractd-spark-"));
  const child = spawn(
    java,
    [
      ..."-Xms512m -Xmx2g -Xss16m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData".split(" "),
      ...OPENED.split(" ").map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
      ...Object.entries(SETTINGS).map(([name, value]) => `-Dspark.${name}=${value}`),
      `-Djava.io.tmpdir=${dir}`,
      "-cp",
      join(home, "jars", "*"),
      fileURLToPath(new URL("SparkPipe.java", import.meta.url)),
    ],
    { cwd: dir, env: { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", SPARK_LOCAL_HOSTNAME: "localhost" } },
  );
  let log = "";
  child.stderr.on("data", (text) => (log = `${log}${text}`.slice(-4000)));
  child.stdin.on("error", () => {});
  const closed = once(child, "close");
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function send(request: SparkRequest): Promise<SparkReply> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error(`Spark has ended:\n${log}`);
    return JSON.parse(value);
  }

  await send({ sql: "SELECT 1" });
  return {
    send,
    async stop() {
      child.stdin.end();
      await closed;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
