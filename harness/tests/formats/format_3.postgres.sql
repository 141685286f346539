-- A warehouse as stored in format 3, written by record.py. Every later release must open it: do not edit.
create schema if not exists raw;

create schema analytics;

CREATE TABLE analytics._parcels__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._parcels__audit ( checked_at timestamp without time zone, batch bigint, audited_at timestamp without time zone, finding text, stale_rows bigint, differing text, command text, found_at timestamp without time zone, _baseline text );

CREATE TABLE analytics._parcels__query ( query text, transform_version text, _seal_af32dba79f7ca5b3807978129b6e2c6f1a5c9dff066cebce4510aeb3 text );

CREATE TABLE analytics._parities__audit ( checked_at timestamp without time zone, batch bigint, audited_at timestamp without time zone, finding text, stale_rows bigint, differing text, command text, found_at timestamp without time zone, _baseline text );

CREATE TABLE analytics._parities__query ( query text, transform_version text, _seal_0a40df1904585471614fbec00c27e15ef4bb62d83053eb3d76e9f650 text );

CREATE TABLE analytics._prices__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._prices__audit ( checked_at timestamp without time zone, batch bigint, audited_at timestamp without time zone, finding text, stale_rows bigint, differing text, command text, found_at timestamp without time zone, _baseline text );

CREATE TABLE analytics._prices__query ( query text, transform_version text, _seal_9ef56780725fd5aa45d7a575a050cd001cdf2a1f677947aeca1f222a text );

CREATE TABLE analytics._readings__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._readings__audit ( checked_at timestamp without time zone, batch bigint, audited_at timestamp without time zone, finding text, stale_rows bigint, differing text, command text, found_at timestamp without time zone, _baseline text );

CREATE TABLE analytics._readings__outbox ( subscriber text, ordinal bigint, batch bigint, id text, event_key text, recorded_at timestamp without time zone, event text, event_length bigint );

CREATE TABLE analytics._readings__query ( query text, transform_version text, _seal_a9c9c069d7dd97678296c8f6c071333b850a5d05a4c6fd84584d4d38 text );

CREATE TABLE analytics._readings_history__progress ( stream text, batch bigint, recorded_at timestamp without time zone );

CREATE TABLE analytics._topic__audit ( checked_at timestamp without time zone, batch bigint, audited_at timestamp without time zone, finding text, stale_rows bigint, differing text, command text, found_at timestamp without time zone, _baseline text );

CREATE TABLE analytics._topic__erased ( salt text, digest text, key_columns text );

CREATE TABLE analytics._topic__query ( query text, transform_version text, _seal_90127b6efb47c39c6e2023c0b5aaf1888125a48805a7e0a236b681fd text );

CREATE TABLE analytics._totals__progress ( stream text, batch bigint, recorded_at timestamp without time zone, logic text );

CREATE TABLE analytics.parcels ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.parcels__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_removed bigint, _logic text, _outdated text, _outdated_at timestamp without time zone, _doubts text, rows_late bigint, _target text, rows_erased bigint, _truncates text, pruned_before text );

CREATE TABLE analytics.parcels__journal ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.parcels__quarantine ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.parcels__tombstones ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.parities ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.parities__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_removed bigint, _logic text, _outdated text, _outdated_at timestamp without time zone, _doubts text, rows_late bigint, _target text, rows_erased bigint, _truncates text, pruned_before text );

CREATE TABLE analytics.parities__journal ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.parities__quarantine ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.parities__tombstones ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.prices ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.prices__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_removed bigint, _logic text, _outdated text, _outdated_at timestamp without time zone, _doubts text, rows_late bigint, _target text, rows_erased bigint, _truncates text, pruned_before text );

CREATE TABLE analytics.prices__journal ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.prices__quarantine ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.prices__tombstones ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.readings ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.readings__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_removed bigint, _logic text, _outdated text, _outdated_at timestamp without time zone, _doubts text, rows_late bigint, _target text, rows_erased bigint, _truncates text, pruned_before text );

CREATE TABLE analytics.readings__dead_letters ( subscriber text, ordinal bigint, batch bigint, id text, event_key text, recorded_at timestamp without time zone, event text, event_length bigint, reason text, refused_at timestamp without time zone, superseded_by text );

CREATE TABLE analytics.readings__journal ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.readings__quarantine ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.readings__subscribers ( subscriber text, queued_batch bigint, queued_batch_at timestamp without time zone, queued bigint, settled bigint, delivered bigint, delivered_at timestamp without time zone, error text );

CREATE TABLE analytics.readings__tombstones ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.readings_history ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_valid_from timestamp without time zone, _tidemark_valid_to timestamp without time zone, _tidemark_belief bigint, _tidemark_known_from timestamp without time zone, dbt_scd_id bigint, dbt_updated_at timestamp without time zone, dbt_valid_from timestamp without time zone, dbt_valid_to timestamp without time zone );

CREATE TABLE analytics.tidemark_receipts ( run_id text, git_revision text, started_at timestamp without time zone, finished_at timestamp without time zone, kind text, name text, status text, message text, cursor_before text, cursor_after text, batch bigint, failures bigint );

CREATE TABLE analytics.topic ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.topic__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_removed bigint, _logic text, _outdated text, _outdated_at timestamp without time zone, _doubts text, rows_late bigint, _target text, rows_erased bigint, _truncates text, pruned_before text );

CREATE TABLE analytics.topic__journal ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.topic__quarantine ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.topic__tombstones ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.totals ( parity integer, total bigint );

CREATE TABLE raw.parcels ( id text, zone text, _tidemark_load bigint, _tidemark_line bigint, _tidemark_tenant text );

CREATE TABLE raw.parcels__failed ( failure bigint, tenant text, source text, file_name text, sha256 text, state text, error_class text, error text, attempts bigint, first_failed_at timestamp without time zone, last_failed_at timestamp without time zone, ended_at timestamp without time zone, _tidemark_load bigint, connector text );

CREATE TABLE raw.parcels__loads ( _tidemark_load bigint NOT NULL, file_name text, sha256 text, extracted_at timestamp without time zone, expected_rows bigint, unreadable_rows bigint, landed_rows bigint, landed_at timestamp without time zone, load_id text, column_names text, details text, format_version bigint, tenant text, connector text, reading text );

CREATE TABLE raw.parcels__rejects ( _tidemark_load bigint, _tidemark_line bigint, line_text text, reason text );

CREATE TABLE raw.prices ( id character varying, value numeric(6,2), priced_at timestamp without time zone );

CREATE TABLE raw.readings ( seq bigint, id character varying, version integer, deleted boolean, value integer );

CREATE TABLE raw.tickets ( _tidemark_id text, _tidemark_removed boolean, _tidemark_sent text, title text, _tidemark_load bigint, _tidemark_line bigint, _tidemark_tenant text );

CREATE TABLE raw.tickets__loads ( _tidemark_load bigint NOT NULL, file_name text, sha256 text, extracted_at timestamp without time zone, expected_rows bigint, unreadable_rows bigint, landed_rows bigint, landed_at timestamp without time zone, load_id text, column_names text, details text, format_version bigint, tenant text, connector text, reading text );

CREATE TABLE raw.tickets__rejects ( _tidemark_load bigint, _tidemark_line bigint, line_text text, reason text );

CREATE TABLE raw.tickets__tokens ( tenant text, revision bigint, token text, fingerprint text, pulled_at timestamp without time zone );

CREATE TABLE raw.topic ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer );

ALTER TABLE ONLY analytics.parcels__batches ADD CONSTRAINT parcels__batches_pkey PRIMARY KEY (batch);

ALTER TABLE ONLY analytics.parities__batches ADD CONSTRAINT parities__batches_pkey PRIMARY KEY (batch);

ALTER TABLE ONLY analytics.prices__batches ADD CONSTRAINT prices__batches_pkey PRIMARY KEY (batch);

ALTER TABLE ONLY analytics.readings__batches ADD CONSTRAINT readings__batches_pkey PRIMARY KEY (batch);

ALTER TABLE ONLY analytics.topic__batches ADD CONSTRAINT topic__batches_pkey PRIMARY KEY (batch);

ALTER TABLE ONLY raw.parcels__loads ADD CONSTRAINT parcels__loads_pkey PRIMARY KEY (_tidemark_load);

ALTER TABLE ONLY raw.tickets__loads ADD CONSTRAINT tickets__loads_pkey PRIMARY KEY (_tidemark_load);

CREATE INDEX _readings__outbox_subscriber_ordinal_idx ON analytics._readings__outbox USING btree (subscriber, ordinal);

CREATE INDEX _topic__erased_digest_idx ON analytics._topic__erased USING btree (digest);

CREATE INDEX parcels__journal__tidemark_batch_idx ON analytics.parcels__journal USING btree (_tidemark_batch);

CREATE INDEX parcels__journal_id_idx ON analytics.parcels__journal USING btree (id);

CREATE INDEX parcels__quarantine__tidemark_batch_idx ON analytics.parcels__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX parcels__tombstones_id_idx ON analytics.parcels__tombstones USING btree (id);

CREATE UNIQUE INDEX parcels_id_idx ON analytics.parcels USING btree (id);

CREATE INDEX parities__journal__tidemark_batch_idx ON analytics.parities__journal USING btree (_tidemark_batch);

CREATE INDEX parities__journal_parity_idx ON analytics.parities__journal USING btree (parity);

CREATE INDEX parities__quarantine__tidemark_batch_idx ON analytics.parities__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX parities__tombstones_parity_idx ON analytics.parities__tombstones USING btree (parity);

CREATE UNIQUE INDEX parities_parity_idx ON analytics.parities USING btree (parity);

CREATE INDEX prices__journal__tidemark_batch_idx ON analytics.prices__journal USING btree (_tidemark_batch);

CREATE INDEX prices__journal_id_idx ON analytics.prices__journal USING btree (id);

CREATE INDEX prices__quarantine__tidemark_batch_idx ON analytics.prices__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX prices__tombstones_id_idx ON analytics.prices__tombstones USING btree (id);

CREATE UNIQUE INDEX prices_id_idx ON analytics.prices USING btree (id);

CREATE INDEX readings__journal__tidemark_batch_idx ON analytics.readings__journal USING btree (_tidemark_batch);

CREATE INDEX readings__journal_id_version_idx ON analytics.readings__journal USING btree (id, version);

CREATE INDEX readings__quarantine__tidemark_batch_idx ON analytics.readings__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX readings__tombstones_id_idx ON analytics.readings__tombstones USING btree (id);

CREATE UNIQUE INDEX readings_history__tidemark_belief_idx ON analytics.readings_history USING btree (_tidemark_belief);

CREATE INDEX readings_history_id_idx ON analytics.readings_history USING btree (id);

CREATE UNIQUE INDEX readings_id_idx ON analytics.readings USING btree (id);

CREATE INDEX topic__journal__tidemark_batch_idx ON analytics.topic__journal USING btree (_tidemark_batch);

CREATE INDEX topic__journal_id_version_idx ON analytics.topic__journal USING btree (id, version);

CREATE INDEX topic__quarantine__tidemark_batch_idx ON analytics.topic__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX topic__tombstones_id_idx ON analytics.topic__tombstones USING btree (id);

CREATE UNIQUE INDEX topic_id_idx ON analytics.topic USING btree (id);

CREATE INDEX tickets__tidemark_id_idx ON raw.tickets USING btree (_tidemark_id);

insert into analytics._parcels__alerts values
('incident-5-dd6413b08f274292c8d0cab48508ba08', '2027-01-01 01:06:20.239436');

insert into analytics._parcels__audit values
('2027-01-01 01:05:57.800023', '1', '2027-01-01 01:05:57.529676', null, null, null, null, null, '{"logic": "404470de0affb7fb6705453a2c6f51d7", "audited_at": "2027-01-01T01:05:57.529676Z", "after": null, "to": "1", "is_large": false, "is_coarse": false, "stamps": [], "rows": 3, "checksum": "3:3416461640:1:-1905060026", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:05:57.800023Z"}'),
('2027-01-01 01:06:03.588876', '2', '2027-01-01 01:05:57.529676', null, null, null, null, null, '{"logic": "404470de0affb7fb6705453a2c6f51d7", "audited_at": "2027-01-01T01:05:57.529676Z", "after": null, "to": "2", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:6078182004:2:-770575300", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:06:03.588876Z"}'),
('2027-01-01 01:06:09.347582', '3', '2027-01-01 01:05:57.529676', null, null, null, null, null, '{"logic": "404470de0affb7fb6705453a2c6f51d7", "audited_at": "2027-01-01T01:05:57.529676Z", "after": null, "to": "3", "is_large": false, "is_coarse": false, "stamps": [], "rows": 9, "checksum": "9:2864338899:3:-798669869", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 3, "checked_at": "2027-01-01T01:06:09.347582Z"}');

insert into analytics._parcels__query values
('/* tidemark:settled {"basis": "1a5c9dff066cebce4510aeb3", "kept": {"settings": {"mode": "extracts", "cursor": "_tidemark_load", "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": false, "backwards": true, "min_row_ratio": 0.98, "max_bad_ratio": 0.05, "max_reversal_ratio": 0.6, "max_delete_ratio": 0.25, "max_volume_ratio": 20, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "99422d-5aa53feba36e28b770c762d1f56f1e93", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "extracts", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "99422d-5aa53feba36e28b770c762d1f56f1e93", "layout": "{\"mode\": \"extracts\", \"unique_key\": [\"id\"], \"cursor\": [\"_tidemark_load\"], \"version\": []}"}} *//* tidemark:code {"digest": "e5cd15a41b3d42e4fa1b9e7dc1cdb79f"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select _tidemark_load, _tidemark_line, id, zone as value
from "$DATABASE"."raw"."parcels"
where ((true /* tidemark:window {"expressions": ["_tidemark_load"], "bounds": null, "manifest": "\"$DATABASE\".\"raw\".\"parcels__loads\""} */))', '99422d-5aa53feba36e28b770c762d1f56f1e93', null);

insert into analytics._parities__query values
('/* tidemark:settled {"basis": "f4bb62d83053eb3d76e9f650", "kept": {"settings": {"mode": "derived", "cursor": null, "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": false, "gap": false, "backwards": false, "min_row_ratio": false, "max_bad_ratio": false, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "4d38c1-75fcfde446a90239c5b903afa44c4de9", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "parity"}, "mode": "derived", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "4d38c1-75fcfde446a90239c5b903afa44c4de9", "layout": "{\"mode\": \"derived\", \"unique_key\": [\"parity\"], \"cursor\": [], \"version\": []}"}} *//* tidemark:code {"digest": "e7d663a8d5a94864ff655be484d0b62d"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select value % 2 as parity, cast(sum(value) as bigint) as total
from /* tidemark:call {"kind": "follow", "relation": "\"$DATABASE\".\"analytics\".\"topic\"", "on": {"parity": "value % 2"}} */(select "part", "offs", "id", "version", "wipe", "value" from "$DATABASE"."analytics"."topic" where not _tidemark_deleted and (true /* tidemark:follow {"input": "model.user.topic", "relation": "\"$DATABASE\".\"analytics\".\"topic\"", "groups": {"parity": "value % 2"}, "database": "$DATABASE", "schema": "analytics", "alias": "topic"} */))/* tidemark:end */ as topic
group by 1', '4d38c1-75fcfde446a90239c5b903afa44c4de9', null);

insert into analytics._prices__alerts values
('incident-4-0809e8f9a90f42e1a37b07405c1f85a7', '2027-01-01 01:06:20.397242');

insert into analytics._prices__query values
('/* tidemark:settled {"basis": "1cdf2a1f677947aeca1f222a", "kept": {"settings": {"mode": "extracts", "cursor": null, "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": false, "backwards": true, "min_row_ratio": 0.98, "max_bad_ratio": 0.05, "max_reversal_ratio": 0.6, "max_delete_ratio": 0.25, "max_volume_ratio": 20, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "7cd392-844ed7073feb2b897121b2533b9bfbbb", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "extracts", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "7cd392-844ed7073feb2b897121b2533b9bfbbb", "layout": "{\"mode\": \"extracts\", \"unique_key\": [\"id\"], \"cursor\": [], \"version\": []}"}} *//* tidemark:code {"digest": "e3722b431561f4e722d8d4f52c3c1f34"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select id, value, priced_at from raw.prices', '7cd392-844ed7073feb2b897121b2533b9bfbbb', null);

insert into analytics._readings__alerts values
('incident-5-372c32e6c3c9f5a8bd6eccd243d6edf6', '2027-01-01 01:06:20.573000');

insert into analytics._readings__audit values
('2027-01-01 01:05:59.144816', '1', '2027-01-01 01:05:58.785588', null, null, null, null, null, '{"logic": "064ad29997d423356fc0872d78956ab5", "audited_at": "2027-01-01T01:05:58.785588Z", "after": null, "to": "4", "is_large": false, "is_coarse": false, "stamps": [], "rows": 4, "checksum": "4:1440704171", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:05:59.144816Z"}'),
('2027-01-01 01:06:04.442171', '2', '2027-01-01 01:05:58.785588', null, null, null, null, null, '{"logic": "064ad29997d423356fc0872d78956ab5", "audited_at": "2027-01-01T01:05:58.785588Z", "after": null, "to": "5", "is_large": false, "is_coarse": false, "stamps": [], "rows": 5, "checksum": "5:854834617", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:06:04.442171Z"}'),
('2027-01-01 01:06:10.020458', '3', '2027-01-01 01:05:58.785588', null, null, null, null, null, '{"logic": "064ad29997d423356fc0872d78956ab5", "audited_at": "2027-01-01T01:05:58.785588Z", "after": null, "to": "8", "is_large": false, "is_coarse": false, "stamps": [], "rows": 8, "checksum": "8:3465863168", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 3, "checked_at": "2027-01-01T01:06:10.020458Z"}');

insert into analytics._readings__outbox values
('billing', '1', '1', '1-f1031ebf6d579fc57c08f5cc9f948d3d', '{"id":"a"}', '2027-01-01 01:05:58.785588', '{"specversion":"1.0","id":"1-f1031ebf6d579fc57c08f5cc9f948d3d","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:05:58.785588Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10}}}', '324'),
('billing', '2', '1', '1-df6ec64b97038c996a2ecd7d84072a28', '{"id":"b"}', '2027-01-01 01:05:58.785588', '{"specversion":"1.0","id":"1-df6ec64b97038c996a2ecd7d84072a28","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:05:58.785588Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324'),
('billing', '3', '1', '1-a11f0dae88d8726d8005156ae44894d9', '{"id":"c"}', '2027-01-01 01:05:58.785588', '{"specversion":"1.0","id":"1-a11f0dae88d8726d8005156ae44894d9","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"c\"}","time":"2027-01-01T01:05:58.785588Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"c"},"row":{"seq":3,"id":"c","version":2,"deleted":false,"value":31}}}', '324'),
('billing', '4', '2', '2-b50467033c204cd8fddfbe4402d42fce', '{"id":"a"}', '2027-01-01 01:06:04.209502', '{"specversion":"1.0","id":"2-b50467033c204cd8fddfbe4402d42fce","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:06:04.209502Z","datacontenttype":"application/json","data":{"batch":2,"key":{"id":"a"},"row":{"seq":5,"id":"a","version":2,"deleted":false,"value":999}}}', '325'),
('billing', '5', '3', '3-d47565e71a3779f733c8ba58742ec292', '{"id":"b"}', '2027-01-01 01:06:09.854773', '{"specversion":"1.0","id":"3-d47565e71a3779f733c8ba58742ec292","source":"/tidemark/user/readings","type":"tidemark.delete","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:06:09.854773Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"b"},"row":null}}', '271'),
('billing', '6', '3', '3-3872d27490a89fdd85f2d4382b3e2676', '{"id":"d"}', '2027-01-01 01:06:09.854773', '{"specversion":"1.0","id":"3-3872d27490a89fdd85f2d4382b3e2676","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"d\"}","time":"2027-01-01T01:06:09.854773Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"d"},"row":{"seq":8,"id":"d","version":1,"deleted":false,"value":40}}}', '324'),
('billing', '7', '4', '4-e79de0ac599b1f352a80f3381d336d4a', '{"id":"a"}', '2027-01-01 01:06:12.388323', '{"specversion":"1.0","id":"4-e79de0ac599b1f352a80f3381d336d4a","source":"/tidemark/user/readings","type":"tidemark.retract","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:06:12.388323Z","datacontenttype":"application/json","data":{"batch":4,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10},"withdrawn_batches":[2],"withdrawn_events":["2-b50467033c204cd8fddfbe4402d42fce"]}}', '407');

insert into analytics._readings__query values
('/* tidemark:settled {"basis": "850a5d05a4c6fd84584d4d38", "kept": {"settings": {"mode": "changes", "cursor": "seq", "version": "version", "deleted": "deleted", "valid_from": null, "lookback": 10, "batch_size": null, "contiguous": true, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": true, "backwards": false, "min_row_ratio": false, "max_bad_ratio": 0.05, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "b3a867-e0c47129120796a74cbf8fdf24dfebc4", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "changes", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "b3a867-e0c47129120796a74cbf8fdf24dfebc4", "layout": "{\"mode\": \"changes\", \"unique_key\": [\"id\"], \"cursor\": [\"seq\"], \"version\": [\"version\"]}"}} *//* tidemark:code {"digest": "829d6cae4557d4d228fc79893af99a29"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select seq, id, version, deleted, value
from raw.readings
where ((true /* tidemark:window {"expressions": ["seq"], "bounds": null, "manifest": null} */))', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', null);

insert into analytics._readings_history__progress values
('model.user.readings', '3', '2027-01-01 01:06:09.854773');

insert into analytics._topic__audit values
('2027-01-01 01:05:51.513732', '1', '2027-01-01 01:05:51.184029', null, null, null, null, null, '{"logic": "051d9b7a091c85eb2abd1922ac015495", "audited_at": "2027-01-01T01:05:51.184029Z", "after": null, "to": "{\"0\": 2, \"1\": 2}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 4, "checksum": "4:-1357509020", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:05:51.513732Z"}'),
('2027-01-01 01:05:53.454407', '2', '2027-01-01 01:05:51.184029', null, null, null, null, null, '{"logic": "051d9b7a091c85eb2abd1922ac015495", "audited_at": "2027-01-01T01:05:51.184029Z", "after": null, "to": "{\"0\": 3, \"1\": 3}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:-1547188746", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:05:53.454407Z"}'),
('2027-01-01 01:05:59.567955', '4', '2027-01-01 01:05:59.567955', null, null, null, null, null, '{"logic": "051d9b7a091c85eb2abd1922ac015495", "audited_at": "2027-01-01T01:05:59.567955Z", "after": null, "to": "{\"0\": 3, \"1\": 3}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:-1547188746", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 4, "checked_at": "2027-01-01T01:05:59.567955Z", "finding": null, "stale_rows": null, "differing": null, "command": null, "found_at": null, "stale_in": null, "has_changed": null, "is_only_lost": null}');

insert into analytics._topic__erased values
('30e27c0834b4811e20308df1023dfd79', 'b3084c8cb67c864f9d3d772b3ecb5c27', '["id"]');

insert into analytics._topic__query values
('/* tidemark:settled {"basis": "8125a48805a7e0a236b681fd", "kept": {"settings": {"mode": "changes", "cursor": "offs", "version": "version", "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": true, "backwards": false, "min_row_ratio": false, "max_bad_ratio": 0.05, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "d4859c-840499e3d569bb53fe07e3c22926ba82", "renamed_from": null, "renamed_columns": null, "partition": "part", "unavailable": null, "truncates": "wipe", "keep_history": null, "unique_key": "id"}, "mode": "changes", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "d4859c-840499e3d569bb53fe07e3c22926ba82", "layout": "{\"mode\": \"changes\", \"unique_key\": [\"id\"], \"cursor\": [\"offs\"], \"version\": [\"version\"], \"partition\": [\"part\"]}"}} *//* tidemark:code {"digest": "37097c241f7016133c4c89638de4906b"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select part, offs, id, version, wipe, value
from raw.topic
where ((true /* tidemark:window {"expressions": ["offs"], "partition": ["part"], "bounds": null, "manifest": null} */))', 'd4859c-840499e3d569bb53fe07e3c22926ba82', null);

insert into analytics._totals__progress values
('model.user.readings', '3', '2027-01-01 01:06:09.854773', '{"sql": "88fdc0131d77bdbe860845818ea003fc", "session": "da2e6292c182950981ade96316f9478d", "is_trusted": false, "on_schema_change": "ignore", "positions": {}, "runs": {}}');

insert into analytics.parcels values
('1', '4', '3', 'R1', 'False', '1'),
('3', '3', '2', 'C1', 'False', '3'),
('1', '2', '1', 'R1', 'False', '1');

insert into analytics.parcels__batches values
('1', 'published', null, null, null, '1', null, null, null, '3', '3', '0', '0', '0', '0', '0', '3', '0', '0', null, '648fdb88c73ccecb266a797699e951be', '1', '3', '1', '2026-03-01 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-01T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 3 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "3 changes, with too few earlier batches to compare"}]', null, null, null, '21afa012-bdc9-49f2-bdf6-f5f52d1527be', '99422d-5aa53feba36e28b770c762d1f56f1e93', '2027-01-01 01:05:57.529676', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('2', 'published', null, null, '1', '2', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'f7dc755616e0cabdb7a2172e281cfa15', '2', '3', '0', '2026-03-02 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-02T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'eaf831e3-0e8d-4547-8edc-70cde004ff1f', '99422d-5aa53feba36e28b770c762d1f56f1e93', '2027-01-01 01:06:03.156096', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('3', 'published', null, null, '2', '3', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'a3cc54d5f46349c1b6067eb90e3d76ca', '3', '3', '0', '2026-03-03 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-03T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '95eb68a3-1460-45dd-a93e-44d399a30767', '99422d-5aa53feba36e28b770c762d1f56f1e93', '2027-01-01 01:06:08.999648', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('4', 'retracted', null, null, '3', '3', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '95eb68a3-1460-45dd-a93e-44d399a30767', '99422d-5aa53feba36e28b770c762d1f56f1e93', '2027-01-01 01:06:12.762295', 'on-call', 'checked with the source', '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('5', 'held', 'truncated', '1 key against 3 live rows', '3', '3', '4', '5', '5', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '0', '0a80796d30e99fa27e7b86b74be83620', '4', '1', '0', '2026-03-04 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-04T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": true, "figures": "1 key against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 2 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": true, "figures": "2 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "2 changes, with too few earlier batches to compare"}]', null, null, null, '9069c4d6-d1d1-4fe6-a115-50dbf342d1f4', '99422d-5aa53feba36e28b770c762d1f56f1e93', '2027-01-01 01:06:17.893569', null, null, '3', '89d8d66e01c731fccb56ec4587ba1eb9', '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null);

insert into analytics.parcels__journal values
('1', '4', '3', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('1', '3', '2', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('1', '2', '1', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('2', '2', '1', 'wrong', 'False', '2', 'applied', '2026-03-02 00:00:00', null),
('3', '3', '2', 'C1', 'False', '3', 'applied', '2026-03-03 00:00:00', null),
('2', '2', '1', 'wrong', 'False', '4', 'retracted', '2026-03-02 00:00:00', '2');

insert into analytics.parcels__quarantine values
('4', '2', '3', 'R1', 'False', '5', 'held', null);

insert into analytics.parities values
('0', '4', 'False', '4'),
('1', '5', 'False', '4');

insert into analytics.parities__batches values
('1', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', null, '{"topic": [1, "2027-01-01T01:05:51.184029Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, null, '{"topic": [1, "2027-01-01T01:05:51.184029Z"]}', '2', '0', '2027-01-01 01:05:52.205427', null, '[]', null, null, null, 'c9713c06-dddf-4d57-8bbb-413e8dd9b145', '4d38c1-75fcfde446a90239c5b903afa44c4de9', '2027-01-01 01:05:52.205427', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "da2e6292c182950981ade96316f9478d", "shape": "3ae58ce6d483bd1905c7fa1ea5add054", "sql": "75fcfde446a90239c5b903afa44c4de9", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null),
('2', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', '{"topic": [1, "2027-01-01T01:05:51.184029Z"]}', '{"topic": [2, "2027-01-01T01:05:53.154063Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '0', '2', '0', null, null, '{"topic": [2, "2027-01-01T01:05:53.154063Z"]}', '2', '0', '2027-01-01 01:05:53.620229', null, '[]', null, null, null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', '4d38c1-75fcfde446a90239c5b903afa44c4de9', '2027-01-01 01:05:53.620229', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "da2e6292c182950981ade96316f9478d", "shape": "3ae58ce6d483bd1905c7fa1ea5add054", "sql": "75fcfde446a90239c5b903afa44c4de9", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null),
('3', 'erased', 'history', '2 keys', '{"topic": [2, "2027-01-01T01:05:53.154063Z"]}', null, null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', '4d38c1-75fcfde446a90239c5b903afa44c4de9', '2027-01-01 01:05:54.585772', 'on-call', 'checked with the source', '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '4', null, null, null, null, '0', 'test', '0', null, null),
('4', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', null, '{"topic": [3, "2027-01-01T01:05:54.585772Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, null, '{"topic": [3, "2027-01-01T01:05:54.585772Z"]}', '2', '0', '2027-01-01 01:05:54.940878', null, '[]', null, null, null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', '4d38c1-75fcfde446a90239c5b903afa44c4de9', '2027-01-01 01:05:54.940878', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "da2e6292c182950981ade96316f9478d", "shape": "3ae58ce6d483bd1905c7fa1ea5add054", "sql": "75fcfde446a90239c5b903afa44c4de9", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null);

insert into analytics.parities__journal values
('0', '4', 'False', '4', 'applied', '2027-01-01 01:05:54.940878', null),
('1', '5', 'False', '4', 'applied', '2027-01-01 01:05:54.940878', null);

insert into analytics.prices values
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2');

insert into analytics.prices__batches values
('1', 'published', null, null, null, '157f27eca073be2a926d033ef41c61b9', null, null, null, '1', '1', '0', '0', '0', '0', '0', '1', '0', '0', null, '157f27eca073be2a926d033ef41c61b9', '157f27eca073be2a926d033ef41c61b9', '1', '0', '2027-01-01 01:05:58.210063', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '21afa012-bdc9-49f2-bdf6-f5f52d1527be', '7cd392-844ed7073feb2b897121b2533b9bfbbb', '2027-01-01 01:05:58.210063', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('2', 'published', null, null, '157f27eca073be2a926d033ef41c61b9', '7585c4b192fd5dfae647580ee6b218a6', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', '1', '0', '2027-01-01 01:06:03.784616', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'eaf831e3-0e8d-4547-8edc-70cde004ff1f', '7cd392-844ed7073feb2b897121b2533b9bfbbb', '2027-01-01 01:06:03.784616', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('3', 'published', null, null, '7585c4b192fd5dfae647580ee6b218a6', 'a38529a65cbd299c3f70b3214350480d', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', 'a38529a65cbd299c3f70b3214350480d', 'a38529a65cbd299c3f70b3214350480d', '1', '0', '2027-01-01 01:06:09.459453', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '95eb68a3-1460-45dd-a93e-44d399a30767', '7cd392-844ed7073feb2b897121b2533b9bfbbb', '2027-01-01 01:06:09.459453', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('4', 'retracted', 'retracted', null, 'a38529a65cbd299c3f70b3214350480d', '7585c4b192fd5dfae647580ee6b218a6', null, null, '4', '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '3', null, '95eb68a3-1460-45dd-a93e-44d399a30767', '7cd392-844ed7073feb2b897121b2533b9bfbbb', '2027-01-01 01:06:13.130088', 'on-call', 'checked with the source', '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('5', 'held', 'retracted', 'batch 3 was retracted', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', 'a38529a65cbd299c3f70b3214350480d', '5', '4', '1', '0', '0', '0', '1', '0', '0', '0', '1', '0', null, 'a38529a65cbd299c3f70b3214350480d', 'a38529a65cbd299c3f70b3214350480d', '1', '0', '2027-01-01 01:06:09.459453', null, null, null, null, null, '95eb68a3-1460-45dd-a93e-44d399a30767', '7cd392-844ed7073feb2b897121b2533b9bfbbb', '2027-01-01 01:06:13.130089', null, null, '3', '6f2705590f2fd0169f9ec7f089705f1b', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null);

insert into analytics.prices__journal values
('tea', '1.00', '2026-03-01 09:00:00', 'False', '1', 'applied', '2027-01-01 01:05:58.210063', null),
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2', 'applied', '2027-01-01 01:06:03.784616', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '3', 'applied', '2027-01-01 01:06:09.459453', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '4', 'retracted', '2027-01-01 01:06:09.459453', '3');

insert into analytics.prices__quarantine values
('tea', '3.00', '2026-03-01 09:00:00', 'False', '5', 'held', null);

insert into analytics.readings values
('3', 'c', '2', 'False', '31', 'False', '1'),
('8', 'd', '1', 'False', '40', 'False', '3'),
('1', 'a', '1', 'False', '10', 'False', '1');

insert into analytics.readings__batches values
('1', 'published', null, null, null, '4', null, null, null, '4', '3', '0', '0', '1', '0', '0', '3', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, '21afa012-bdc9-49f2-bdf6-f5f52d1527be', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', '2027-01-01 01:05:58.785588', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('2', 'published', null, null, '4', '5', null, null, null, '5', '1', '0', '4', '0', '0', '0', '0', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 5 rows are invalid, conflicting or unreadable"}]', null, null, null, 'eaf831e3-0e8d-4547-8edc-70cde004ff1f', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', '2027-01-01 01:06:04.209502', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('3', 'published', null, null, '5', '8', null, null, null, '8', '2', '1', '5', '0', '0', '0', '1', '0', '1', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 8 rows are invalid, conflicting or unreadable"}]', null, null, null, '95eb68a3-1460-45dd-a93e-44d399a30767', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', '2027-01-01 01:06:09.854773', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('4', 'retracted', null, null, '8', '8', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '95eb68a3-1460-45dd-a93e-44d399a30767', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', '2027-01-01 01:06:12.388323', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 4, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('5', 'held', 'gap', 'position 9 is missing', '8', '8', '10', '5', '5', '9', '0', '0', '0', '9', '0', '0', '1', '0', '0', null, '9c6d082dd5f690ba2d7054ace9b92410', null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": true, "figures": "position 9 is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 9 rows are invalid, conflicting or unreadable"}]', null, null, null, '9069c4d6-d1d1-4fe6-a115-50dbf342d1f4', 'b3a867-e0c47129120796a74cbf8fdf24dfebc4', '2027-01-01 01:06:18.710315', null, null, '3', '0167acab1937ea9287350d6df6815fc6', '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 4, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null);

insert into analytics.readings__dead_letters values
('billing', '2', '1', '1-df6ec64b97038c996a2ecd7d84072a28', '{"id":"b"}', '2027-01-01 01:05:58.785588', '{"specversion":"1.0","id":"1-df6ec64b97038c996a2ecd7d84072a28","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:05:58.785588Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324', 'the webhook answered 422 Unprocessable Entity', '2027-01-01 01:06:15.231200', null);

insert into analytics.readings__journal values
('1', 'a', '1', 'False', '10', 'False', '1', 'applied', '2027-01-01 01:05:58.785588', null),
('3', 'c', '2', 'False', '31', 'False', '1', 'applied', '2027-01-01 01:05:58.785588', null),
('2', 'b', '1', 'False', '20', 'False', '1', 'applied', '2027-01-01 01:05:58.785588', null),
('5', 'a', '2', 'False', '999', 'False', '2', 'applied', '2027-01-01 01:06:04.209502', null),
('7', 'c', '1', 'False', '29', 'False', '3', 'stale', '2027-01-01 01:06:09.854773', null),
('6', 'b', '2', 'True', null, 'True', '3', 'applied', '2027-01-01 01:06:09.854773', null),
('8', 'd', '1', 'False', '40', 'False', '3', 'applied', '2027-01-01 01:06:09.854773', null),
('5', 'a', '2', 'False', '999', 'False', '4', 'retracted', '2027-01-01 01:06:04.209502', '2');

insert into analytics.readings__quarantine values
('4', null, '1', 'False', '0', 'False', '1', 'invalid: id is NULL', 'id is NULL'),
('1', 'a', '1', 'False', '10', 'False', '5', 'held', null),
('2', 'b', '1', 'False', '20', 'False', '5', 'held', null),
('3', 'c', '2', 'False', '31', 'False', '5', 'held', null),
('4', null, '1', 'False', '0', 'False', '5', 'held', 'id is NULL'),
('5', 'a', '2', 'False', '999', 'False', '5', 'held', null),
('6', 'b', '2', 'True', null, 'True', '5', 'held', null),
('7', 'c', '1', 'False', '29', 'False', '5', 'held', null),
('8', 'd', '1', 'False', '40', 'False', '5', 'held', null),
('10', 'e', '1', 'False', '51', 'False', '5', 'held', null);

insert into analytics.readings__subscribers values
('billing', '4', '2027-01-01 01:06:12.388323', '7', '2', '1', '2027-01-01 01:06:15.281352', 'the webhook answered 500 Internal Server Error');

insert into analytics.readings__tombstones values
('6', 'b', '2', 'True', null, 'True', '3');

insert into analytics.readings_history values
('1', 'a', '1', 'False', '10', 'False', '1', '2027-01-01 01:05:58.785588', '2027-01-01 01:06:04.209502', '1', '2027-01-01 01:06:04.209502', '1', '2027-01-01 01:06:04.209502', '2027-01-01 01:06:04.209502', null),
('5', 'a', '2', 'False', '999', 'False', '2', '2027-01-01 01:06:04.209502', null, '3', '2027-01-01 01:06:04.209502', '3', '2027-01-01 01:06:04.209502', '2027-01-01 01:06:04.209502', null),
('3', 'c', '2', 'False', '31', 'False', '1', '2027-01-01 01:05:58.785588', null, '5', '2027-01-01 01:05:58.785588', '5', '2027-01-01 01:05:58.785588', '2027-01-01 01:05:58.785588', null),
('1', 'a', '1', 'False', '10', 'False', '1', '2027-01-01 01:05:58.785588', null, '2', '2027-01-01 01:05:58.785588', '2', '2027-01-01 01:05:58.785588', '2027-01-01 01:05:58.785588', '2027-01-01 01:06:04.209502'),
('6', 'b', '2', 'True', null, 'True', '3', '2027-01-01 01:06:09.854773', null, '6', '2027-01-01 01:06:09.854773', '6', '2027-01-01 01:06:09.854773', '2027-01-01 01:06:09.854773', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2027-01-01 01:05:58.785588', '2027-01-01 01:06:09.854773', '7', '2027-01-01 01:06:09.854773', '7', '2027-01-01 01:06:09.854773', '2027-01-01 01:06:09.854773', null),
('8', 'd', '1', 'False', '40', 'False', '3', '2027-01-01 01:06:09.854773', null, '9', '2027-01-01 01:06:09.854773', '9', '2027-01-01 01:06:09.854773', '2027-01-01 01:06:09.854773', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2027-01-01 01:05:58.785588', null, '4', '2027-01-01 01:05:58.785588', '4', '2027-01-01 01:05:58.785588', '2027-01-01 01:05:58.785588', '2027-01-01 01:06:09.854773');

insert into analytics.tidemark_receipts values
('9069c4d6-d1d1-4fe6-a115-50dbf342d1f4', null, '2027-01-01 01:06:16.523203', '2027-01-01 01:06:19.935273', 'stream', 'parcels', 'held', 'HELD truncated: 1 key against 3 live rows', '3', '3', '5', null),
('9069c4d6-d1d1-4fe6-a115-50dbf342d1f4', null, '2027-01-01 01:06:16.523203', '2027-01-01 01:06:19.935273', 'stream', 'prices', 'held', 'HELD retracted: batch 3 was retracted', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', '5', null),
('9069c4d6-d1d1-4fe6-a115-50dbf342d1f4', null, '2027-01-01 01:06:16.523203', '2027-01-01 01:06:19.935273', 'stream', 'readings', 'held', 'HELD gap: position 9 is missing', '8', '8', '5', null);

insert into analytics.topic values
('1', '3', 'b', '5', 'False', '4', 'False', '2'),
('0', '3', 'd', '6', 'False', '5', 'False', '2');

insert into analytics.topic__batches values
('1', 'published', null, null, null, '{"0": 2, "1": 2}', null, null, null, '4', '4', '0', '0', '0', '0', '0', '2', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, 'c9713c06-dddf-4d57-8bbb-413e8dd9b145', 'd4859c-840499e3d569bb53fe07e3c22926ba82', '2027-01-01 01:05:51.184029', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', null, null, null, null, '0', 'test', '0', '{"2": {"version": "2", "part": "1", "offs": "1"}}', null),
('2', 'published', null, null, '{"0": 2, "1": 2}', '{"0": 3, "1": 3}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '1', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 2 rows are invalid, conflicting or unreadable"}]', null, null, null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', 'd4859c-840499e3d569bb53fe07e3c22926ba82', '2027-01-01 01:05:53.154063', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', null, null, null, null, '0', 'test', '0', null, null),
('3', 'erased', null, '1 key', '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', 'd4859c-840499e3d569bb53fe07e3c22926ba82', '2027-01-01 01:05:54.585772', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '1', null, null, null, null, '0', 'test', '0', null, null),
('4', 'pruned', null, null, '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '8ba1679f-41d8-454f-b6db-4432a28d35f3', 'd4859c-840499e3d569bb53fe07e3c22926ba82', '2027-01-01 01:05:55.218146', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '2', null, null, null, null, '0', 'test', '0', null, '2027-01-01T01:05:55.218146Z');

insert into analytics.topic__journal values
('1', '1', 'a', '2', 'True', '1', 'True', '1', 'applied', '2027-01-01 01:05:51.184029', null),
('1', '3', 'b', '5', 'False', '4', 'False', '2', 'applied', '2027-01-01 01:05:53.154063', null),
('0', '3', 'd', '6', 'False', '5', 'False', '2', 'applied', '2027-01-01 01:05:53.154063', null);

insert into analytics.topic__tombstones values
('1', '1', 'a', '2', 'True', '1', 'True', '1');

insert into analytics.totals values
('0', '40'),
('1', '1030');

insert into raw.parcels values
('1', 'R1', '1', '2', 'county'),
('2', 'R1', '1', '3', 'county'),
('3', 'R1', '1', '4', 'county'),
('1', 'wrong', '2', '2', 'county'),
('2', 'R1', '2', '3', 'county'),
('3', 'R1', '2', '4', 'county'),
('1', 'wrong', '3', '2', 'county'),
('2', 'C1', '3', '3', 'county'),
('3', 'R1', '3', '4', 'county'),
('3', 'R1', '4', '2', 'county');

insert into raw.parcels__failed values
('1', 'county', 'county.parcels', 'other-columns.csv', 'b97998758a2ee1f0237f7924feb7558fff4749725019a5974f26b109d1bf36c3', 'rejected', 'conflict', 'it lacks the columns id, zone, which load 3 of $DATABASE.raw.parcels had. It adds name. For a renamed column, add --rename IN_FILE=IN_TABLE. To land it with NULL there, add --allow-missing id,zone. In a declaration, such options go under reading or limits.', '1', '2027-01-01 01:06:16.130147', '2027-01-01 01:06:16.130147', null, null, '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}');

insert into raw.parcels__loads values
('1', 'parcels-2026-03-01.csv', 'cc51aa563eb72e819bfbdded5dd373de7d27f89a568ae0315278be8062996825', '2026-03-01 00:00:00', '3', '1', '3', '2027-01-01 01:05:56.322136', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'parcels-2026-03-02.csv', 'e579c28dba1320a348802fe589c8ffbed77757c640f2a1a9c167aa911574134f', '2026-03-02 00:00:00', '3', '0', '3', '2027-01-01 01:06:01.120338', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'parcels-2026-03-03.csv', 'ed625c68d2e3098f244a5b74307b12d5961044e4ace4edf16e14bc212c656a6f', '2026-03-03 00:00:00', '3', '0', '3', '2027-01-01 01:06:07.336385', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('4', 'parcels-2026-03-04.csv', 'f0a8c28230055cf938d72f983de298301ba06cbe506f2c57e8ff829ae5ac7c91', '2026-03-04 00:00:00', '1', '0', '1', '2027-01-01 01:06:16.260355', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}');

insert into raw.parcels__rejects values
('1', '5', 'short', 'it has 1 field, not 2');

insert into raw.prices values
('tea', '3.00', '2026-03-01 09:00:00');

insert into raw.readings values
('1', 'a', '1', 'False', '10'),
('2', 'b', '1', 'False', '20'),
('3', 'c', '2', 'False', '31'),
('4', null, '1', 'False', '0'),
('5', 'a', '2', 'False', '999'),
('6', 'b', '2', 'True', null),
('7', 'c', '1', 'False', '29'),
('8', 'd', '1', 'False', '40'),
('10', 'e', '1', 'False', '51');

insert into raw.tickets values
('1', 'False', null, 'ticket 1', '1', '1', 'county'),
('2', 'False', null, 'ticket 2', '2', '1', 'county'),
('3', 'False', null, 'ticket 3', '3', '1', 'county');

insert into raw.tickets__loads values
('1', 'enumeration', '46f6ddb6018c075dba8abdae302f69baecd9e45bc8cca9869ba38f6f54e8fc6c', '2027-01-01 01:05:56.592951', '1', '0', '1', '2027-01-01 01:05:56.592951', '5d42e864-ce9d-454a-8239-2074f913046e', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": "first"}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'changes', '37b781326ac586f60b748d787488a7c38d530ee9e070c3109d253c9e8b2f3028', '2027-01-01 01:06:01.527142', '1', '0', '1', '2027-01-01 01:06:01.527142', 'e1303829-4e36-4832-871d-c5a2d4ca82b5', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'changes', 'e92780d2d3746ebf46b5e66d5e1ea4c17854322465d5578a8b625458285237b7', '2027-01-01 01:06:07.714384', '1', '0', '1', '2027-01-01 01:06:07.714384', '386b78c6-7058-419e-9e41-d5d37486793b', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}');

insert into raw.tickets__tokens values
('county', '3', '3', 'ccb08df15393dd1a252264867145f6158cccad9290a8ee83fc0a2e841307802c', '2027-01-01 01:06:07.643107');

insert into raw.topic values
('0', '1', 'a', '1', 'False', '1'),
('1', '1', null, '2', 'True', null),
('1', '2', 'b', '3', 'False', '2'),
('0', '2', 'c', '4', 'False', '3'),
('1', '3', 'b', '5', 'False', '4'),
('0', '3', 'd', '6', 'False', '5');
