

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA contractd;

CREATE TYPE contractd.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);

CREATE FUNCTION contractd.create_queue(queue_name text, options jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      tablename varchar := CASE WHEN options->>'partition' = 'true'
                            THEN 'j' || encode(sha224(queue_name::bytea), 'hex')
                            ELSE 'job_common'
                            END;
      queue_created_on timestamptz;
    BEGIN

      WITH q as (
        INSERT INTO contractd.queue (
          name,
          policy,
          retry_limit,
          retry_delay,
          retry_backoff,
          retry_delay_max,
          expire_seconds,
          retention_seconds,
          deletion_seconds,
          warning_queued,
          dead_letter,
          partition,
          table_name,
          heartbeat_seconds,
          notify,
          created_on,
          updated_on
        )
        VALUES (
          queue_name,
          options->>'policy',
          COALESCE((options->>'retryLimit')::int, 2),
          COALESCE((options->>'retryDelay')::int, 0),
          COALESCE((options->>'retryBackoff')::bool, false),
          (options->>'retryDelayMax')::int,
          COALESCE((options->>'expireInSeconds')::int, 900),
          COALESCE((options->>'retentionSeconds')::int, 1209600),
          COALESCE((options->>'deleteAfterSeconds')::int, 604800),
          COALESCE((options->>'warningQueueSize')::int, 0),
          options->>'deadLetter',
          COALESCE((options->>'partition')::bool, false),
          tablename,
          (options->>'heartbeatSeconds')::int,
          COALESCE((options->>'notify')::bool, false),
          contractd.job_now(),
          contractd.job_now()
        )
        ON CONFLICT DO NOTHING
        RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;

      IF queue_created_on IS NULL OR options->>'partition' IS DISTINCT FROM 'true' THEN
        RETURN;
      END IF;

      EXECUTE format('CREATE TABLE contractd.%I (LIKE contractd.job INCLUDING DEFAULTS)', tablename);

      EXECUTE contractd.job_table_format($cmd$ALTER TABLE contractd.job ADD PRIMARY KEY (name, id)$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$ALTER TABLE contractd.job ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES contractd.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$ALTER TABLE contractd.job ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES contractd.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);

      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i11 ON contractd.job (name, priority DESC, created_on, start_after) WHERE state < 'active' AND NOT blocked$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i4 ON contractd.job (name, singleton_on, COALESCE(singleton_key, '')) WHERE state <> 'cancelled' AND singleton_on IS NOT NULL$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i7 ON contractd.job (name, group_id) WHERE state = 'active' AND group_id IS NOT NULL$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i9 ON contractd.job (name, id) WHERE blocking AND state = 'completed'$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i12 ON contractd.job (source_root_id) WHERE source_root_id IS NOT NULL$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i13 ON contractd.job (name, singleton_key) WHERE state = 'created' AND upsert_by_key$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i14 ON contractd.job (name, state, blocked, start_after) WHERE state IN ('created', 'retry', 'active', 'failed')$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i15 ON contractd.job (name, created_on)$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i16 ON contractd.job (name, completed_on) WHERE completed_on IS NOT NULL$cmd$, tablename);
      EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i17 ON contractd.job (name, singleton_key, created_on) WHERE state < 'active' AND singleton_key IS NOT NULL$cmd$, tablename);

      IF options->>'policy' = 'short' THEN
        EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i1 ON contractd.job (name, COALESCE(singleton_key, '')) WHERE state = 'created' AND policy = 'short'$cmd$, tablename);
      ELSIF options->>'policy' = 'singleton' THEN
        EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i2 ON contractd.job (name, COALESCE(singleton_key, '')) WHERE state = 'active' AND policy = 'singleton'$cmd$, tablename);
      ELSIF options->>'policy' = 'stately' THEN
        EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i3 ON contractd.job (name, state, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'stately'$cmd$, tablename);
      ELSIF options->>'policy' = 'exclusive' THEN
        EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i6 ON contractd.job (name, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'exclusive'$cmd$, tablename);
      ELSIF options->>'policy' = 'key_strict_fifo' THEN
        EXECUTE contractd.job_table_format($cmd$CREATE UNIQUE INDEX job_i8 ON contractd.job (name, singleton_key) WHERE state IN ('active', 'retry', 'failed') AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE contractd.job_table_format($cmd$CREATE INDEX job_i10 ON contractd.job (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE state < 'active' AND NOT blocked AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE contractd.job_table_format($cmd$ALTER TABLE contractd.job ADD CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK (NOT (policy = 'key_strict_fifo' AND singleton_key IS NULL))$cmd$, tablename);
      END IF;

      EXECUTE format('ALTER TABLE contractd.%I ADD CONSTRAINT cjc CHECK (name=%L)', tablename, queue_name);
      EXECUTE format('ALTER TABLE contractd.job ATTACH PARTITION contractd.%I FOR VALUES IN (%L)', tablename, queue_name);
    END;
    $_$;

CREATE FUNCTION contractd.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      v_table varchar;
      v_partition bool;
    BEGIN
      
      SELECT table_name, partition
      FROM contractd.queue
      WHERE name = queue_name
      INTO v_table, v_partition;

      IF v_partition THEN
        EXECUTE format('DROP TABLE IF EXISTS contractd.%I', v_table);
      ELSE
        EXECUTE format('DELETE FROM contractd.%I WHERE name = %L', v_table, queue_name);
      END IF;
    
      DELETE FROM contractd.queue WHERE name = queue_name;
    END;
    $$;

CREATE FUNCTION contractd.job_now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
      SELECT pg_catalog.now();
    $$;

CREATE FUNCTION contractd.job_table_format(command text, table_name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
      SELECT format(
        regexp_replace(
          regexp_replace(command, '\.job\y', '.%1$I', 'g'),
          '\yjob_i(\d+)', '%1$s_i\1', 'g'
        ),
        table_name
      );
    $_$;

CREATE FUNCTION contractd.job_table_run(command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      tbl RECORD;
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM contractd.queue WHERE name = queue_name;
      END IF;

      IF tbl_name IS NOT NULL THEN
        EXECUTE contractd.job_table_format(command, tbl_name);
        RETURN;
      END IF;

      EXECUTE contractd.job_table_format(command, 'job_common');

      FOR tbl IN SELECT table_name FROM contractd.queue WHERE partition = true
      LOOP
        EXECUTE contractd.job_table_format(command, tbl.table_name);
      END LOOP;
    END;
    $$;

CREATE FUNCTION contractd.job_table_run_async(command_name text, version integer, command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM contractd.queue WHERE name = queue_name;
      END IF;

      IF tbl_name IS NOT NULL THEN
        INSERT INTO contractd.bam (name, version, status, queue, table_name, command)
        VALUES (
          command_name,
          version,
          'pending',
          queue_name,
          tbl_name,
          contractd.job_table_format(command, tbl_name)
        );
        RETURN;
      END IF;

      INSERT INTO contractd.bam (name, version, status, queue, table_name, command)
      SELECT
        command_name,
        version,
        'pending',
        NULL,
        'job_common',
        contractd.job_table_format(command, 'job_common')
      UNION ALL
      SELECT
        command_name,
        version,
        'pending',
        queue.name,
        queue.table_name,
        contractd.job_table_format(command, queue.table_name)
      FROM contractd.queue
      WHERE partition = true;
    END;
    $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE contractd.audit_entries (
    entry_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    recorded_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    authentication text NOT NULL,
    via text NOT NULL,
    action text NOT NULL,
    contract_id text,
    outcome text NOT NULL,
    details jsonb NOT NULL
);

ALTER TABLE contractd.audit_entries ALTER COLUMN entry_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.audit_entries_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE contractd.contract_labels (
    contract_id text NOT NULL,
    major integer NOT NULL,
    team text,
    domain text,
    tags text[] NOT NULL
);

CREATE VIEW contractd.audit_log AS
 SELECT audit_entries.entry_id,
    audit_entries.at,
    audit_entries.actor,
    audit_entries.action,
    audit_entries.contract_id,
    audit_entries.outcome,
    audit_entries.details,
    audit_entries.via,
    audit_entries.authentication,
    audit_entries.recorded_at,
    labels.team,
    labels.domain,
    labels.tags
   FROM (contractd.audit_entries
     LEFT JOIN ( SELECT DISTINCT ON (contract_labels.contract_id) contract_labels.contract_id,
            contract_labels.major,
            contract_labels.team,
            contract_labels.domain,
            contract_labels.tags
           FROM contractd.contract_labels
          ORDER BY contract_labels.contract_id, contract_labels.major DESC) labels USING (contract_id));

CREATE TABLE contractd.bam (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    queue text,
    table_name text NOT NULL,
    command text NOT NULL,
    error text,
    created_on timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone
);

CREATE TABLE contractd.baselines (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    check_id text NOT NULL,
    baseline json NOT NULL
);

CREATE TABLE contractd.result_log (
    run_id bigint NOT NULL,
    checked_at timestamp with time zone NOT NULL,
    value double precision,
    expected_low double precision,
    expected_high double precision,
    major integer NOT NULL,
    contract_id text NOT NULL,
    version text NOT NULL,
    server text NOT NULL,
    check_id text NOT NULL,
    object text,
    property text,
    metric text NOT NULL,
    status text NOT NULL,
    severity text NOT NULL,
    expected text,
    message text NOT NULL,
    method text,
    newest_row_at timestamp with time zone,
    waiver jsonb
);

CREATE VIEW contractd.check_results AS
 SELECT result_log.run_id,
    result_log.contract_id,
    result_log.major,
    result_log.version,
    result_log.server,
    result_log.check_id,
    result_log.object,
    result_log.property,
    result_log.metric,
    result_log.status,
    result_log.severity,
    result_log.value,
    result_log.expected,
    result_log.message,
    result_log.checked_at,
    result_log.method,
    result_log.expected_low,
    result_log.expected_high,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags,
    (result_log.waiver ->> 'reason'::text) AS waiver_reason,
    ((result_log.waiver ->> 'endsAt'::text))::timestamp with time zone AS waived_until
   FROM (contractd.result_log
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.check_state (
    run_id bigint NOT NULL,
    checked_at timestamp with time zone NOT NULL,
    value double precision,
    expected_low double precision,
    expected_high double precision,
    major integer NOT NULL,
    contract_id text NOT NULL,
    version text NOT NULL,
    server text NOT NULL,
    check_id text NOT NULL,
    object text,
    property text,
    metric text NOT NULL,
    status text NOT NULL,
    severity text NOT NULL,
    expected text,
    message text NOT NULL,
    method text,
    memory jsonb,
    waiver jsonb
)
WITH (fillfactor='50');

CREATE TABLE contractd.column_log (
    entry_id bigint NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    major integer NOT NULL,
    contract_id text NOT NULL,
    server text NOT NULL,
    object text NOT NULL,
    column_name text NOT NULL,
    change text NOT NULL,
    data_type text,
    previous_type text,
    is_current boolean NOT NULL
);

CREATE VIEW contractd.column_history AS
 SELECT column_log.contract_id,
    column_log.major,
    column_log.server,
    column_log.object,
    column_log.column_name,
    column_log.change,
    column_log.data_type,
    column_log.previous_type,
    column_log.seen_at,
    column_log.is_current,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM (contractd.column_log
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

ALTER TABLE contractd.column_log ALTER COLUMN entry_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.column_log_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE contractd.monitored_contracts (
    contract_id text NOT NULL,
    major integer NOT NULL,
    version text NOT NULL,
    name text,
    status text NOT NULL,
    description text,
    owner text,
    consumers jsonb NOT NULL,
    source text NOT NULL,
    file text NOT NULL,
    text text NOT NULL,
    digest text NOT NULL,
    published_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    lineage_digest text
);

CREATE VIEW contractd.consumers AS
 SELECT c.contract_id,
    c.major,
    c.version,
    u.name AS consumer,
    u.contacts,
    u.uses,
    u.version AS version_range,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM (contractd.monitored_contracts c
     LEFT JOIN contractd.contract_labels USING (contract_id, major)),
    LATERAL jsonb_to_recordset(c.consumers) u(name text, contacts text[], uses text[], version text);

CREATE TABLE contractd.contract_dependencies (
    contract_id text NOT NULL,
    major integer NOT NULL,
    upstream_id text NOT NULL
);

CREATE TABLE contractd.contract_names (
    contract_id text NOT NULL,
    major integer NOT NULL,
    digest text NOT NULL,
    owners text[] NOT NULL,
    search_text text NOT NULL
);

CREATE TABLE contractd.contract_tables (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    object text NOT NULL,
    environment text,
    database text,
    schema text,
    name text NOT NULL,
    renamed jsonb NOT NULL
);

CREATE TABLE contractd.contract_waivers (
    contract_id text NOT NULL,
    major integer NOT NULL,
    digest text NOT NULL,
    waivers jsonb NOT NULL
);

CREATE TABLE contractd.targets (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    warehouse text NOT NULL,
    digest text NOT NULL,
    timetable jsonb NOT NULL,
    changed boolean DEFAULT true NOT NULL,
    due_at timestamp with time zone,
    ticked_at timestamp with time zone,
    ledger json,
    overdue_at timestamp with time zone
);

CREATE VIEW contractd.contracts AS
 SELECT c.contract_id,
    c.major,
    c.version,
    c.name,
    c.status,
    c.description,
    c.owner,
    t.server,
    t.warehouse,
    (t.timetable ->> 'schedule'::text) AS schedule,
    (t.timetable ->> 'timezone'::text) AS timezone,
    t.due_at AS next_run_at,
    c.file,
    c.published_at AS changed_at,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM ((contractd.monitored_contracts c
     JOIN contractd.targets t USING (contract_id, major))
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.diagnosis_log (
    run_id bigint NOT NULL,
    check_id text NOT NULL,
    diagnosis jsonb NOT NULL
);

CREATE VIEW contractd.diagnoses AS
 SELECT d.run_id,
    r.contract_id,
    r.major,
    r.version,
    r.server,
    d.check_id,
    r.object,
    r.property,
    r.metric,
    r.checked_at,
    (d.diagnosis ->> 'summary'::text) AS summary,
    (d.diagnosis -> 'where'::text) AS slices,
    d.diagnosis,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM ((contractd.diagnosis_log d
     JOIN contractd.result_log r USING (run_id, check_id))
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.expected_marks (
    mark_id integer NOT NULL,
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    check_id text NOT NULL,
    marked_at timestamp with time zone NOT NULL,
    anomaly jsonb NOT NULL
);

ALTER TABLE contractd.expected_marks ALTER COLUMN mark_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.expected_marks_mark_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE contractd.file_troubles (
    key text NOT NULL
);

CREATE TABLE contractd.incident_log (
    incident_id text NOT NULL,
    kind text NOT NULL,
    contract_id text NOT NULL,
    major integer NOT NULL,
    version text NOT NULL,
    server text NOT NULL,
    object text,
    severity text NOT NULL,
    owner text,
    opened_at timestamp with time zone NOT NULL,
    acknowledged_at timestamp with time zone,
    acknowledged_by text,
    resolved_at timestamp with time zone,
    resolution text,
    finished boolean NOT NULL,
    body json NOT NULL,
    caused_by text
);

CREATE VIEW contractd.incident_checks AS
 SELECT i.incident_id,
    i.contract_id,
    i.major,
    i.server,
    i.object,
    i.severity,
    c."check" AS check_id,
    to_timestamp((c.since / (1000)::double precision)) AS failing_since,
    to_timestamp((c.at / (1000)::double precision)) AS ended_at,
    c.how AS resolution,
    (c.evidence ->> 'text'::text) AS message,
    ((c."waitingUntil" IS NULL) AND (c.unconfirmed IS NULL)) AS confirmed,
    (num_nonnulls(c.cause, c.covered, c.explained) > 0) AS explained,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM (contractd.incident_log i
     LEFT JOIN contractd.contract_labels USING (contract_id, major)),
    LATERAL jsonb_to_recordset((((i.body -> 'problems'::text))::jsonb || ((i.body -> 'endings'::text))::jsonb)) c("check" text, since double precision, at double precision, how text, evidence jsonb, "waitingUntil" double precision, unconfirmed boolean, cause jsonb, covered boolean, explained boolean)
  WHERE (i.kind = 'violation'::text);

CREATE TABLE contractd.incident_events (
    event_id bigint NOT NULL,
    incident_id text NOT NULL,
    happened_at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    actor text,
    detail text
);

ALTER TABLE contractd.incident_events ALTER COLUMN event_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.incident_events_event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW contractd.incidents AS
 SELECT incident_log.incident_id,
    incident_log.contract_id,
    incident_log.major,
    incident_log.version,
    incident_log.server,
    incident_log.object,
    incident_log.severity,
        CASE
            WHEN (incident_log.resolved_at IS NOT NULL) THEN 'resolved'::text
            WHEN (incident_log.acknowledged_at IS NOT NULL) THEN 'acknowledged'::text
            ELSE 'open'::text
        END AS state,
    incident_log.owner,
    incident_log.opened_at,
    incident_log.acknowledged_at,
    incident_log.acknowledged_by,
    incident_log.resolved_at,
    incident_log.resolution,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags,
    incident_log.caused_by,
    to_timestamp((((incident_log.body ->> 'releasedAt'::text))::double precision / (1000)::double precision)) AS released_at
   FROM (contractd.incident_log
     LEFT JOIN contractd.contract_labels USING (contract_id, major))
  WHERE (incident_log.kind = 'violation'::text);

CREATE TABLE contractd.instance (
    id uuid NOT NULL,
    name text,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    node_version text NOT NULL,
    application_name text,
    heartbeat_seconds integer NOT NULL,
    supervise boolean NOT NULL,
    schedule boolean NOT NULL,
    migrate boolean NOT NULL,
    persist_queue_stats boolean NOT NULL,
    persist_warnings boolean NOT NULL,
    pool_max integer,
    pool_total integer,
    pool_idle integer,
    pool_waiting integer,
    workers jsonb DEFAULT '[]'::jsonb NOT NULL,
    metrics jsonb,
    config jsonb DEFAULT '{}'::jsonb NOT NULL,
    crash_restarts integer DEFAULT 0 NOT NULL,
    crash_restarts_since timestamp with time zone,
    started_on timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_on timestamp with time zone DEFAULT now() NOT NULL,
    stopped_on timestamp with time zone
);

CREATE TABLE contractd.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state contractd.job_state DEFAULT 'created'::contractd.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean
)
PARTITION BY LIST (name);

CREATE TABLE contractd.job_common (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state contractd.job_state DEFAULT 'created'::contractd.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean,
    CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK ((NOT ((policy = 'key_strict_fifo'::text) AND (singleton_key IS NULL))))
);

CREATE TABLE contractd.job_dependency (
    child_name text NOT NULL,
    child_id uuid NOT NULL,
    parent_name text NOT NULL,
    parent_id uuid NOT NULL
);

CREATE TABLE contractd.knex_migrations (
    id integer NOT NULL,
    name character varying(255),
    batch integer,
    migration_time timestamp with time zone
);

CREATE SEQUENCE contractd.knex_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE contractd.knex_migrations_id_seq OWNED BY contractd.knex_migrations.id;

CREATE TABLE contractd.knex_migrations_lock (
    index integer NOT NULL,
    is_locked integer
);

CREATE SEQUENCE contractd.knex_migrations_lock_index_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE contractd.knex_migrations_lock_index_seq OWNED BY contractd.knex_migrations_lock.index;

CREATE VIEW contractd.latest_results AS
 SELECT check_state.run_id,
    check_state.contract_id,
    check_state.major,
    check_state.version,
    check_state.server,
    check_state.check_id,
    check_state.object,
    check_state.property,
    check_state.metric,
    check_state.status,
    check_state.severity,
    check_state.value,
    check_state.expected,
    check_state.message,
    check_state.checked_at,
    check_state.method,
    check_state.expected_low,
    check_state.expected_high,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags,
    (check_state.waiver ->> 'reason'::text) AS waiver_reason,
    ((check_state.waiver ->> 'endsAt'::text))::timestamp with time zone AS waived_until
   FROM (contractd.check_state
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.view_edges (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    upstream_id text NOT NULL,
    body jsonb NOT NULL
);

CREATE VIEW contractd.lineage AS
 SELECT contract_dependencies.contract_id,
    contract_dependencies.major,
    contract_dependencies.upstream_id,
    'dependsOn'::text AS source,
    NULL::text AS server,
    NULL::text AS object,
    NULL::text AS upstream_object,
    NULL::text[] AS columns
   FROM contractd.contract_dependencies
UNION ALL
 SELECT view_edges.contract_id,
    view_edges.major,
    view_edges.upstream_id,
    'view'::text AS source,
    view_edges.server,
    b.object,
    b."upstreamObject" AS upstream_object,
    b.columns
   FROM contractd.view_edges,
    LATERAL jsonb_to_record(view_edges.body) b(object text, "upstreamObject" text, columns text[]);

CREATE TABLE contractd.outbox (
    notice_id bigint NOT NULL,
    thread text NOT NULL,
    incident_id text,
    audience text NOT NULL,
    channel text NOT NULL,
    address text NOT NULL,
    reason text NOT NULL,
    message jsonb NOT NULL,
    is_edit boolean DEFAULT false NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    retry_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    parcel_id text,
    receipt jsonb,
    error text,
    fault text,
    reported_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    sent_at timestamp with time zone,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'held'::text, 'sent'::text, 'failed'::text, 'skipped'::text])))
);

CREATE VIEW contractd.notifications AS
 SELECT outbox.notice_id AS notification_id,
    outbox.incident_id,
    outbox.audience,
    outbox.reason,
        CASE outbox.channel
            WHEN 'slackUser'::text THEN 'slack'::text
            ELSE outbox.channel
        END AS channel,
    outbox.address AS recipient,
        CASE outbox.state
            WHEN 'held'::text THEN 'failed'::text
            ELSE outbox.state
        END AS state,
    outbox.attempts,
    outbox.created_at,
    outbox.sent_at,
    outbox.error
   FROM contractd.outbox
  WHERE ((NOT outbox.is_edit) AND (outbox.state <> 'skipped'::text));

CREATE TABLE contractd.offers (
    replica_id uuid NOT NULL,
    contract_id text NOT NULL,
    major integer NOT NULL,
    digest text NOT NULL,
    offered_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

CREATE TABLE contractd.outbox_lanes (
    channel text NOT NULL,
    address text NOT NULL,
    lease_id uuid,
    leased_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    paused_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    busy_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    gather_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);

ALTER TABLE contractd.outbox ALTER COLUMN notice_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.outbox_notice_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE contractd.planned_silences (
    silence_id text NOT NULL,
    contract_ids text[] NOT NULL,
    warehouse text,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    body json NOT NULL
);

CREATE TABLE contractd.queue (
    name text NOT NULL,
    policy text NOT NULL,
    retry_limit integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    retry_delay_max integer,
    expire_seconds integer NOT NULL,
    retention_seconds integer NOT NULL,
    deletion_seconds integer NOT NULL,
    dead_letter text,
    partition boolean NOT NULL,
    table_name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    blocked_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    warning_queued integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    retained_count integer,
    retained_on timestamp with time zone,
    created_delta integer DEFAULT 0 NOT NULL,
    completed_delta integer DEFAULT 0 NOT NULL,
    failed_delta integer DEFAULT 0 NOT NULL,
    delta_on timestamp with time zone,
    delta_seconds integer,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    ready_history integer[] DEFAULT '{}'::integer[] NOT NULL,
    heartbeat_seconds integer,
    notify boolean DEFAULT false NOT NULL,
    paused_on timestamp with time zone,
    singletons_active text[],
    monitor_claim_on timestamp with time zone,
    monitor_on timestamp with time zone,
    maintain_on timestamp with time zone,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT queue_check CHECK ((dead_letter IS DISTINCT FROM name))
);

CREATE TABLE contractd.queue_stats (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
)
PARTITION BY RANGE (captured_on);

CREATE TABLE contractd.queue_stats_20261231 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE contractd.queue_stats_20270101 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE contractd.reader_discoveries (
    warehouse text NOT NULL,
    due_at timestamp with time zone NOT NULL
);

CREATE TABLE contractd.table_readers (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    object text NOT NULL,
    discovered_at timestamp with time zone NOT NULL,
    body jsonb NOT NULL
);

CREATE VIEW contractd.readers AS
 SELECT t.contract_id,
    t.major,
    c.version,
    t.server,
    t.object,
    r.name,
    r.kind,
    r.columns,
    ( SELECT (u.entry ->> 'name'::text)
           FROM jsonb_array_elements(c.consumers) WITH ORDINALITY u(entry, "position"),
            LATERAL jsonb_array_elements_text((u.entry -> 'identities'::text)) i(identity)
          WHERE ((lower(r.name) = lower(i.identity)) OR ((r.kind = 'view'::text) AND ("right"(lower(r.name), (length(i.identity) + 1)) = ('.'::text || lower(i.identity)))))
          ORDER BY u."position"
         LIMIT 1) AS consumer,
    r.through,
    r."lastReadAt" AS last_read_at,
    r."seenAt" AS seen_at,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM ((contractd.table_readers t
     JOIN contractd.monitored_contracts c USING (contract_id, major))
     LEFT JOIN contractd.contract_labels USING (contract_id, major)),
    LATERAL jsonb_to_recordset((t.body -> 'readers'::text)) r(name text, kind text, columns text[], through text[], "lastReadAt" timestamp with time zone, "seenAt" timestamp with time zone);

CREATE TABLE contractd.replicas (
    replica_id uuid NOT NULL,
    seen_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    has_left boolean DEFAULT false NOT NULL,
    files_changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    troubles text[] DEFAULT '{}'::text[] NOT NULL,
    warehouses text[] DEFAULT '{}'::text[] NOT NULL
);

CREATE TABLE contractd.run_log (
    run_id bigint NOT NULL,
    contract_id text NOT NULL,
    major integer NOT NULL,
    version text NOT NULL,
    server text NOT NULL,
    warehouse text NOT NULL,
    trigger text NOT NULL,
    scheduled_for timestamp with time zone NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    queries integer NOT NULL,
    bytes_scanned bigint,
    query_seconds double precision
);

ALTER TABLE contractd.run_log ALTER COLUMN run_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME contractd.run_log_run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE contractd.run_requests (
    request_id uuid NOT NULL,
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    run_id bigint
);

CREATE VIEW contractd.runs AS
 SELECT run_log.run_id,
    run_log.contract_id,
    run_log.major,
    run_log.version,
    run_log.server,
    run_log.warehouse,
    run_log.trigger,
    run_log.scheduled_for,
    run_log.started_at,
    run_log.finished_at,
    run_log.status,
    run_log.queries,
    run_log.bytes_scanned,
    run_log.query_seconds,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM (contractd.run_log
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.schedule (
    name text NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'cron'::text NOT NULL,
    cron text NOT NULL,
    timezone text DEFAULT 'UTC'::text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    last_job_id uuid,
    sent_on timestamp with time zone,
    CONSTRAINT schedule_kind_check CHECK ((kind = ANY (ARRAY['cron'::text, 'rrule'::text])))
);

CREATE TABLE contractd.segment_log (
    run_id bigint NOT NULL,
    value double precision,
    expected_low double precision,
    expected_high double precision,
    rank integer NOT NULL,
    check_id text NOT NULL,
    segment jsonb NOT NULL,
    status text NOT NULL,
    expected text,
    message text NOT NULL
);

CREATE VIEW contractd.segment_results AS
 SELECT s.run_id,
    r.contract_id,
    r.major,
    r.version,
    r.server,
    s.check_id,
    r.object,
    r.property,
    r.metric,
    s.segment,
    s.rank,
    s.status,
    r.severity,
    s.value,
    s.expected,
    s.message,
    r.checked_at,
    s.expected_low,
    s.expected_high,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM ((contractd.segment_log s
     JOIN contractd.result_log r USING (run_id, check_id))
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.sessions (
    cookie_digest text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    person json
);

CREATE TABLE contractd.sightings (
    contract_id text NOT NULL,
    digest text NOT NULL,
    versions jsonb NOT NULL,
    told jsonb NOT NULL,
    due_at timestamp with time zone
);

CREATE TABLE contractd.silences (
    silence_id text NOT NULL,
    contract_id text NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    body json NOT NULL
);

CREATE VIEW contractd.silence_log AS
 SELECT stored.silence_id,
    reached.contract_id,
    s.server,
    s.object,
    s."incidentId" AS incident_id,
    s.warehouse,
        CASE
            WHEN (s.downstream IS NOT NULL) THEN s."contractId"
            ELSE NULL::text
        END AS downstream_of,
    s.reason,
    s.by AS created_by,
    to_timestamp((COALESCE(s."createdAt", s."startsAt") / (1000)::double precision)) AS created_at,
    to_timestamp((s."startsAt" / (1000)::double precision)) AS starts_at,
    stored.ends_at,
    s."liftedBy" AS lifted_by,
    labels.team,
    labels.domain,
    labels.tags
   FROM (((( SELECT silences.silence_id,
            ARRAY[silences.contract_id] AS contract_ids,
            silences.ends_at,
            silences.body
           FROM contractd.silences
        UNION ALL
         SELECT planned_silences.silence_id,
            planned_silences.contract_ids,
            planned_silences.ends_at,
            planned_silences.body
           FROM contractd.planned_silences) stored
     CROSS JOIN LATERAL json_to_record(stored.body) s("contractId" text, server text, object text, "incidentId" text, warehouse text, downstream json, reason text, by text, "createdAt" double precision, "startsAt" double precision, "liftedBy" text))
     LEFT JOIN LATERAL unnest(stored.contract_ids) reached(contract_id) ON (true))
     LEFT JOIN ( SELECT DISTINCT ON (contract_labels.contract_id) contract_labels.contract_id,
            contract_labels.major,
            contract_labels.team,
            contract_labels.domain,
            contract_labels.tags
           FROM contractd.contract_labels
          ORDER BY contract_labels.contract_id, contract_labels.major DESC) labels USING (contract_id));

CREATE TABLE contractd.slo_days (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    day date NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    compliant_ms integer NOT NULL,
    violated_ms integer NOT NULL,
    unknown_ms integer NOT NULL,
    available_ms integer NOT NULL,
    unavailable_ms integer NOT NULL,
    deadlines_due integer NOT NULL,
    deadlines_met integer NOT NULL,
    deadlines_late integer NOT NULL,
    runs integer NOT NULL,
    queries integer NOT NULL,
    bytes_scanned double precision NOT NULL,
    query_seconds double precision NOT NULL,
    seconds_to_detect double precision[] NOT NULL,
    planned_ms integer DEFAULT 0 NOT NULL
)
WITH (fillfactor='80');

CREATE VIEW contractd.slo_daily AS
 SELECT slo_days.contract_id,
    slo_days.major,
    slo_days.server,
    slo_days.day,
    (((100)::double precision * (slo_days.compliant_ms)::double precision) / (NULLIF((slo_days.compliant_ms + slo_days.violated_ms), 0))::double precision) AS compliant_percent,
    (((100)::double precision * (slo_days.available_ms)::double precision) / (NULLIF((slo_days.available_ms + slo_days.unavailable_ms), 0))::double precision) AS available_percent,
    (((100)::double precision * (slo_days.unknown_ms)::double precision) / (NULLIF(((slo_days.compliant_ms + slo_days.violated_ms) + slo_days.unknown_ms), 0))::double precision) AS unknown_percent,
    slo_days.deadlines_due,
    slo_days.deadlines_met,
    ((slo_days.deadlines_due - slo_days.deadlines_met) - slo_days.deadlines_late) AS deadlines_unknown,
    ((slo_days.compliant_ms)::double precision / (1000)::double precision) AS compliant_seconds,
    ((slo_days.violated_ms)::double precision / (1000)::double precision) AS violated_seconds,
    ((slo_days.unknown_ms)::double precision / (1000)::double precision) AS unknown_seconds,
    ((slo_days.available_ms)::double precision / (1000)::double precision) AS available_seconds,
    ((slo_days.unavailable_ms)::double precision / (1000)::double precision) AS unavailable_seconds,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags,
    ((slo_days.planned_ms)::double precision / (1000)::double precision) AS planned_seconds
   FROM (contractd.slo_days
     LEFT JOIN contractd.contract_labels USING (contract_id, major));

CREATE TABLE contractd.spending (
    warehouse text NOT NULL,
    day date NOT NULL,
    contract_id text NOT NULL,
    bytes double precision NOT NULL,
    seconds double precision NOT NULL
);

CREATE TABLE contractd.stand_in_secret (
    secret text NOT NULL
);

CREATE TABLE contractd.store_health (
    probed_at timestamp with time zone,
    failure text,
    failed_at timestamp with time zone,
    outage_id uuid DEFAULT gen_random_uuid() NOT NULL,
    ended_outage_id uuid
);

CREATE TABLE contractd.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE contractd.table_watches (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    digest text NOT NULL,
    definition jsonb NOT NULL,
    token text,
    changed_at timestamp with time zone,
    pending_since timestamp with time zone,
    queued_at timestamp with time zone,
    last_writes jsonb DEFAULT '{}'::jsonb NOT NULL,
    checked_change timestamp with time zone
);

CREATE TABLE contractd.troubles (
    key text NOT NULL,
    cleared boolean NOT NULL,
    body json NOT NULL
);

CREATE TABLE contractd.unmonitored_contracts (
    contract_id text NOT NULL,
    consumers jsonb NOT NULL,
    file text NOT NULL,
    text text NOT NULL
);

CREATE TABLE contractd.version (
    version integer NOT NULL,
    cron_on timestamp with time zone,
    bam_on timestamp with time zone,
    flow_on timestamp with time zone,
    reindex_on timestamp with time zone,
    monitor_backoff_on timestamp with time zone
);

CREATE VIEW contractd.waivers AS
 SELECT c.contract_id,
    c.major,
    c.version,
    c.owner,
    w."check" AS check_id,
    w.reason,
    w.until,
    w."endsAt" AS ends_at,
    w."upTo" AS up_to,
    w.rows,
    contract_labels.team,
    contract_labels.domain,
    contract_labels.tags
   FROM ((contractd.monitored_contracts c
     JOIN contractd.contract_waivers USING (contract_id, major, digest))
     LEFT JOIN contractd.contract_labels USING (contract_id, major)),
    LATERAL jsonb_to_recordset(contract_waivers.waivers) w("check" text, reason text, until text, "endsAt" timestamp with time zone, "upTo" double precision, rows text);

CREATE TABLE contractd.warning (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    data jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE contractd.watch_polls (
    warehouse text NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    polled_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);

CREATE TABLE contractd.watches (
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    next_look_at timestamp with time zone,
    lagging_on text,
    body json NOT NULL
);

CREATE TABLE contractd.watermarks (
    warehouse text NOT NULL,
    taken_at timestamp with time zone NOT NULL,
    watermark text NOT NULL
);

CREATE TABLE contractd.weekly_digests (
    due_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY contractd.job ATTACH PARTITION contractd.job_common DEFAULT;

ALTER TABLE ONLY contractd.queue_stats ATTACH PARTITION contractd.queue_stats_20261231 FOR VALUES FROM ('2026-12-31 00:00:00+00') TO ('2027-01-01 00:00:00+00');

ALTER TABLE ONLY contractd.queue_stats ATTACH PARTITION contractd.queue_stats_20270101 FOR VALUES FROM ('2027-01-01 00:00:00+00') TO ('2027-01-02 00:00:00+00');

ALTER TABLE ONLY contractd.knex_migrations ALTER COLUMN id SET DEFAULT nextval('contractd.knex_migrations_id_seq'::regclass);

ALTER TABLE ONLY contractd.knex_migrations_lock ALTER COLUMN index SET DEFAULT nextval('contractd.knex_migrations_lock_index_seq'::regclass);

INSERT INTO contractd.audit_entries OVERRIDING SYSTEM VALUE VALUES
	(1, '2030-01-10 09:45:00+00', '2026-12-31 06:29:04.974108+00', 'root', 'system', 'cli', 'acknowledge', 'refunds', 'done', '{"incident": "gg3s37jg"}'),
	(2, '2030-01-10 09:45:00+00', '2026-12-31 06:29:07.240655+00', 'root', 'system', 'cli', 'silence', 'stock', 'done', '{"until": "2030-01-10T11:45:00.000Z", "reason": "backfill", "silence": "3cg8v6qj"}'),
	(3, '2030-01-10 09:50:01.523+00', '2026-12-31 06:29:09.697421+00', 'local', 'none', 'api', 'run', 'orders', 'done', '{"request": "0a30b6f1-ea87-43d9-8bce-8488a21c52f8"}');

INSERT INTO contractd.baselines VALUES
	('stock', 2, 'wh', 'stock.anomaly.rowCount.warning', '{"basis":"_XAI9_w2fr-ZgEVfS5rimt","readTo":1894269001617,"tallies":{"1894266000000":{"rows":1},"1894269001617":{"rows":1}},"legend":{}}'),
	('stock', 1, 'wh', 'stock.anomaly.rowCount.warning', '{"basis":"_XAI9_w2fr-ZgEVfS5rimt","readTo":1894269001615,"tallies":{"1894266000000":{"rows":1},"1894269001615":{"rows":1}},"legend":{}}'),
	('refunds', 1, 'wh', 'refunds.anomaly.rowCount.warning', '{"basis":"haZnxzeh7qVRPVwxnYg3XS","readTo":1894269001616,"tallies":{"1894266000000":{"rows":1},"1894269001616":{"rows":1}},"legend":{}}'),
	('orders', 1, 'wh', 'orders.anomaly.rowCount.warning', '{"basis":"DWxUWxwORF1EXkgL5RwrpH","readTo":1894269001619,"tallies":{"1894266000000":{"rows":1},"1894269001619":{"rows":1}},"legend":{}}');

INSERT INTO contractd.check_state VALUES
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.exists', 'orders', NULL, 'exists', 'pass', 'error', 'to exist', 'public.orders exists', 'catalog', '{"columns": [["id", "integer"], ["amount", "integer"], ["placed_at", "timestamp with time zone"]]}', NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.exists', 'orders', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.type', 'orders', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', 1, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.nullValues', 'orders', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', '{"failure": {"windows": [], "threshold": {"unit": "rows", "conditions": [{"value": "0", "operator": "="}]}, "definition": "GtPlxZ-8xD5HozdrMMCS6C"}, "reusable": {"basis": "gT4TD6mPy6UrNln2RFbLkD", "status": "fail", "answers": {"1KUHMTcLEG-pVT1ATr9P9m": "1", "8GP3V3fI0PVLK0OGvxA_Z3": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16386": {"rows": 1, "token": "c0f81cc041e57391"}}, "token": "idIrZc_jFwa8Nf42HwRWlZ", "watermark": "816:816:", "definition": "YlFkcg28GI2g28le7cO-9R"}], "measuredAt": "2030-01-10T09:50:02.010Z"}}', NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.anomaly.rowCount.warning', 'orders', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', '{"reusable": {"basis": "gT4TD6mPy6UrNln2RFbLkD", "status": "skipped", "answers": {"8GP3V3fI0PVLK0OGvxA_Z3": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16386": {"rows": 1, "token": "c0f81cc041e57391"}}, "token": "idIrZc_jFwa8Nf42HwRWlZ", "watermark": "816:816:", "definition": "YlFkcg28GI2g28le7cO-9R"}], "measuredAt": "2030-01-10T09:50:02.010Z"}}', NULL),
	(13, '2030-01-10 09:50:02.01+00', 0, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.placed_at.deadline', 'orders', 'placed_at', 'deadline', 'pass', 'error', 'data from 2030-01-10 by 2030-01-10 09:00 UTC', 'The newest row is from 2030-01-10 08:00 UTC; expected data from 2030-01-10 by 2030-01-10 09:00 UTC', 'scan', '{"reusable": {"basis": "gT4TD6mPy6UrNln2RFbLkD", "status": "pass", "answers": {"Cnlu3h0qcveE44Z_jeKllm": "2030-01-10 08:00:00+00"}, "snapshots": [{"bytes": 8192, "parts": {"16386": {"rows": 1, "token": "c0f81cc041e57391"}}, "token": "idIrZc_jFwa8Nf42HwRWlZ", "watermark": "816:816:", "definition": "YlFkcg28GI2g28le7cO-9R"}], "measuredAt": "2030-01-10T09:50:02.010Z"}}', NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', '{"columns": [["amount", "integer"]]}', NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', '{"columns": [["amount", "integer"]]}', NULL),
	(10, '2030-01-10 09:50:01.615+00', 0, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', '{"reusable": {"basis": "0qjY9lqlSj1tt1gh-lFHh0", "status": "pass", "answers": {"OOS-Kip-5jZ0lPmcUZTH_M": "0", "ypR_njz0VcClV_Bv1OcYyY": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16392": {"rows": 1, "token": "65fe4ff84861e3cc"}}, "token": "NR2RK2V2basdHMXFLajzWx", "watermark": "807:807:", "definition": "4pQiI8lkZZRAXEaKNFBiSs"}], "measuredAt": "2030-01-10T09:50:01.615Z"}}', NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', '{"reusable": {"basis": "0qjY9lqlSj1tt1gh-lFHh0", "status": "skipped", "answers": {"ypR_njz0VcClV_Bv1OcYyY": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16392": {"rows": 1, "token": "65fe4ff84861e3cc"}}, "token": "NR2RK2V2basdHMXFLajzWx", "watermark": "807:807:", "definition": "4pQiI8lkZZRAXEaKNFBiSs"}], "measuredAt": "2030-01-10T09:50:01.615Z"}}', NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.exists', 'refunds', NULL, 'exists', 'pass', 'error', 'to exist', 'public.refunds exists', 'catalog', '{"columns": [["amount", "integer"]]}', NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.exists', 'refunds', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.type', 'refunds', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', 1, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.nullValues', 'refunds', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', '{"failure": {"windows": [], "threshold": {"unit": "rows", "conditions": [{"value": "0", "operator": "="}]}, "definition": "BP5XN0um0oINfWZ8-kzWcr"}, "reusable": {"basis": "9Ekk7Zgv0n3uDYY_0eWNGB", "status": "fail", "answers": {"JvGtdxPyP1rVL7Pyhd2ClJ": "1", "v_0uQe0-IqTAiszJPo_P0J": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16389": {"rows": 1, "token": "be3452901f909537"}}, "token": "nLek6xRaQRP1QAxfFjzL1f", "watermark": "808:808:", "definition": "KOdB0X0jqemt8Zv6oAD5eC"}], "measuredAt": "2030-01-10T09:50:01.616Z"}}', NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.anomaly.rowCount.warning', 'refunds', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', '{"reusable": {"basis": "9Ekk7Zgv0n3uDYY_0eWNGB", "status": "skipped", "answers": {"JvGtdxPyP1rVL7Pyhd2ClJ": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16389": {"rows": 1, "token": "be3452901f909537"}}, "token": "nLek6xRaQRP1QAxfFjzL1f", "watermark": "808:808:", "definition": "KOdB0X0jqemt8Zv6oAD5eC"}], "measuredAt": "2030-01-10T09:50:01.616Z"}}', NULL),
	(9, '2030-01-10 09:50:01.617+00', 0, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', '{"reusable": {"basis": "ztR8Bm6mn6Xxa4fJh2T6MQ", "status": "pass", "answers": {"OOS-Kip-5jZ0lPmcUZTH_M": "0", "ypR_njz0VcClV_Bv1OcYyY": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16392": {"rows": 1, "token": "65fe4ff84861e3cc"}}, "token": "NR2RK2V2basdHMXFLajzWx", "watermark": "806:806:", "definition": "wykhUyr7at956h4zzzNdZB"}], "measuredAt": "2030-01-10T09:50:01.617Z"}}', NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', '{"reusable": {"basis": "ztR8Bm6mn6Xxa4fJh2T6MQ", "status": "skipped", "answers": {"ypR_njz0VcClV_Bv1OcYyY": "1"}, "snapshots": [{"bytes": 8192, "parts": {"16392": {"rows": 1, "token": "65fe4ff84861e3cc"}}, "token": "NR2RK2V2basdHMXFLajzWx", "watermark": "806:806:", "definition": "wykhUyr7at956h4zzzNdZB"}], "measuredAt": "2030-01-10T09:50:01.617Z"}}', NULL);

INSERT INTO contractd.column_log OVERRIDING SYSTEM VALUE VALUES
	(1, '2030-01-10 09:00:00+00', 1, 'orders', 'wh', 'orders', 'id', 'initial', 'integer', NULL, true),
	(2, '2030-01-10 09:00:00+00', 1, 'orders', 'wh', 'orders', 'amount', 'initial', 'integer', NULL, true),
	(3, '2030-01-10 09:00:00+00', 1, 'orders', 'wh', 'orders', 'placed_at', 'initial', 'timestamp with time zone', NULL, true),
	(4, '2030-01-10 09:00:00+00', 2, 'stock', 'wh', 'stock', 'amount', 'initial', 'integer', NULL, true),
	(5, '2030-01-10 09:00:00+00', 1, 'refunds', 'wh', 'refunds', 'amount', 'initial', 'integer', NULL, true),
	(6, '2030-01-10 09:00:00+00', 1, 'stock', 'wh', 'stock', 'amount', 'initial', 'integer', NULL, true);

INSERT INTO contractd.contract_labels VALUES
	('orders', 1, NULL, NULL, '{}'),
	('refunds', 1, NULL, NULL, '{}'),
	('stock', 1, NULL, NULL, '{}'),
	('stock', 2, NULL, NULL, '{}');

INSERT INTO contractd.contract_names VALUES
	('orders', 1, '644072d1275ef4ce07ca07b862bb97a5', '{orders-team@example.com}', 'orders orders.amount'),
	('refunds', 1, '95fe783540341c22991acce273555b96', '{refunds-team@example.com}', 'refunds refunds.amount'),
	('stock', 1, 'f9346da9647993cf5c8a07487d892d30', '{stock-team@example.com}', 'stock stock.amount'),
	('stock', 2, 'e571db480d4b08915e38b43c0b657e01', '{stock-team@example.com}', 'stock stock.amount');

INSERT INTO contractd.contract_tables VALUES
	('orders', 1, 'wh', 'orders', NULL, NULL, 'public', 'orders', '{}'),
	('refunds', 1, 'wh', 'refunds', NULL, NULL, 'public', 'refunds', '{}'),
	('stock', 1, 'wh', 'stock', NULL, NULL, 'public', 'stock', '{}'),
	('stock', 2, 'wh', 'stock', NULL, NULL, 'public', 'stock', '{}');

INSERT INTO contractd.incident_events OVERRIDING SYSTEM VALUE VALUES
	(1, 'n454pm8j', '2030-01-10 09:00:00+00', 'opened', NULL, 'orders.amount.nullValues'),
	(2, 'gg3s37jg', '2030-01-10 09:00:00+00', 'opened', NULL, 'refunds.amount.nullValues'),
	(3, '2vn67k44', '2030-01-10 09:00:00+00', 'opened', NULL, 'stock.amount.nullValues'),
	(4, '2gc9rh3n', '2030-01-10 09:00:00+00', 'opened', NULL, 'stock.amount.nullValues'),
	(5, '2vn67k44', '2030-01-10 09:40:00+00', 'resolved', NULL, 'repaired'),
	(6, '2gc9rh3n', '2030-01-10 09:40:00+00', 'resolved', NULL, 'repaired'),
	(7, 'gg3s37jg', '2030-01-10 09:45:00+00', 'acknowledged', 'root', NULL);

INSERT INTO contractd.incident_log VALUES
	('2vn67k44', 'violation', 'stock', 2, '2.0.0', 'wh', 'stock', 'error', 'stock-team@example.com', '2030-01-10 09:00:00+00', NULL, NULL, '2030-01-10 09:40:00+00', 'repaired', true, '{"kind":"violation","object":"stock","severity":"error","id":"2vn67k44","target":{"contractId":"stock","major":2,"server":"wh"},"contract":{"name":"stock","version":"2.0.0","owners":["stock-team@example.com"]},"openedAt":1894266000000,"problems":[],"endings":[{"check":"stock.amount.nullValues","title":"stock.amount.nullValues","property":"amount","evidence":{"title":"stock.amount.nullValues","text":"1 of 1 row is NULL; expected none","facts":[],"samples":[],"sql":"SELECT * FROM \"public\".\"stock\" AS \"stock\"\nWHERE \"stock\".\"amount\" IS NULL"},"since":1894266000000,"at":1894268400000,"how":"repaired"}],"listeners":[],"upstream":[],"borrowsSteps":true,"announcedAt":1894266000000,"resolved":{"at":1894268400000,"how":"repaired"},"relieved":[{"channel":"console","address":"stock-team@example.com"}]}', NULL),
	('2gc9rh3n', 'violation', 'stock', 1, '1.0.0', 'wh', 'stock', 'error', 'stock-team@example.com', '2030-01-10 09:00:00+00', NULL, NULL, '2030-01-10 09:40:00+00', 'repaired', true, '{"kind":"violation","object":"stock","severity":"error","id":"2gc9rh3n","target":{"contractId":"stock","major":1,"server":"wh"},"contract":{"name":"stock","version":"1.0.0","owners":["stock-team@example.com"]},"openedAt":1894266000000,"problems":[],"endings":[{"check":"stock.amount.nullValues","title":"stock.amount.nullValues","property":"amount","evidence":{"title":"stock.amount.nullValues","text":"1 of 1 row is NULL; expected none","facts":[],"samples":[],"sql":"SELECT * FROM \"public\".\"stock\" AS \"stock\"\nWHERE \"stock\".\"amount\" IS NULL"},"since":1894266000000,"at":1894268400000,"how":"repaired"}],"listeners":[],"upstream":[],"borrowsSteps":true,"announcedAt":1894266000000,"resolved":{"at":1894268400000,"how":"repaired"},"relieved":[{"channel":"console","address":"stock-team@example.com"}]}', NULL),
	('n454pm8j', 'violation', 'orders', 1, '1.0.0', 'wh', 'orders', 'error', 'orders-team@example.com', '2030-01-10 09:00:00+00', NULL, NULL, NULL, NULL, false, '{"kind":"violation","object":"orders","severity":"error","id":"n454pm8j","target":{"contractId":"orders","major":1,"server":"wh"},"contract":{"name":"orders","version":"1.0.0","owners":["orders-team@example.com"]},"openedAt":1894266000000,"problems":[{"check":"orders.amount.nullValues","metric":"nullValues","property":"amount","evidence":{"title":"orders.amount.nullValues","text":"1 of 1 row is NULL; expected none","facts":[],"samples":[],"sql":"SELECT * FROM \"public\".\"orders\" AS \"orders\"\nWHERE \"orders\".\"amount\" IS NULL"},"consumers":["finance"],"confirmedAt":1894269002010,"triedAt":1894269002010,"since":1894266000000,"owner":{"toldAt":1894266000000,"settled":true},"streak":{"breaks":1,"longestCalm":0}}],"endings":[],"listeners":[{"audience":"owner","recipient":{"channel":"console","address":"orders-team@example.com"}},{"audience":"consumer","recipient":{"channel":"console","address":"finance@example.com"},"checks":["orders.amount.nullValues"]}],"upstream":[],"borrowsSteps":true,"announcedAt":1894266000000}', NULL),
	('gg3s37jg', 'violation', 'refunds', 1, '1.0.0', 'wh', 'refunds', 'error', 'refunds-team@example.com', '2030-01-10 09:00:00+00', '2030-01-10 09:45:00+00', 'root', NULL, NULL, false, '{"kind":"violation","object":"refunds","severity":"error","id":"gg3s37jg","target":{"contractId":"refunds","major":1,"server":"wh"},"contract":{"name":"refunds","version":"1.0.0","owners":["refunds-team@example.com"]},"openedAt":1894266000000,"problems":[{"check":"refunds.amount.nullValues","metric":"nullValues","property":"amount","evidence":{"title":"refunds.amount.nullValues","text":"1 of 1 row is NULL; expected none","facts":[],"samples":[],"sql":"SELECT * FROM \"public\".\"refunds\" AS \"refunds\"\nWHERE \"refunds\".\"amount\" IS NULL"},"consumers":["finance"],"confirmedAt":1894269001616,"triedAt":1894269001616,"since":1894266000000,"owner":{"toldAt":1894266000000,"settled":true},"streak":{"breaks":1,"longestCalm":0}}],"endings":[],"listeners":[{"audience":"owner","recipient":{"channel":"console","address":"refunds-team@example.com"}},{"audience":"consumer","recipient":{"channel":"console","address":"finance@example.com"},"checks":["refunds.amount.nullValues"]}],"upstream":[],"borrowsSteps":true,"announcedAt":1894266000000,"acknowledged":{"at":1894268700000,"by":"root"}}', NULL);

INSERT INTO contractd.job_common VALUES
	('6c9a81c8-3cbd-81ac-7ddb-0f9b4e537191', 'runs-d8341256e490372010d443b7ca8e3f16', 0, '{"major": 2, "server": "wh", "trigger": "change", "schedules": {"rules": [], "contract": true}, "warehouse": "wh", "contractId": "stock", "scheduledFor": "2030-01-10T09:50:01.454Z"}', 'completed', 5, 0, 0, false, NULL, 82800, 60, '18c070c3be60e2ef8a1e2582f09b5ff7', NULL, 'e57af8be66e7bf845375ef99e460cead', NULL, '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.701959+00', '2026-12-31 06:29:09.935928+00', '2027-01-14 06:29:09.609523+00', NULL, NULL, 'stately', '2026-12-31 06:29:09.701959+00', 20, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('0b6c2ec8-1e3c-ef34-b093-8eb296cdf58b', 'runs-d8341256e490372010d443b7ca8e3f16', 0, '{"major": 1, "server": "wh", "trigger": "change", "schedules": {"rules": [], "contract": true}, "warehouse": "wh", "contractId": "refunds", "scheduledFor": "2030-01-10T09:50:01.454Z"}', 'completed', 5, 0, 0, false, NULL, 82800, 60, 'c62a3689480bbf530301bc31fd1413fb', NULL, '1964d9e6907a85fa2c2715ecf7c81750', NULL, '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.701959+00', '2026-12-31 06:29:09.96133+00', '2027-01-14 06:29:09.609523+00', NULL, NULL, 'stately', '2026-12-31 06:29:09.701959+00', 20, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('874ff792-887d-e94a-ef97-514dfe83b43e', 'runs-d8341256e490372010d443b7ca8e3f16', 0, '{"major": 1, "server": "wh", "trigger": "change", "schedules": {"rules": [], "contract": true}, "warehouse": "wh", "contractId": "stock", "scheduledFor": "2030-01-10T09:50:01.454Z"}', 'completed', 5, 0, 0, false, NULL, 82800, 60, 'f351647133620d524a8930c5730215da', NULL, 'f0e1a4b9fe86603d235770950c50bd98', NULL, '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.701959+00', '2026-12-31 06:29:09.941022+00', '2027-01-14 06:29:09.609523+00', NULL, NULL, 'stately', '2026-12-31 06:29:09.701959+00', 20, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('d9396b0b-60ef-b638-ec31-2fe6fe6830d2', 'runs-d8341256e490372010d443b7ca8e3f16', 0, '{"major": 1, "server": "wh", "trigger": "change", "schedules": {"rules": [], "contract": true}, "warehouse": "wh", "contractId": "orders", "scheduledFor": "2030-01-10T09:50:01.454Z"}', 'completed', 5, 0, 0, false, NULL, 82800, 60, '6eca22f4c1f80b168d8e523a2cb67e04', NULL, '7b0db668beb7f66e0e8429edd0a65cb0', NULL, '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.609523+00', '2026-12-31 06:29:09.701959+00', '2026-12-31 06:29:09.979196+00', '2027-01-14 06:29:09.609523+00', NULL, NULL, 'stately', '2026-12-31 06:29:09.701959+00', 20, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('195846bf-d365-752a-98d4-67ac65f28bfa', 'runs-d8341256e490372010d443b7ca8e3f16', 1, '{"major": 1, "server": "wh", "trigger": "request", "warehouse": "wh", "contractId": "orders", "scheduledFor": "2030-01-10T09:50:01.523Z", "oldestRequest": "0a30b6f1-ea87-43d9-8bce-8488a21c52f8"}', 'completed', 5, 0, 0, false, NULL, 82800, 60, '330fbd10de03f9fc90b57d416f8298a3', NULL, '7b0db668beb7f66e0e8429edd0a65cb0', NULL, '2026-12-31 06:29:10.079436+00', '2026-12-31 06:29:10.079436+00', '2026-12-31 06:29:10.109579+00', '2026-12-31 06:29:10.179638+00', '2027-01-14 06:29:10.079436+00', NULL, NULL, 'stately', '2026-12-31 06:29:10.109579+00', 20, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO contractd.knex_migrations VALUES
	(1, '001-history', 1, '2026-12-31 06:29:00.139+00'),
	(2, '002-incidents', 1, '2026-12-31 06:29:00.16+00'),
	(3, '003-outbox', 1, '2026-12-31 06:29:00.171+00'),
	(4, '004-slo', 1, '2026-12-31 06:29:00.178+00'),
	(5, '005-notice-periods', 1, '2026-12-31 06:29:00.18+00'),
	(6, '006-requests', 1, '2026-12-31 06:29:00.183+00'),
	(7, '007-spending', 1, '2026-12-31 06:29:00.186+00'),
	(8, '008-learned', 1, '2026-12-31 06:29:00.19+00'),
	(9, '009-store-health', 1, '2026-12-31 06:29:00.193+00'),
	(10, '010-table-watches', 1, '2026-12-31 06:29:00.196+00'),
	(11, '011-segments', 1, '2026-12-31 06:29:00.202+00'),
	(12, '012-diagnoses', 1, '2026-12-31 06:29:00.204+00'),
	(13, '013-column-history', 1, '2026-12-31 06:29:00.207+00'),
	(14, '014-lineage', 1, '2026-12-31 06:29:00.218+00'),
	(15, '015-readers', 1, '2026-12-31 06:29:00.221+00'),
	(16, '016-waivers', 1, '2026-12-31 06:29:00.225+00'),
	(17, '017-access', 1, '2026-12-31 06:29:00.231+00'),
	(18, '018-planned-work', 1, '2026-12-31 06:29:00.234+00'),
	(19, '019-teams', 1, '2026-12-31 06:29:00.239+00'),
	(20, '020-views', 1, '2026-12-31 06:29:00.273+00'),
	(21, '021-checked-changes', 1, '2026-12-31 06:29:00.277+00'),
	(22, '022-expected-marks', 1, '2026-12-31 06:29:00.279+00'),
	(23, '023-contract-names', 1, '2026-12-31 06:29:00.282+00');

INSERT INTO contractd.knex_migrations_lock VALUES
	(1, 0);

INSERT INTO contractd.monitored_contracts VALUES
	('orders', 1, '1.0.0', NULL, 'active', NULL, 'orders-team@example.com', '[{"name": "finance", "version": "^1", "contacts": ["finance@example.com"]}]', '/srv/contractd/contracts', '/srv/contractd/contracts/orders.yaml', 'apiVersion: v3.1.0
kind: DataContract
id: orders
version: 1.0.0
team: { members: [{ username: orders-team@example.com, role: owner }] }
customProperties:
  - property: contractd
    value:
      schedule: "0 6 * * *"
      slo: 99
      consumers: [{ name: finance, contacts: [finance@example.com] }]
schema:
  - name: orders
    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]
    properties: [{ name: amount, logicalType: integer, required: true }]
status: active
slaProperties: [{ property: timeOfAvailability, value: "09:00Z", element: orders.placed_at }]
', '644072d1275ef4ce07ca07b862bb97a5', '2026-12-31 06:29:00.516081+00', '644072d1275ef4ce07ca07b862bb97a5'),
	('refunds', 1, '1.0.0', NULL, 'active', NULL, 'refunds-team@example.com', '[{"name": "finance", "version": "^1", "contacts": ["finance@example.com"]}]', '/srv/contractd/contracts', '/srv/contractd/contracts/refunds.yaml', 'apiVersion: v3.1.0
kind: DataContract
id: refunds
version: 1.0.0
team: { members: [{ username: refunds-team@example.com, role: owner }] }
customProperties:
  - property: contractd
    value:
      schedule: "0 6 * * *"
      slo: 99
      consumers: [{ name: finance, contacts: [finance@example.com] }]
schema:
  - name: refunds
    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]
    properties: [{ name: amount, logicalType: integer, required: true }]
status: active
', '95fe783540341c22991acce273555b96', '2026-12-31 06:29:00.516152+00', '95fe783540341c22991acce273555b96'),
	('stock', 1, '1.0.0', NULL, 'deprecated', NULL, 'stock-team@example.com', '[{"name": "finance", "version": "^1", "contacts": ["finance@example.com"]}]', '/srv/contractd/contracts', '/srv/contractd/contracts/stock-v1.yaml', 'apiVersion: v3.1.0
kind: DataContract
id: stock
version: 1.0.0
team: { members: [{ username: stock-team@example.com, role: owner }] }
customProperties:
  - property: contractd
    value:
      schedule: "0 6 * * *"
      slo: 99
      consumers: [{ name: finance, contacts: [finance@example.com] }]
schema:
  - name: stock
    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]
    properties: [{ name: amount, logicalType: integer, required: true }]
status: deprecated
slaProperties: [{ property: endOfLife, value: "2030-06-01" }]
', 'f9346da9647993cf5c8a07487d892d30', '2026-12-31 06:29:00.51616+00', 'f9346da9647993cf5c8a07487d892d30'),
	('stock', 2, '2.0.0', NULL, 'active', NULL, 'stock-team@example.com', '[{"name": "finance", "version": "^2", "contacts": ["finance@example.com"]}]', '/srv/contractd/contracts', '/srv/contractd/contracts/stock-v2.yaml', 'apiVersion: v3.1.0
kind: DataContract
id: stock
version: 2.0.0
team: { members: [{ username: stock-team@example.com, role: owner }] }
customProperties:
  - property: contractd
    value:
      schedule: "0 6 * * *"
      slo: 99
      consumers: [{ name: finance, contacts: [finance@example.com] }]
schema:
  - name: stock
    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]
    properties: [{ name: amount, logicalType: integer, required: true }]
status: active
', 'e571db480d4b08915e38b43c0b657e01', '2026-12-31 06:29:00.516163+00', 'e571db480d4b08915e38b43c0b657e01');

INSERT INTO contractd.offers VALUES
	('a62b75d9-bea3-45a8-a88e-515ef0ee5871', 'orders', 1, '644072d1275ef4ce07ca07b862bb97a5', '2026-12-31 06:29:00.506565+00'),
	('a62b75d9-bea3-45a8-a88e-515ef0ee5871', 'refunds', 1, '95fe783540341c22991acce273555b96', '2026-12-31 06:29:00.506745+00'),
	('a62b75d9-bea3-45a8-a88e-515ef0ee5871', 'stock', 1, 'f9346da9647993cf5c8a07487d892d30', '2026-12-31 06:29:00.506767+00'),
	('a62b75d9-bea3-45a8-a88e-515ef0ee5871', 'stock', 2, 'e571db480d4b08915e38b43c0b657e01', '2026-12-31 06:29:00.506774+00'),
	('ef48c08f-c5d9-4681-bdfc-ff36ed1945ac', 'orders', 1, '644072d1275ef4ce07ca07b862bb97a5', '2026-12-31 06:29:02.597487+00'),
	('ef48c08f-c5d9-4681-bdfc-ff36ed1945ac', 'refunds', 1, '95fe783540341c22991acce273555b96', '2026-12-31 06:29:02.597542+00'),
	('ef48c08f-c5d9-4681-bdfc-ff36ed1945ac', 'stock', 1, 'f9346da9647993cf5c8a07487d892d30', '2026-12-31 06:29:02.59757+00'),
	('ef48c08f-c5d9-4681-bdfc-ff36ed1945ac', 'stock', 2, 'e571db480d4b08915e38b43c0b657e01', '2026-12-31 06:29:02.597583+00'),
	('5905f315-3a09-4c58-a01f-7192e584bbc1', 'orders', 1, '644072d1275ef4ce07ca07b862bb97a5', '2026-12-31 06:29:09.555924+00'),
	('5905f315-3a09-4c58-a01f-7192e584bbc1', 'refunds', 1, '95fe783540341c22991acce273555b96', '2026-12-31 06:29:09.555964+00'),
	('5905f315-3a09-4c58-a01f-7192e584bbc1', 'stock', 1, 'f9346da9647993cf5c8a07487d892d30', '2026-12-31 06:29:09.555972+00'),
	('5905f315-3a09-4c58-a01f-7192e584bbc1', 'stock', 2, 'e571db480d4b08915e38b43c0b657e01', '2026-12-31 06:29:09.555976+00');

INSERT INTO contractd.outbox OVERRIDING SYSTEM VALUE VALUES
	(1, 'n454pm8j', 'n454pm8j', 'owner', 'console', 'orders-team@example.com', 'opened', '{"facts": [{"text": "orders 1.0.0 on wh", "label": "Contract"}, {"text": "orders-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}, {"text": "finance", "label": "Consumers affected"}, {"text": "contractd ack n454pm8j", "label": "To acknowledge"}], "state": "open", "title": "Contract broken: orders", "summary": "1 check is failing.", "findings": [{"sql": "SELECT * FROM \"public\".\"orders\" AS \"orders\"\nWHERE \"orders\".\"amount\" IS NULL", "text": "1 of 1 row is NULL; expected none", "facts": [], "title": "orders.amount.nullValues"}], "mentions": ["orders-team@example.com"], "severity": "error", "actionable": true}', false, 'sent', 1, '-infinity', 'e66cbb4c1eeeff9924927756a82cb4f0', '{"id": "e66cbb4c1eeeff9924927756a82cb4f0"}', NULL, NULL, NULL, '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00'),
	(2, 'gg3s37jg', 'gg3s37jg', 'owner', 'console', 'refunds-team@example.com', 'opened', '{"facts": [{"text": "refunds 1.0.0 on wh", "label": "Contract"}, {"text": "refunds-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}, {"text": "finance", "label": "Consumers affected"}, {"text": "contractd ack gg3s37jg", "label": "To acknowledge"}], "state": "open", "title": "Contract broken: refunds", "summary": "1 check is failing.", "findings": [{"sql": "SELECT * FROM \"public\".\"refunds\" AS \"refunds\"\nWHERE \"refunds\".\"amount\" IS NULL", "text": "1 of 1 row is NULL; expected none", "facts": [], "title": "refunds.amount.nullValues"}], "mentions": ["refunds-team@example.com"], "severity": "error", "actionable": true}', false, 'sent', 1, '-infinity', '0038e38531fb1bc192c274f580356d60', '{"id": "0038e38531fb1bc192c274f580356d60"}', NULL, NULL, NULL, '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00'),
	(3, '2vn67k44', '2vn67k44', 'owner', 'console', 'stock-team@example.com', 'opened', '{"facts": [{"text": "stock 2.0.0 on wh", "label": "Contract"}, {"text": "stock-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}, {"text": "finance", "label": "Consumers affected"}, {"text": "contractd ack 2vn67k44", "label": "To acknowledge"}], "state": "open", "title": "Contract broken: stock", "summary": "1 check is failing.", "findings": [{"sql": "SELECT * FROM \"public\".\"stock\" AS \"stock\"\nWHERE \"stock\".\"amount\" IS NULL", "text": "1 of 1 row is NULL; expected none", "facts": [], "title": "stock.amount.nullValues"}], "mentions": ["stock-team@example.com"], "severity": "error", "actionable": true}', false, 'sent', 1, '-infinity', 'f3fec6f56e7bd46644f1cfb4c34f4720', '{"id": "f3fec6f56e7bd46644f1cfb4c34f4720"}', NULL, NULL, NULL, '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00'),
	(4, '2gc9rh3n', '2gc9rh3n', 'owner', 'console', 'stock-team@example.com', 'opened', '{"facts": [{"text": "stock 1.0.0 on wh", "label": "Contract"}, {"text": "stock-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}, {"text": "finance", "label": "Consumers affected"}, {"text": "contractd ack 2gc9rh3n", "label": "To acknowledge"}], "state": "open", "title": "Contract broken: stock", "summary": "1 check is failing.", "findings": [{"sql": "SELECT * FROM \"public\".\"stock\" AS \"stock\"\nWHERE \"stock\".\"amount\" IS NULL", "text": "1 of 1 row is NULL; expected none", "facts": [], "title": "stock.amount.nullValues"}], "mentions": ["stock-team@example.com"], "severity": "error", "actionable": true}', false, 'sent', 1, '-infinity', '56bbd3ad727302f8d34ed626e7e12a3a', '{"id": "56bbd3ad727302f8d34ed626e7e12a3a"}', NULL, NULL, NULL, '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00'),
	(5, '20ace0f2-2390-4e43-8cc3-2a31a7fe351c-0', NULL, 'consumer', 'console', 'finance@example.com', 'deprecated', '{"facts": [{"text": "stock 1.0.0", "label": "Contract"}, {"text": "stock-team@example.com", "label": "Owner"}], "state": "info", "title": "stock version 1 is deprecated", "summary": "finance uses stock version 1, which ends on 2030-06-01 00:00 UTC. Move to version 2.0.0, in which nothing that you use has changed, and have the contract say so.", "findings": [], "mentions": [], "severity": "warning", "actionable": false}', false, 'sent', 1, '-infinity', '5ad564e7854d178d24e0560306afc6ca', '{"id": "5ad564e7854d178d24e0560306afc6ca"}', NULL, NULL, NULL, '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00'),
	(6, 'n454pm8j', 'n454pm8j', 'consumer', 'console', 'finance@example.com', 'opened', '{"facts": [{"text": "orders 1.0.0 on wh", "label": "Contract"}, {"text": "orders-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}], "state": "open", "title": "Contract broken: orders", "summary": "Data that you use is failing 1 check. Its owner has been alerted, and you will be notified when it is resolved.", "findings": [{"text": "1 of 1 row is NULL; expected none", "facts": [], "title": "orders.amount.nullValues"}], "mentions": [], "severity": "error", "actionable": false}', false, 'sent', 1, '-infinity', 'd59ee704c2b9ab8787b082c942c62100', '{"id": "d59ee704c2b9ab8787b082c942c62100"}', NULL, NULL, NULL, '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00'),
	(7, '2vn67k44', '2vn67k44', 'owner', 'console', 'stock-team@example.com', 'resolved', '{"facts": [{"text": "stock 2.0.0 on wh", "label": "Contract"}, {"text": "stock-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "From"}, {"text": "2030-01-10 09:40 UTC", "label": "Until"}], "state": "resolved", "title": "Resolved: stock", "summary": "It ended after 40m.", "findings": [{"text": "The data passes again.", "facts": [], "title": "stock.amount.nullValues"}], "mentions": [], "severity": "error", "actionable": false}', false, 'sent', 1, '-infinity', 'a40208a3a492dd2c4c83a78be258896e', '{"id": "a40208a3a492dd2c4c83a78be258896e"}', NULL, NULL, NULL, '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00'),
	(8, '2gc9rh3n', '2gc9rh3n', 'owner', 'console', 'stock-team@example.com', 'resolved', '{"facts": [{"text": "stock 1.0.0 on wh", "label": "Contract"}, {"text": "stock-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "From"}, {"text": "2030-01-10 09:40 UTC", "label": "Until"}], "state": "resolved", "title": "Resolved: stock", "summary": "It ended after 40m.", "findings": [{"text": "The data passes again.", "facts": [], "title": "stock.amount.nullValues"}], "mentions": [], "severity": "error", "actionable": false}', false, 'sent', 1, '-infinity', '02f71769b9a478ea291bd59263579d8f', '{"id": "02f71769b9a478ea291bd59263579d8f"}', NULL, NULL, NULL, '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00'),
	(9, 'gg3s37jg', 'gg3s37jg', 'consumer', 'console', 'finance@example.com', 'opened', '{"facts": [{"text": "refunds 1.0.0 on wh", "label": "Contract"}, {"text": "refunds-team@example.com", "label": "Owner"}, {"text": "2030-01-10 09:00 UTC", "label": "Since"}], "state": "open", "title": "Contract broken: refunds", "summary": "Data that you use is failing 1 check. Its owner has been alerted, and you will be notified when it is resolved.", "findings": [{"text": "1 of 1 row is NULL; expected none", "facts": [], "title": "refunds.amount.nullValues"}], "mentions": [], "severity": "error", "actionable": false}', false, 'sent', 1, '-infinity', '08f4600f8058afff9dc9afa6af7d5b46', '{"id": "08f4600f8058afff9dc9afa6af7d5b46"}', NULL, NULL, NULL, '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00'),
	(10, 'silence:3cg8v6qj', NULL, 'owner', 'console', 'stock-team@example.com', 'silenced', '{"facts": [{"text": "backfill", "label": "Reason"}, {"text": "contractd silence --lift 3cg8v6qj", "label": "To end it"}], "state": "info", "title": "Alerts silenced: stock", "summary": "root has silenced the alerts until 2030-01-10 11:45 UTC. The checks keep running, and what still fails at the end will alert.", "findings": [], "mentions": [], "severity": "warning", "actionable": false}', false, 'sent', 1, '-infinity', '4abef36ab559f362b162f7c9058102e7', '{"id": "4abef36ab559f362b162f7c9058102e7"}', NULL, NULL, NULL, '2030-01-10 09:45:00+00', '2030-01-10 09:50:01.69+00');

INSERT INTO contractd.outbox_lanes VALUES
	('console', 'orders-team@example.com', NULL, '-infinity', '2026-12-31 06:29:01.17399+00', '2026-12-31 06:29:01.17399+00', '-infinity'),
	('console', 'refunds-team@example.com', NULL, '-infinity', '2026-12-31 06:29:01.189258+00', '2026-12-31 06:29:01.189258+00', '-infinity'),
	('console', 'finance@example.com', NULL, '-infinity', '2026-12-31 06:29:03.017908+00', '2026-12-31 06:29:03.017908+00', '-infinity'),
	('console', 'stock-team@example.com', NULL, '-infinity', '2026-12-31 06:29:09.828395+00', '2026-12-31 06:29:09.828395+00', '-infinity');

INSERT INTO contractd.queue VALUES
	('runs-d8341256e490372010d443b7ca8e3f16', 'stately', 5, 0, false, NULL, 82800, 1209600, 60, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', 20, false, NULL, NULL, NULL, NULL, NULL, '2026-12-31 06:29:09.107342+00', '2026-12-31 06:29:09.107342+00');

INSERT INTO contractd.replicas VALUES
	('a62b75d9-bea3-45a8-a88e-515ef0ee5871', '2026-12-31 06:29:00.504406+00', true, '2026-12-31 06:29:00.504406+00', '{}', '{wh}'),
	('ef48c08f-c5d9-4681-bdfc-ff36ed1945ac', '2026-12-31 06:29:02.593372+00', true, '2026-12-31 06:29:02.593372+00', '{}', '{wh}'),
	('5905f315-3a09-4c58-a01f-7192e584bbc1', '2026-12-31 06:29:09.551536+00', true, '2026-12-31 06:29:09.551536+00', '{}', '{wh}');

INSERT INTO contractd.result_log VALUES
	(1, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.exists', 'orders', NULL, 'exists', 'pass', 'error', 'to exist', 'public.orders exists', 'catalog', NULL, NULL),
	(1, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.exists', 'orders', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(1, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.type', 'orders', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(1, '2030-01-10 09:00:00+00', 1, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.nullValues', 'orders', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(1, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.anomaly.rowCount.warning', 'orders', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(1, '2030-01-10 09:00:00+00', 0, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.placed_at.deadline', 'orders', 'placed_at', 'deadline', 'pass', 'error', 'data from 2030-01-10 by 2030-01-10 09:00 UTC', 'The newest row is from 2030-01-10 08:00 UTC; expected data from 2030-01-10 by 2030-01-10 09:00 UTC', 'scan', '2030-01-10 08:00:00+00', NULL),
	(2, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(2, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(2, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(2, '2030-01-10 09:00:00+00', 1, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(2, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(3, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.exists', 'refunds', NULL, 'exists', 'pass', 'error', 'to exist', 'public.refunds exists', 'catalog', NULL, NULL),
	(3, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.exists', 'refunds', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(3, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.type', 'refunds', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(3, '2030-01-10 09:00:00+00', 1, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.nullValues', 'refunds', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(3, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.anomaly.rowCount.warning', 'refunds', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(4, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(4, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(4, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(4, '2030-01-10 09:00:00+00', 1, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(4, '2030-01-10 09:00:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.exists', 'orders', NULL, 'exists', 'pass', 'error', 'to exist', 'public.orders exists', 'catalog', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.exists', 'orders', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.type', 'orders', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', 1, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.nullValues', 'orders', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.anomaly.rowCount.warning', 'orders', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(5, '2030-01-10 09:40:00+00', 0, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.placed_at.deadline', 'orders', 'placed_at', 'deadline', 'pass', 'error', 'data from 2030-01-10 by 2030-01-10 09:00 UTC', 'The newest row is from 2030-01-10 08:00 UTC; expected data from 2030-01-10 by 2030-01-10 09:00 UTC', 'scan', '2030-01-10 08:00:00+00', NULL),
	(6, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(6, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(6, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(6, '2030-01-10 09:40:00+00', 0, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', NULL, NULL),
	(6, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(7, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(7, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(7, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(7, '2030-01-10 09:40:00+00', 0, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', NULL, NULL),
	(7, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(8, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.exists', 'refunds', NULL, 'exists', 'pass', 'error', 'to exist', 'public.refunds exists', 'catalog', NULL, NULL),
	(8, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.exists', 'refunds', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(8, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.type', 'refunds', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(8, '2030-01-10 09:40:00+00', 1, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.nullValues', 'refunds', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(8, '2030-01-10 09:40:00+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.anomaly.rowCount.warning', 'refunds', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', 0, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', NULL, NULL),
	(10, '2030-01-10 09:50:01.615+00', NULL, NULL, NULL, 1, 'stock', '1.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.exists', 'stock', NULL, 'exists', 'pass', 'error', 'to exist', 'public.stock exists', 'catalog', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.exists', 'stock', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.type', 'stock', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', 0, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.amount.nullValues', 'stock', 'amount', 'nullValues', 'pass', 'error', 'none', '0 of 1 row are NULL; expected none', 'scan', NULL, NULL),
	(9, '2030-01-10 09:50:01.617+00', NULL, NULL, NULL, 2, 'stock', '2.0.0', 'wh', 'stock.anomaly.rowCount.warning', 'stock', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.exists', 'refunds', NULL, 'exists', 'pass', 'error', 'to exist', 'public.refunds exists', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.exists', 'refunds', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.type', 'refunds', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', 1, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.amount.nullValues', 'refunds', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(11, '2030-01-10 09:50:01.616+00', NULL, NULL, NULL, 1, 'refunds', '1.0.0', 'wh', 'refunds.anomaly.rowCount.warning', 'refunds', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.exists', 'orders', NULL, 'exists', 'pass', 'error', 'to exist', 'public.orders exists', 'catalog', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.exists', 'orders', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.type', 'orders', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', 1, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.nullValues', 'orders', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.anomaly.rowCount.warning', 'orders', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(12, '2030-01-10 09:50:01.619+00', 0, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.placed_at.deadline', 'orders', 'placed_at', 'deadline', 'pass', 'error', 'data from 2030-01-10 by 2030-01-10 09:00 UTC', 'The newest row is from 2030-01-10 08:00 UTC; expected data from 2030-01-10 by 2030-01-10 09:00 UTC', 'scan', '2030-01-10 08:00:00+00', NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.exists', 'orders', NULL, 'exists', 'pass', 'error', 'to exist', 'public.orders exists', 'catalog', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.exists', 'orders', 'amount', 'exists', 'pass', 'error', 'to exist', 'It exists', 'catalog', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.type', 'orders', 'amount', 'type', 'pass', 'error', 'integer', 'The type is integer; expected integer', 'catalog', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', 1, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.amount.nullValues', 'orders', 'amount', 'nullValues', 'fail', 'error', 'none', '1 of 1 row is NULL; expected none', 'scan', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', NULL, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.anomaly.rowCount.warning', 'orders', NULL, 'anomaly', 'skipped', 'warning', NULL, 'Still learning: it needs runs on 14 earlier days at this time of day, and has 0', 'scan', NULL, NULL),
	(13, '2030-01-10 09:50:02.01+00', 0, NULL, NULL, 1, 'orders', '1.0.0', 'wh', 'orders.placed_at.deadline', 'orders', 'placed_at', 'deadline', 'pass', 'error', 'data from 2030-01-10 by 2030-01-10 09:00 UTC', 'The newest row is from 2030-01-10 08:00 UTC; expected data from 2030-01-10 by 2030-01-10 09:00 UTC', 'scan', '2030-01-10 08:00:00+00', NULL);

INSERT INTO contractd.run_log OVERRIDING SYSTEM VALUE VALUES
	(1, 'orders', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', 'fail', 1, NULL, 0.011180163999999876),
	(2, 'stock', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', 'fail', 1, NULL, 0.05098344099999986),
	(3, 'refunds', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', 'fail', 1, NULL, 0.009760364999999637),
	(4, 'stock', 2, '2.0.0', 'wh', 'wh', 'once', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', '2030-01-10 09:00:00+00', 'fail', 1, NULL, 0.04501467400000001),
	(5, 'orders', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', 'fail', 1, NULL, 0.004392565000000104),
	(6, 'stock', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', 'pass', 1, NULL, 0.05208712700000001),
	(7, 'stock', 2, '2.0.0', 'wh', 'wh', 'once', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', 'pass', 1, NULL, 0.047408835999999836),
	(8, 'refunds', 1, '1.0.0', 'wh', 'wh', 'once', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', '2030-01-10 09:40:00+00', 'fail', 1, NULL, 0.042851515999999944),
	(9, 'stock', 2, '2.0.0', 'wh', 'wh', 'change', '2030-01-10 09:50:01.454+00', '2030-01-10 09:50:01.617+00', '2030-01-10 09:50:01.808+00', 'pass', 1, NULL, 0.0033800139999998462),
	(10, 'stock', 1, '1.0.0', 'wh', 'wh', 'change', '2030-01-10 09:50:01.454+00', '2030-01-10 09:50:01.615+00', '2030-01-10 09:50:01.813+00', 'pass', 1, NULL, 0.015686928999999964),
	(11, 'refunds', 1, '1.0.0', 'wh', 'wh', 'change', '2030-01-10 09:50:01.454+00', '2030-01-10 09:50:01.616+00', '2030-01-10 09:50:01.829+00', 'fail', 1, NULL, 0.023898933999999827),
	(12, 'orders', 1, '1.0.0', 'wh', 'wh', 'change', '2030-01-10 09:50:01.454+00', '2030-01-10 09:50:01.619+00', '2030-01-10 09:50:01.851+00', 'fail', 1, NULL, 0.002801961000000119),
	(13, 'orders', 1, '1.0.0', 'wh', 'wh', 'request', '2030-01-10 09:50:01.523+00', '2030-01-10 09:50:02.01+00', '2030-01-10 09:50:02.051+00', 'fail', 1, NULL, 0.004668316000000232);

INSERT INTO contractd.run_requests VALUES
	('0a30b6f1-ea87-43d9-8bce-8488a21c52f8', 'orders', 1, 'wh', 'local', '2030-01-10 09:50:01.523+00', 13);

INSERT INTO contractd.sightings VALUES
	('orders', '644072d1275ef4ce07ca07b862bb97a5', '[{"file": "/srv/contractd/contracts/orders.yaml", "text": "apiVersion: v3.1.0\nkind: DataContract\nid: orders\nversion: 1.0.0\nteam: { members: [{ username: orders-team@example.com, role: owner }] }\ncustomProperties:\n  - property: contractd\n    value:\n      schedule: \"0 6 * * *\"\n      slo: 99\n      consumers: [{ name: finance, contacts: [finance@example.com] }]\nschema:\n  - name: orders\n    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]\n    properties: [{ name: amount, logicalType: integer, required: true }]\nstatus: active\nslaProperties: [{ property: timeOfAvailability, value: \"09:00Z\", element: orders.placed_at }]\n"}]', '[]', NULL),
	('refunds', '95fe783540341c22991acce273555b96', '[{"file": "/srv/contractd/contracts/refunds.yaml", "text": "apiVersion: v3.1.0\nkind: DataContract\nid: refunds\nversion: 1.0.0\nteam: { members: [{ username: refunds-team@example.com, role: owner }] }\ncustomProperties:\n  - property: contractd\n    value:\n      schedule: \"0 6 * * *\"\n      slo: 99\n      consumers: [{ name: finance, contacts: [finance@example.com] }]\nschema:\n  - name: refunds\n    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]\n    properties: [{ name: amount, logicalType: integer, required: true }]\nstatus: active\n"}]', '[]', NULL),
	('stock', 'f9346da9647993cf5c8a07487d892d30 e571db480d4b08915e38b43c0b657e01', '[{"file": "/srv/contractd/contracts/stock-v1.yaml", "text": "apiVersion: v3.1.0\nkind: DataContract\nid: stock\nversion: 1.0.0\nteam: { members: [{ username: stock-team@example.com, role: owner }] }\ncustomProperties:\n  - property: contractd\n    value:\n      schedule: \"0 6 * * *\"\n      slo: 99\n      consumers: [{ name: finance, contacts: [finance@example.com] }]\nschema:\n  - name: stock\n    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]\n    properties: [{ name: amount, logicalType: integer, required: true }]\nstatus: deprecated\nslaProperties: [{ property: endOfLife, value: \"2030-06-01\" }]\n"}, {"file": "/srv/contractd/contracts/stock-v2.yaml", "text": "apiVersion: v3.1.0\nkind: DataContract\nid: stock\nversion: 2.0.0\nteam: { members: [{ username: stock-team@example.com, role: owner }] }\ncustomProperties:\n  - property: contractd\n    value:\n      schedule: \"0 6 * * *\"\n      slo: 99\n      consumers: [{ name: finance, contacts: [finance@example.com] }]\nschema:\n  - name: stock\n    quality: [{ type: custom, engine: contractd, implementation: { anomaly: rowCount } }]\n    properties: [{ name: amount, logicalType: integer, required: true }]\nstatus: active\n"}]', '["[1,\"2030-06-01T00:00:00.000Z\",\"finance\",\"deprecated\",2]"]', '2030-05-25 00:00:00+00');

INSERT INTO contractd.silences VALUES
	('3cg8v6qj', 'stock', '2030-01-10 11:45:00+00', '{"contractId":"stock","server":null,"object":null,"incidentId":null,"id":"3cg8v6qj","by":"root","reason":"backfill","createdAt":1894268700000,"startsAt":1894268700000,"endsAt":1894275900000}');

INSERT INTO contractd.slo_days VALUES
	('stock', 2, 'wh', '2030-01-10', '2030-01-10 00:00:00+00', 601617, 2400000, 0, 3001617, 0, 0, 0, 0, 3, 3, 0, 0.0958035239999997, '{}', 0),
	('refunds', 1, 'wh', '2030-01-10', '2030-01-10 00:00:00+00', 0, 3001616, 0, 3001616, 0, 0, 0, 0, 3, 3, 0, 0.07651081499999941, '{}', 0),
	('stock', 1, 'wh', '2030-01-10', '2030-01-10 00:00:00+00', 601615, 2400000, 0, 3001615, 0, 0, 0, 0, 3, 3, 0, 0.11875749699999982, '{}', 0),
	('orders', 1, 'wh', '2030-01-10', '2030-01-10 00:00:00+00', 0, 3002010, 0, 3002010, 0, 1, 1, 0, 4, 4, 0, 0.02304300600000033, '{}', 0);

INSERT INTO contractd.spending VALUES
	('wh', '2030-01-10', 'stock', 0, 0.21456102099999955),
	('wh', '2030-01-10', 'refunds', 0, 0.07651081499999941),
	('wh', '2030-01-10', 'orders', 0, 0.02304300600000033);

INSERT INTO contractd.stand_in_secret VALUES
	('b22a80ba6cab54c7c47a0322f551e858a04edfbe9b188530e15aee3168205cb5');

INSERT INTO contractd.store_health VALUES
	('2026-12-31 06:29:09.047833+00', NULL, NULL, '8916cc92-048a-4065-a165-8e316f666779', NULL);

INSERT INTO contractd.targets VALUES
	('refunds', 1, 'wh', 'wh', '95fe783540341c22991acce273555b96', '{"schedule": "0 6 * * *", "timezone": "UTC", "ruleSchedules": []}', false, '2030-01-11 06:00:00+00', '2030-01-10 09:50:01.454+00', '{"compliance":[{"check":"refunds.exists","state":"good","passedAt":1894269001616,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"refunds.amount.exists","state":"good","passedAt":1894269001616,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"refunds.amount.type","state":"good","passedAt":1894269001616,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"refunds.amount.nullValues","state":"bad","failingSince":1894266000000,"dueAt":1894341600000,"overdueAt":1894345200000}],"availability":[{"check":"refunds.exists","state":"good","passedAt":1894269001616,"dueAt":1894341600000,"overdueAt":1894345200000}],"postedUntil":1894269001616,"timezone":"UTC","objectives":{"slo":99},"deadlines":[]}', '2030-01-11 07:00:00+00'),
	('stock', 2, 'wh', 'wh', 'e571db480d4b08915e38b43c0b657e01', '{"schedule": "0 6 * * *", "timezone": "UTC", "ruleSchedules": []}', false, '2030-01-11 06:00:00+00', '2030-01-10 09:50:01.454+00', '{"compliance":[{"check":"stock.exists","state":"good","passedAt":1894269001617,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.exists","state":"good","passedAt":1894269001617,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.type","state":"good","passedAt":1894269001617,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.nullValues","state":"good","passedAt":1894269001617,"dueAt":1894341600000,"overdueAt":1894345200000}],"availability":[{"check":"stock.exists","state":"good","passedAt":1894269001617,"dueAt":1894341600000,"overdueAt":1894345200000}],"postedUntil":1894269001617,"timezone":"UTC","objectives":{"slo":99},"deadlines":[]}', '2030-01-11 07:00:00+00'),
	('stock', 1, 'wh', 'wh', 'f9346da9647993cf5c8a07487d892d30', '{"schedule": "0 6 * * *", "timezone": "UTC", "ruleSchedules": []}', false, '2030-01-11 06:00:00+00', '2030-01-10 09:50:01.454+00', '{"compliance":[{"check":"stock.exists","state":"good","passedAt":1894269001615,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.exists","state":"good","passedAt":1894269001615,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.type","state":"good","passedAt":1894269001615,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"stock.amount.nullValues","state":"good","passedAt":1894269001615,"dueAt":1894341600000,"overdueAt":1894345200000}],"availability":[{"check":"stock.exists","state":"good","passedAt":1894269001615,"dueAt":1894341600000,"overdueAt":1894345200000}],"postedUntil":1894269001615,"timezone":"UTC","objectives":{"slo":99},"deadlines":[]}', '2030-01-11 07:00:00+00'),
	('orders', 1, 'wh', 'wh', '644072d1275ef4ce07ca07b862bb97a5', '{"schedule": "0 6 * * *", "timezone": "UTC", "ruleSchedules": []}', false, '2030-01-11 06:00:00+00', '2030-01-10 09:50:01.454+00', '{"compliance":[{"check":"orders.exists","state":"good","passedAt":1894269002010,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"orders.amount.exists","state":"good","passedAt":1894269002010,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"orders.amount.type","state":"good","passedAt":1894269002010,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"orders.amount.nullValues","state":"bad","failingSince":1894266000000,"dueAt":1894341600000,"overdueAt":1894345200000},{"check":"orders.placed_at.deadline","state":"good","passedAt":1894269002010,"dueAt":1894341600000,"overdueAt":1894345200000}],"availability":[{"check":"orders.exists","state":"good","passedAt":1894269002010,"dueAt":1894341600000,"overdueAt":1894345200000}],"postedUntil":1894269002010,"timezone":"UTC","objectives":{"slo":99},"deadlines":[{"check":"orders.placed_at.deadline","rule":{"kind":"deadline","hour":9,"minute":0,"zone":"UTC","daysBefore":0},"coveredUntil":1894352400000}]}', '2030-01-11 07:00:00+00');

INSERT INTO contractd.version VALUES
	(48, NULL, '2026-12-31 06:29:09.116176+00', '2026-12-31 06:29:09.112551+00', NULL, NULL);

INSERT INTO contractd.watches VALUES
	('stock', 2, 'wh', NULL, NULL, '{"looks":[],"unanswered":[],"recoveries":[{"kind":"violation","check":"stock.amount.nullValues","streak":{"breaks":1,"longestCalm":0},"at":1894268400000}]}'),
	('stock', 1, 'wh', NULL, NULL, '{"looks":[],"unanswered":[],"recoveries":[{"kind":"violation","check":"stock.amount.nullValues","streak":{"breaks":1,"longestCalm":0},"at":1894268400000}]}'),
	('refunds', 1, 'wh', '2030-01-10 10:40:03.232+00', NULL, '{"looks":[{"check":"refunds.amount.nullValues","at":1894272003232}],"unanswered":[],"recoveries":[]}'),
	('orders', 1, 'wh', '2030-01-10 10:40:04.02+00', NULL, '{"looks":[{"check":"orders.amount.nullValues","at":1894272004020},{"check":"orders.placed_at.deadline","at":1894352400000}],"unanswered":[],"recoveries":[]}');

SELECT pg_catalog.setval('contractd.audit_entries_entry_id_seq', 3, true);

SELECT pg_catalog.setval('contractd.column_log_entry_id_seq', 6, true);

SELECT pg_catalog.setval('contractd.expected_marks_mark_id_seq', 1, false);

SELECT pg_catalog.setval('contractd.incident_events_event_id_seq', 7, true);

SELECT pg_catalog.setval('contractd.knex_migrations_id_seq', 23, true);

SELECT pg_catalog.setval('contractd.knex_migrations_lock_index_seq', 1, true);

SELECT pg_catalog.setval('contractd.outbox_notice_id_seq', 10, true);

SELECT pg_catalog.setval('contractd.run_log_run_id_seq', 13, true);

ALTER TABLE ONLY contractd.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (entry_id);

ALTER TABLE ONLY contractd.bam
    ADD CONSTRAINT bam_pkey PRIMARY KEY (id);

ALTER TABLE ONLY contractd.baselines
    ADD CONSTRAINT baselines_pkey PRIMARY KEY (contract_id, major, server, check_id);

ALTER TABLE ONLY contractd.check_state
    ADD CONSTRAINT check_state_pkey PRIMARY KEY (contract_id, major, server, check_id);

ALTER TABLE ONLY contractd.column_log
    ADD CONSTRAINT column_log_pkey PRIMARY KEY (entry_id);

ALTER TABLE ONLY contractd.contract_labels
    ADD CONSTRAINT contract_labels_pkey PRIMARY KEY (contract_id, major);

ALTER TABLE ONLY contractd.contract_names
    ADD CONSTRAINT contract_names_pkey PRIMARY KEY (contract_id, major);

ALTER TABLE ONLY contractd.contract_waivers
    ADD CONSTRAINT contract_waivers_pkey PRIMARY KEY (contract_id, major);

ALTER TABLE ONLY contractd.expected_marks
    ADD CONSTRAINT expected_marks_pkey PRIMARY KEY (mark_id);

ALTER TABLE ONLY contractd.file_troubles
    ADD CONSTRAINT file_troubles_pkey PRIMARY KEY (key);

ALTER TABLE ONLY contractd.incident_events
    ADD CONSTRAINT incident_events_pkey PRIMARY KEY (event_id);

ALTER TABLE ONLY contractd.incident_log
    ADD CONSTRAINT incident_log_pkey PRIMARY KEY (incident_id);

ALTER TABLE ONLY contractd.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);

ALTER TABLE ONLY contractd.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);

ALTER TABLE ONLY contractd.job_common
    ADD CONSTRAINT job_common_pkey PRIMARY KEY (name, id);

ALTER TABLE ONLY contractd.job_dependency
    ADD CONSTRAINT job_dependency_pkey PRIMARY KEY (child_name, child_id, parent_name, parent_id);

ALTER TABLE ONLY contractd.knex_migrations_lock
    ADD CONSTRAINT knex_migrations_lock_pkey PRIMARY KEY (index);

ALTER TABLE ONLY contractd.knex_migrations
    ADD CONSTRAINT knex_migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY contractd.monitored_contracts
    ADD CONSTRAINT monitored_contracts_pkey PRIMARY KEY (contract_id, major);

ALTER TABLE ONLY contractd.offers
    ADD CONSTRAINT offers_pkey PRIMARY KEY (replica_id, contract_id, major);

ALTER TABLE ONLY contractd.outbox_lanes
    ADD CONSTRAINT outbox_lanes_pkey PRIMARY KEY (channel, address);

ALTER TABLE ONLY contractd.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (notice_id);

ALTER TABLE ONLY contractd.planned_silences
    ADD CONSTRAINT planned_silences_pkey PRIMARY KEY (silence_id);

ALTER TABLE ONLY contractd.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);

ALTER TABLE ONLY contractd.queue_stats
    ADD CONSTRAINT queue_stats_pkey PRIMARY KEY (id, captured_on);

ALTER TABLE ONLY contractd.queue_stats_20261231
    ADD CONSTRAINT queue_stats_20261231_pkey PRIMARY KEY (id, captured_on);

ALTER TABLE ONLY contractd.queue_stats_20270101
    ADD CONSTRAINT queue_stats_20270101_pkey PRIMARY KEY (id, captured_on);

ALTER TABLE ONLY contractd.reader_discoveries
    ADD CONSTRAINT reader_discoveries_pkey PRIMARY KEY (warehouse);

ALTER TABLE ONLY contractd.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (replica_id);

ALTER TABLE ONLY contractd.run_log
    ADD CONSTRAINT run_log_pkey PRIMARY KEY (run_id);

ALTER TABLE ONLY contractd.run_requests
    ADD CONSTRAINT run_requests_pkey PRIMARY KEY (request_id, major, server);

ALTER TABLE ONLY contractd.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name, key);

ALTER TABLE ONLY contractd.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (cookie_digest);

ALTER TABLE ONLY contractd.sightings
    ADD CONSTRAINT sightings_pkey PRIMARY KEY (contract_id);

ALTER TABLE ONLY contractd.silences
    ADD CONSTRAINT silences_pkey PRIMARY KEY (silence_id);

ALTER TABLE ONLY contractd.slo_days
    ADD CONSTRAINT slo_days_pkey PRIMARY KEY (contract_id, major, server, day);

ALTER TABLE ONLY contractd.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (warehouse, day, contract_id);

ALTER TABLE ONLY contractd.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);

ALTER TABLE ONLY contractd.table_watches
    ADD CONSTRAINT table_watches_pkey PRIMARY KEY (contract_id, major, server);

ALTER TABLE ONLY contractd.targets
    ADD CONSTRAINT targets_pkey PRIMARY KEY (contract_id, major, server);

ALTER TABLE ONLY contractd.troubles
    ADD CONSTRAINT troubles_pkey PRIMARY KEY (key);

ALTER TABLE ONLY contractd.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY contractd.warning
    ADD CONSTRAINT warning_pkey PRIMARY KEY (id);

ALTER TABLE ONLY contractd.watch_polls
    ADD CONSTRAINT watch_polls_pkey PRIMARY KEY (warehouse);

ALTER TABLE ONLY contractd.watches
    ADD CONSTRAINT watches_pkey PRIMARY KEY (contract_id, major, server);

ALTER TABLE ONLY contractd.watermarks
    ADD CONSTRAINT watermarks_pkey PRIMARY KEY (warehouse, taken_at);

ALTER TABLE ONLY contractd.weekly_digests
    ADD CONSTRAINT weekly_digests_pkey PRIMARY KEY (due_at);

CREATE INDEX audit_entries_at ON contractd.audit_entries USING btree (at);

CREATE INDEX audit_entries_contract ON contractd.audit_entries USING btree (contract_id, entry_id);

CREATE INDEX column_log_target ON contractd.column_log USING btree (contract_id, major, server);

CREATE INDEX contract_dependencies_contract ON contractd.contract_dependencies USING btree (contract_id, major);

CREATE INDEX contract_dependencies_upstream ON contractd.contract_dependencies USING hash (upstream_id);

CREATE INDEX contract_tables_name ON contractd.contract_tables USING hash (lower(name));

CREATE INDEX contract_tables_target ON contractd.contract_tables USING btree (contract_id, major, server);

CREATE INDEX diagnosis_log_run ON contractd.diagnosis_log USING btree (run_id);

CREATE INDEX expected_marks_contract_id_major_server_check_id_idx ON contractd.expected_marks USING btree (contract_id, major, server, check_id);

CREATE INDEX incident_events_incident ON contractd.incident_events USING btree (incident_id);

CREATE INDEX incident_log_contract ON contractd.incident_log USING btree (contract_id, opened_at);

CREATE INDEX incident_log_resolved ON contractd.incident_log USING btree (resolved_at);

CREATE UNIQUE INDEX incident_log_topic ON contractd.incident_log USING btree (contract_id, major, server, kind, COALESCE(object, ''::text), severity) WHERE (resolved_at IS NULL);

CREATE INDEX incident_log_unfinished ON contractd.incident_log USING btree (contract_id) WHERE (NOT finished);

CREATE UNIQUE INDEX job_common_i1 ON contractd.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::contractd.job_state) AND (policy = 'short'::text));

CREATE INDEX job_common_i10 ON contractd.job_common USING btree (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE ((state < 'active'::contractd.job_state) AND (NOT blocked) AND (policy = 'key_strict_fifo'::text));

CREATE INDEX job_common_i11 ON contractd.job_common USING btree (name, priority DESC, created_on, start_after) WHERE ((state < 'active'::contractd.job_state) AND (NOT blocked));

CREATE INDEX job_common_i12 ON contractd.job_common USING btree (source_root_id) WHERE (source_root_id IS NOT NULL);

CREATE UNIQUE INDEX job_common_i13 ON contractd.job_common USING btree (name, singleton_key) WHERE ((state = 'created'::contractd.job_state) AND upsert_by_key);

CREATE INDEX job_common_i14 ON contractd.job_common USING btree (name, state, blocked, start_after) WHERE (state = ANY (ARRAY['created'::contractd.job_state, 'retry'::contractd.job_state, 'active'::contractd.job_state, 'failed'::contractd.job_state]));

CREATE INDEX job_common_i15 ON contractd.job_common USING btree (name, created_on);

CREATE INDEX job_common_i16 ON contractd.job_common USING btree (name, completed_on) WHERE (completed_on IS NOT NULL);

CREATE INDEX job_common_i17 ON contractd.job_common USING btree (name, singleton_key, created_on) WHERE ((state < 'active'::contractd.job_state) AND (singleton_key IS NOT NULL));

CREATE UNIQUE INDEX job_common_i2 ON contractd.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::contractd.job_state) AND (policy = 'singleton'::text));

CREATE UNIQUE INDEX job_common_i3 ON contractd.job_common USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::contractd.job_state) AND (policy = 'stately'::text));

CREATE UNIQUE INDEX job_common_i4 ON contractd.job_common USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::contractd.job_state) AND (singleton_on IS NOT NULL));

CREATE UNIQUE INDEX job_common_i6 ON contractd.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::contractd.job_state) AND (policy = 'exclusive'::text));

CREATE INDEX job_common_i7 ON contractd.job_common USING btree (name, group_id) WHERE ((state = 'active'::contractd.job_state) AND (group_id IS NOT NULL));

CREATE UNIQUE INDEX job_common_i8 ON contractd.job_common USING btree (name, singleton_key) WHERE ((state = ANY (ARRAY['active'::contractd.job_state, 'retry'::contractd.job_state, 'failed'::contractd.job_state])) AND (policy = 'key_strict_fifo'::text));

CREATE INDEX job_common_i9 ON contractd.job_common USING btree (name, id) WHERE (blocking AND (state = 'completed'::contractd.job_state));

CREATE INDEX job_dep_parent_idx ON contractd.job_dependency USING btree (parent_name, parent_id);

CREATE INDEX outbox_fault ON contractd.outbox USING btree (reported_at, fault) WHERE (fault IS NOT NULL);

CREATE INDEX outbox_incident ON contractd.outbox USING btree (incident_id);

CREATE INDEX outbox_parcel ON contractd.outbox USING btree (parcel_id);

CREATE INDEX outbox_thread ON contractd.outbox USING btree (thread, channel, address);

CREATE INDEX outbox_unfinished ON contractd.outbox USING btree (channel, address, thread, is_edit, notice_id) WHERE (state = ANY (ARRAY['pending'::text, 'held'::text]));

CREATE INDEX planned_silences_end ON contractd.planned_silences USING btree (ends_at);

CREATE INDEX queue_stats_i1 ON ONLY contractd.queue_stats USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);

CREATE INDEX queue_stats_20261231_name_captured_on_deferred_count_queued_idx ON contractd.queue_stats_20261231 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);

CREATE INDEX queue_stats_20270101_name_captured_on_deferred_count_queued_idx ON contractd.queue_stats_20270101 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);

CREATE INDEX result_log_check ON contractd.result_log USING btree (check_id, contract_id, checked_at);

CREATE INDEX result_log_checked ON contractd.result_log USING btree (checked_at);

CREATE INDEX result_log_contract ON contractd.result_log USING btree (contract_id, checked_at);

CREATE INDEX result_log_run ON contractd.result_log USING btree (run_id);

CREATE INDEX run_log_contract ON contractd.run_log USING btree (contract_id, started_at);

CREATE UNIQUE INDEX run_log_slot ON contractd.run_log USING btree (contract_id, major, server, scheduled_for) WHERE (trigger = 'schedule'::text);

CREATE INDEX run_log_started ON contractd.run_log USING btree (started_at);

CREATE INDEX run_requests_open ON contractd.run_requests USING btree (contract_id, major, server) WHERE (run_id IS NULL);

CREATE INDEX run_requests_requested ON contractd.run_requests USING btree (requested_at);

CREATE INDEX segment_log_run ON contractd.segment_log USING btree (run_id);

CREATE INDEX sessions_expiry ON contractd.sessions USING btree (expires_at);

CREATE INDEX silences_contract ON contractd.silences USING btree (contract_id, ends_at);

CREATE INDEX table_readers_target ON contractd.table_readers USING btree (contract_id, major, server);

CREATE INDEX targets_changed ON contractd.targets USING btree (warehouse) WHERE changed;

CREATE INDEX targets_due ON contractd.targets USING btree (due_at);

CREATE INDEX view_edges_target ON contractd.view_edges USING btree (contract_id, major, server);

CREATE INDEX view_edges_upstream ON contractd.view_edges USING btree (upstream_id);

CREATE INDEX warning_i1 ON contractd.warning USING btree (created_on DESC);

CREATE INDEX watches_lagging ON contractd.watches USING btree (lagging_on) WHERE (lagging_on IS NOT NULL);

CREATE INDEX watches_next_look ON contractd.watches USING btree (next_look_at);

ALTER INDEX contractd.job_pkey ATTACH PARTITION contractd.job_common_pkey;

ALTER INDEX contractd.queue_stats_i1 ATTACH PARTITION contractd.queue_stats_20261231_name_captured_on_deferred_count_queued_idx;

ALTER INDEX contractd.queue_stats_pkey ATTACH PARTITION contractd.queue_stats_20261231_pkey;

ALTER INDEX contractd.queue_stats_i1 ATTACH PARTITION contractd.queue_stats_20270101_name_captured_on_deferred_count_queued_idx;

ALTER INDEX contractd.queue_stats_pkey ATTACH PARTITION contractd.queue_stats_20270101_pkey;

ALTER TABLE ONLY contractd.baselines
    ADD CONSTRAINT baselines_contract_id_major_server_check_id_fkey FOREIGN KEY (contract_id, major, server, check_id) REFERENCES contractd.check_state(contract_id, major, server, check_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.check_state
    ADD CONSTRAINT check_state_contract_id_major_server_fkey FOREIGN KEY (contract_id, major, server) REFERENCES contractd.targets(contract_id, major, server) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.contract_dependencies
    ADD CONSTRAINT contract_dependencies_contract_id_major_fkey FOREIGN KEY (contract_id, major) REFERENCES contractd.monitored_contracts(contract_id, major) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.contract_names
    ADD CONSTRAINT contract_names_contract_id_major_fkey FOREIGN KEY (contract_id, major) REFERENCES contractd.monitored_contracts(contract_id, major) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.contract_tables
    ADD CONSTRAINT contract_tables_contract_id_major_server_fkey FOREIGN KEY (contract_id, major, server) REFERENCES contractd.targets(contract_id, major, server) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.contract_waivers
    ADD CONSTRAINT contract_waivers_contract_id_major_fkey FOREIGN KEY (contract_id, major) REFERENCES contractd.monitored_contracts(contract_id, major) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.diagnosis_log
    ADD CONSTRAINT diagnosis_log_run_id_fkey FOREIGN KEY (run_id) REFERENCES contractd.run_log(run_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.job_common
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES contractd.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;

ALTER TABLE ONLY contractd.expected_marks
    ADD CONSTRAINT expected_marks_contract_id_major_server_check_id_fkey FOREIGN KEY (contract_id, major, server, check_id) REFERENCES contractd.check_state(contract_id, major, server, check_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.incident_events
    ADD CONSTRAINT incident_events_incident_id_fkey FOREIGN KEY (incident_id) REFERENCES contractd.incident_log(incident_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.offers
    ADD CONSTRAINT offers_replica_id_fkey FOREIGN KEY (replica_id) REFERENCES contractd.replicas(replica_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.job_common
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES contractd.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;

ALTER TABLE ONLY contractd.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES contractd.queue(name);

ALTER TABLE ONLY contractd.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES contractd.queue(name) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.segment_log
    ADD CONSTRAINT segment_log_run_id_fkey FOREIGN KEY (run_id) REFERENCES contractd.run_log(run_id) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES contractd.queue(name) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.table_readers
    ADD CONSTRAINT table_readers_contract_id_major_server_fkey FOREIGN KEY (contract_id, major, server) REFERENCES contractd.targets(contract_id, major, server) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.table_watches
    ADD CONSTRAINT table_watches_contract_id_major_server_fkey FOREIGN KEY (contract_id, major, server) REFERENCES contractd.targets(contract_id, major, server) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.targets
    ADD CONSTRAINT targets_contract_id_major_fkey FOREIGN KEY (contract_id, major) REFERENCES contractd.monitored_contracts(contract_id, major) ON DELETE CASCADE;

ALTER TABLE ONLY contractd.view_edges
    ADD CONSTRAINT view_edges_contract_id_major_server_fkey FOREIGN KEY (contract_id, major, server) REFERENCES contractd.targets(contract_id, major, server) ON DELETE CASCADE;

