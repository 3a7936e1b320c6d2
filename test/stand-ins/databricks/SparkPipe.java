import com.fasterxml.jackson.databind.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import org.apache.spark.sql.*;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.parser.*;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.read.*;
import org.apache.spark.sql.types.*;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Answers each line of JSON on its input with one on its output. spark.ts is the other end. */
public class SparkPipe {
  static final Map<String, MemoryTable> TABLES = new HashMap<>();

  record MemoryTable(String name, StructType schema, InternalRow[] rows) implements SupportsRead {
    public Set<TableCapability> capabilities() { return Set.of(TableCapability.BATCH_READ); }

    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () -> new LocalScan() {
        public StructType readSchema() { return schema; }
        public InternalRow[] rows() { return rows; }
      };
    }
  }

  /** Gives tables their three-part names. They hold rows, so that a query doesn't evaluate their VALUES again. */
  public static class MemoryCatalog implements TableCatalog {
    public void initialize(String name, CaseInsensitiveStringMap options) {}
    public String name() { return "main"; }
    public Identifier[] listTables(String[] namespace) { throw new UnsupportedOperationException(); }
    public Table alterTable(Identifier table, TableChange... changes) { throw new UnsupportedOperationException(); }
    public boolean dropTable(Identifier table) { throw new UnsupportedOperationException(); }
    public void renameTable(Identifier from, Identifier to) { throw new UnsupportedOperationException(); }

    public Table loadTable(Identifier table) throws NoSuchTableException {
      var found = TABLES.get((String.join(".", table.namespace()) + "." + table.name()).toLowerCase());
      if (found == null) throw new NoSuchTableException(table);
      return found;
    }
  }

  /** The API gives a timestamp only to the millisecond. */
  static String text(Object value) {
    var clock = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS");
    if (value instanceof Instant instant) return clock.format(instant.atOffset(ZoneOffset.UTC)) + "Z";
    if (value instanceof LocalDateTime timestamp) return clock.format(timestamp);
    if (value instanceof byte[] bytes) return Base64.getEncoder().encodeToString(bytes);
    return value == null ? null : value.toString();
  }

  /** Throws for what is no statement at all. */
  static boolean isQuery(ParserInterface parser, String sql) throws ParseException {
    parser.parsePlan(sql);
    try {
      parser.parseQuery(sql);
      return true;
    } catch (ParseException error) {
      return false;
    }
  }

  static Object answer(SparkSession spark, JsonNode request) throws Exception {
    var sql = request.get("sql").asText();
    if (request.has("parseOnly")) return Map.of("isQuery", isQuery(spark.sessionState().sqlParser(), sql));
    spark.sessionState().catalogManager().setCurrentNamespace(new String[] {request.path("schema").asText("default")});
    var result = spark.sql(sql);
    if (request.has("saveAs")) {
      var name = request.get("saveAs").asText();
      var rows = result.queryExecution().executedPlan().executeCollect();
      TABLES.put(name, new MemoryTable(name, result.schema().asNullable(), rows));
    }
    var rows = new ArrayList<List<String>>();
    for (Row row : request.has("saveAs") ? List.<Row>of() : result.collectAsList()) {
      var values = new ArrayList<String>();
      for (int at = 0; at < row.length(); at++) values.add(text(row.get(at)));
      rows.add(values);
    }
    var columns = Arrays.stream(result.schema().asNullable().fields())
        .map(field -> Map.of("name", field.name(), "sql", field.dataType().sql(), "json", field.dataType().json()));
    return Map.of("columns", columns.toList(), "rows", rows);
  }

  public static void main(String[] arguments) throws Exception {
    var output = new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    Thread.currentThread().setContextClassLoader(SparkPipe.class.getClassLoader());
    var spark = SparkSession.builder().config("spark.sql.catalog.main", MemoryCatalog.class.getName()).getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    var json = new ObjectMapper();
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      Object reply;
      try {
        reply = answer(spark, json.readTree(line));
      } catch (Exception | StackOverflowError error) {
        reply = Map.of("error", String.valueOf(error.getMessage()));
      }
      output.println(json.writeValueAsString(reply));
    }
    System.exit(0);
  }
}
