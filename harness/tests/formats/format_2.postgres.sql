-- A warehouse as stored in format 2, written by record.py. Every later release must open it: do not edit.
create schema if not exists raw;

create schema analytics;

CREATE TABLE analytics._parcels__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._parcels__query ( query text, transform_version text );

CREATE TABLE analytics._parities__query ( query text, transform_version text );

CREATE TABLE analytics._prices__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._prices__query ( query text, transform_version text );

CREATE TABLE analytics._readings__alerts ( id text, sent_at timestamp without time zone );

CREATE TABLE analytics._readings__outbox ( subscriber text, ordinal bigint, batch bigint, id text, event_key text, recorded_at timestamp without time zone, event text, event_length bigint );

CREATE TABLE analytics._readings__query ( query text, transform_version text );

CREATE TABLE analytics._readings_history__progress ( stream text, batch bigint, recorded_at timestamp without time zone );

CREATE TABLE analytics._topic__erased ( salt text, digest text, key_columns text );

CREATE TABLE analytics._topic__query ( query text, transform_version text );

CREATE TABLE analytics._totals__progress ( stream text, batch bigint, recorded_at timestamp without time zone );

CREATE TABLE analytics.parcels ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.parcels__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_erased bigint, rows_removed bigint, pruned_before text, _truncates text, _logic text );

CREATE TABLE analytics.parcels__journal ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.parcels__quarantine ( _tidemark_load bigint, _tidemark_line bigint, id text, value text, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.parities ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.parities__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_erased bigint, rows_removed bigint, pruned_before text, _truncates text, _logic text );

CREATE TABLE analytics.parities__journal ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.parities__quarantine ( parity integer, total bigint, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.prices ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.prices__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_erased bigint, rows_removed bigint, pruned_before text, _truncates text, _logic text );

CREATE TABLE analytics.prices__journal ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.prices__quarantine ( id character varying, value numeric(6,2), priced_at timestamp without time zone, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.readings ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.readings__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_erased bigint, rows_removed bigint, pruned_before text, _truncates text, _logic text );

CREATE TABLE analytics.readings__dead_letters ( subscriber text, ordinal bigint, batch bigint, id text, event_key text, recorded_at timestamp without time zone, event text, event_length bigint, reason text, refused_at timestamp without time zone, superseded_by text );

CREATE TABLE analytics.readings__journal ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.readings__quarantine ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

CREATE TABLE analytics.readings__subscribers ( subscriber text, queued_batch bigint, queued_batch_at timestamp without time zone, queued bigint, settled bigint, delivered bigint, delivered_at timestamp without time zone, error text );

CREATE TABLE analytics.readings_history ( seq bigint, id character varying, version integer, deleted boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_valid_from timestamp without time zone, _tidemark_valid_to timestamp without time zone, _tidemark_belief bigint, _tidemark_known_from timestamp without time zone, dbt_scd_id bigint, dbt_updated_at timestamp without time zone, dbt_valid_from timestamp without time zone, dbt_valid_to timestamp without time zone );

CREATE TABLE analytics.tidemark_receipts ( run_id text, git_revision text, started_at timestamp without time zone, finished_at timestamp without time zone, kind text, name text, status text, message text, cursor_before text, cursor_after text, batch bigint, failures bigint );

CREATE TABLE analytics.topic ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint );

CREATE TABLE analytics.topic__batches ( batch bigint NOT NULL, outcome text, reason text, explanation text, cursor_from text, cursor_to text, held_to text, held_batch bigint, incident bigint, rows_read bigint, rows_applied bigint, rows_stale bigint, rows_duplicate bigint, rows_quarantined bigint, rows_corrected bigint, rows_retracted bigint, inserts bigint, updates bigint, deletes bigint, reversals bigint, digest text, copy_position text, copy_rows bigint, copy_unreadable bigint, copy_at timestamp without time zone, published_at timestamp without time zone, gates text, decision text, refers_to bigint, backfill_id text, run_id text, transform_version text, recorded_at timestamp without time zone, decided_by text, note text, format_version bigint, _fingerprint text, _layout text, rows_erased bigint, rows_removed bigint, pruned_before text, _truncates text, _logic text );

CREATE TABLE analytics.topic__journal ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_verdict text, _tidemark_valid_from timestamp without time zone, _tidemark_withdraws bigint );

CREATE TABLE analytics.topic__quarantine ( part integer, offs bigint, id character varying, version integer, wipe boolean, value integer, _tidemark_deleted boolean, _tidemark_batch bigint, _tidemark_reason text, _tidemark_problem text );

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

CREATE UNIQUE INDEX parcels_id_idx ON analytics.parcels USING btree (id);

CREATE INDEX parities__journal__tidemark_batch_idx ON analytics.parities__journal USING btree (_tidemark_batch);

CREATE INDEX parities__journal_parity_idx ON analytics.parities__journal USING btree (parity);

CREATE INDEX parities__quarantine__tidemark_batch_idx ON analytics.parities__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX parities_parity_idx ON analytics.parities USING btree (parity);

CREATE INDEX prices__journal__tidemark_batch_idx ON analytics.prices__journal USING btree (_tidemark_batch);

CREATE INDEX prices__journal_id_idx ON analytics.prices__journal USING btree (id);

CREATE INDEX prices__quarantine__tidemark_batch_idx ON analytics.prices__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX prices_id_idx ON analytics.prices USING btree (id);

CREATE INDEX readings__journal__tidemark_batch_idx ON analytics.readings__journal USING btree (_tidemark_batch);

CREATE INDEX readings__journal_id_version_idx ON analytics.readings__journal USING btree (id, version);

CREATE INDEX readings__quarantine__tidemark_batch_idx ON analytics.readings__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX readings_history__tidemark_belief_idx ON analytics.readings_history USING btree (_tidemark_belief);

CREATE INDEX readings_history_id_idx ON analytics.readings_history USING btree (id);

CREATE UNIQUE INDEX readings_id_idx ON analytics.readings USING btree (id);

CREATE INDEX topic__journal__tidemark_batch_idx ON analytics.topic__journal USING btree (_tidemark_batch);

CREATE INDEX topic__journal_id_version_idx ON analytics.topic__journal USING btree (id, version);

CREATE INDEX topic__quarantine__tidemark_batch_idx ON analytics.topic__quarantine USING btree (_tidemark_batch);

CREATE UNIQUE INDEX topic_id_idx ON analytics.topic USING btree (id);

CREATE INDEX tickets__tidemark_id_idx ON raw.tickets USING btree (_tidemark_id);

insert into analytics._parcels__alerts values
('incident-5-7965262764b3e836e70099d0f2662891', '2026-12-29 03:41:38.884099');

insert into analytics._parcels__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "e5cd15a41b3d42e4fa1b9e7dc1cdb79f"} */

select _tidemark_load, _tidemark_line, id, zone as value
from "$DATABASE"."raw"."parcels"
where (true /* tidemark:window {"expressions": ["_tidemark_load"], "bounds": null, "manifest": "\"$DATABASE\".\"raw\".\"parcels__loads\""} */)', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb');

insert into analytics._parities__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "e7d663a8d5a94864ff655be484d0b62d"} */

select value % 2 as parity, cast(sum(value) as bigint) as total
from (select "part", "offs", "id", "version", "wipe", "value" from "$DATABASE"."analytics"."topic" where not _tidemark_deleted and (true /* tidemark:follow {"groups": {"parity": "value % 2"}, "input": "model.user.topic", "relation": "\"$DATABASE\".\"analytics\".\"topic\"", "database": "$DATABASE", "schema": "analytics", "alias": "topic"} */)) as topic
group by 1', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d');

insert into analytics._prices__alerts values
('incident-4-4b534cf8e75af07f69d856dc1bdf31ed', '2026-12-29 03:41:39.015647');

insert into analytics._prices__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "e3722b431561f4e722d8d4f52c3c1f34"} */

select id, value, priced_at from raw.prices', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958');

insert into analytics._readings__alerts values
('incident-5-2f6b24b514bd10501c41ef337e3bf915', '2026-12-29 03:41:39.151324');

insert into analytics._readings__outbox values
('billing', '1', '1', '1-b17b03fd17ab18af9fcf667efff815c1', '{"id":"a"}', '2026-12-29 03:41:23.317220', '{"specversion":"1.0","id":"1-b17b03fd17ab18af9fcf667efff815c1","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:41:23.317220Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10}}}', '324'),
('billing', '2', '1', '1-8182abc2e6cfb05ecd61eaefb97480f7', '{"id":"b"}', '2026-12-29 03:41:23.317220', '{"specversion":"1.0","id":"1-8182abc2e6cfb05ecd61eaefb97480f7","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:41:23.317220Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324'),
('billing', '3', '1', '1-ca03a0e7fd87dfed4e18889f70f5cb4a', '{"id":"c"}', '2026-12-29 03:41:23.317220', '{"specversion":"1.0","id":"1-ca03a0e7fd87dfed4e18889f70f5cb4a","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"c\"}","time":"2026-12-29T03:41:23.317220Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"c"},"row":{"seq":3,"id":"c","version":2,"deleted":false,"value":31}}}', '324'),
('billing', '4', '2', '2-dbe520015e7b7eed610c6fc5c84dad17', '{"id":"a"}', '2026-12-29 03:41:27.271542', '{"specversion":"1.0","id":"2-dbe520015e7b7eed610c6fc5c84dad17","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:41:27.271542Z","datacontenttype":"application/json","data":{"batch":2,"key":{"id":"a"},"row":{"seq":5,"id":"a","version":2,"deleted":false,"value":999}}}', '325'),
('billing', '5', '3', '3-ed7b6615f96bd955741ecfff783615d5', '{"id":"b"}', '2026-12-29 03:41:31.429615', '{"specversion":"1.0","id":"3-ed7b6615f96bd955741ecfff783615d5","source":"/tidemark/user/readings","type":"tidemark.delete","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:41:31.429615Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"b"},"row":null}}', '271'),
('billing', '6', '3', '3-2a70beb295e53b89363c34a0cb161256', '{"id":"d"}', '2026-12-29 03:41:31.429615', '{"specversion":"1.0","id":"3-2a70beb295e53b89363c34a0cb161256","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"d\"}","time":"2026-12-29T03:41:31.429615Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"d"},"row":{"seq":8,"id":"d","version":1,"deleted":false,"value":40}}}', '324'),
('billing', '7', '4', '4-9bc9e7520f51e1bed57add2938496897', '{"id":"a"}', '2026-12-29 03:41:33.111983', '{"specversion":"1.0","id":"4-9bc9e7520f51e1bed57add2938496897","source":"/tidemark/user/readings","type":"tidemark.retract","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:41:33.111983Z","datacontenttype":"application/json","data":{"batch":4,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10},"withdrawn_batches":[2],"withdrawn_events":["2-dbe520015e7b7eed610c6fc5c84dad17"]}}', '407');

insert into analytics._readings__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "829d6cae4557d4d228fc79893af99a29"} */

select seq, id, version, deleted, value
from raw.readings
where (true /* tidemark:window {"expressions": ["seq"], "bounds": null, "manifest": null} */)', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987');

insert into analytics._readings_history__progress values
('model.user.readings', '3', '2026-12-29 03:41:31.429615');

insert into analytics._topic__erased values
('104e4e3804181b020174ed7a73b93ce2', '10f70e07fab2085e5ada5309b3a51a92', '["id"]');

insert into analytics._topic__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "37097c241f7016133c4c89638de4906b"} */

select part, offs, id, version, wipe, value
from raw.topic
where (true /* tidemark:window {"expressions": ["offs"], "partition": ["part"], "bounds": null, "manifest": null} */)', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8');

insert into analytics._totals__progress values
('model.user.readings', '3', '2026-12-29 03:41:31.429615');

insert into analytics.parcels values
('1', '4', '3', 'R1', 'False', '1'),
('3', '3', '2', 'C1', 'False', '3'),
('1', '2', '1', 'R1', 'False', '1');

insert into analytics.parcels__batches values
('1', 'published', null, null, null, '1', null, null, null, '3', '3', '0', '0', '0', '0', '0', '3', '0', '0', null, '648fdb88c73ccecb266a797699e951be', '1', '3', '1', '2026-03-01 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-01T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 3 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "3 changes, with too few earlier batches to compare"}]', null, null, null, 'aeaec5de-1a2a-4b9c-9729-0cb85870de2a', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:22.562811', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('2', 'published', null, null, '1', '2', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'f7dc755616e0cabdb7a2172e281cfa15', '2', '3', '0', '2026-03-02 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-02T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '59c0c5fa-84b3-4024-95fe-7a7c4dfb95d3', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:26.634271', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('3', 'published', null, null, '2', '3', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'a3cc54d5f46349c1b6067eb90e3d76ca', '3', '3', '0', '2026-03-03 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-03T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:30.790625', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('4', 'retracted', null, null, '3', '3', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:33.334218', 'on-call', 'checked with the source', '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('5', 'held', 'truncated', '1 key against 3 live rows', '3', '3', '4', '5', '5', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '0', '0a80796d30e99fa27e7b86b74be83620', '4', '1', '0', '2026-03-04 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-04T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": true, "figures": "1 key against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 2 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": true, "figures": "2 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "2 changes, with too few earlier batches to compare"}]', null, null, null, 'b36cb1b8-f70d-473f-98e3-420104f76e25', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:37.267121', null, null, '2', '3b8dcf84dff0e15d5f69ba7826b90381', '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null);

insert into analytics.parcels__journal values
('1', '2', '1', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('1', '3', '2', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('1', '4', '3', 'R1', 'False', '1', 'applied', '2026-03-01 00:00:00', null),
('2', '2', '1', 'wrong', 'False', '2', 'applied', '2026-03-02 00:00:00', null),
('3', '3', '2', 'C1', 'False', '3', 'applied', '2026-03-03 00:00:00', null),
('2', '2', '1', 'wrong', 'False', '4', 'retracted', '2026-03-02 00:00:00', '2');

insert into analytics.parcels__quarantine values
('4', '2', '3', 'R1', 'False', '5', 'held', null);

insert into analytics.parities values
('0', '4', 'False', '2'),
('1', '5', 'False', '4');

insert into analytics.parities__batches values
('1', 'published', null, null, null, '{"topic": [1, "2026-12-29T03:41:17.347567Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, '9a2e89164c55dc66091cb7293f24383c', '{"topic": [1, "2026-12-29T03:41:17.347567Z"]}', '2', '0', '2026-12-29 03:41:18.074384', null, '[]', null, null, null, 'b7dd9602-8b17-497f-b43b-f167b3b9251d', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:41:18.074384', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}'),
('2', 'published', null, null, '{"topic": [1, "2026-12-29T03:41:17.347567Z"]}', '{"topic": [2, "2026-12-29T03:41:18.838893Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '0', '2', '0', null, 'e01a0d523cb3d3d2668b4fdfc991a650', '{"topic": [2, "2026-12-29T03:41:18.838893Z"]}', '2', '0', '2026-12-29 03:41:19.304759', null, '[]', null, null, null, '2ec739f8-09dc-4d87-a298-36f2250737cc', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:41:19.304759', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}'),
('3', 'erased', null, '0 keys', '{"topic": [2, "2026-12-29T03:41:18.838893Z"]}', null, null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '2ec739f8-09dc-4d87-a298-36f2250737cc', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:41:20.106135', 'on-call', 'checked with the source', '2', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, null),
('4', 'published', null, null, null, '{"topic": [3, "2026-12-29T03:41:20.138678Z"]}', null, null, null, '2', '1', '0', '1', '0', '0', '0', '0', '1', '0', null, '2d9bbad865bdc0b709e9f30045b37c26', '{"topic": [3, "2026-12-29T03:41:20.138678Z"]}', '2', '0', '2026-12-29 03:41:20.226062', null, '[]', null, null, null, '2ec739f8-09dc-4d87-a298-36f2250737cc', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:41:20.226062', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}');

insert into analytics.parities__journal values
('0', '2', 'False', '1', 'applied', '2026-12-29 03:41:18.074384', null),
('1', '3', 'False', '1', 'applied', '2026-12-29 03:41:18.074384', null),
('0', '4', 'False', '2', 'applied', '2026-12-29 03:41:19.304759', null),
('1', '8', 'False', '2', 'applied', '2026-12-29 03:41:19.304759', null),
('1', '5', 'False', '4', 'applied', '2026-12-29 03:41:20.226062', null);

insert into analytics.prices values
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2');

insert into analytics.prices__batches values
('1', 'published', null, null, null, '157f27eca073be2a926d033ef41c61b9', null, null, null, '1', '1', '0', '0', '0', '0', '0', '1', '0', '0', null, '157f27eca073be2a926d033ef41c61b9', '157f27eca073be2a926d033ef41c61b9', '1', '0', '2026-12-29 03:41:22.967797', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'aeaec5de-1a2a-4b9c-9729-0cb85870de2a', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:22.967797', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('2', 'published', null, null, '157f27eca073be2a926d033ef41c61b9', '7585c4b192fd5dfae647580ee6b218a6', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', '1', '0', '2026-12-29 03:41:26.995024', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '59c0c5fa-84b3-4024-95fe-7a7c4dfb95d3', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:26.995024', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('3', 'published', null, null, '7585c4b192fd5dfae647580ee6b218a6', 'a38529a65cbd299c3f70b3214350480d', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', 'a38529a65cbd299c3f70b3214350480d', 'a38529a65cbd299c3f70b3214350480d', '1', '0', '2026-12-29 03:41:31.125798', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:31.125798', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('4', 'retracted', 'retracted', null, 'a38529a65cbd299c3f70b3214350480d', '7585c4b192fd5dfae647580ee6b218a6', null, null, '4', '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '3', null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:33.520650', 'on-call', 'checked with the source', '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('5', 'held', 'retracted', 'batch 3 was retracted', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', 'a38529a65cbd299c3f70b3214350480d', '5', '4', '1', '0', '0', '0', '1', '0', '0', '0', '1', '0', null, 'a38529a65cbd299c3f70b3214350480d', 'a38529a65cbd299c3f70b3214350480d', '1', '0', '2026-12-29 03:41:31.125798', null, null, null, null, null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:33.520651', null, null, '2', '05399a451b244d29e629c274776d8aa5', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null);

insert into analytics.prices__journal values
('tea', '1.00', '2026-03-01 09:00:00', 'False', '1', 'applied', '2026-12-29 03:41:22.967797', null),
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2', 'applied', '2026-12-29 03:41:26.995024', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '3', 'applied', '2026-12-29 03:41:31.125798', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '4', 'retracted', '2026-12-29 03:41:31.125798', '3');

insert into analytics.prices__quarantine values
('tea', '3.00', '2026-03-01 09:00:00', 'False', '5', 'held', null);

insert into analytics.readings values
('3', 'c', '2', 'False', '31', 'False', '1'),
('6', 'b', '2', 'True', null, 'True', '3'),
('8', 'd', '1', 'False', '40', 'False', '3'),
('1', 'a', '1', 'False', '10', 'False', '1');

insert into analytics.readings__batches values
('1', 'published', null, null, null, '4', null, null, null, '4', '3', '0', '0', '1', '0', '0', '3', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, 'aeaec5de-1a2a-4b9c-9729-0cb85870de2a', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:23.317220', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('2', 'published', null, null, '4', '5', null, null, null, '5', '1', '0', '4', '0', '0', '0', '0', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 5 rows are invalid, conflicting or unreadable"}]', null, null, null, '59c0c5fa-84b3-4024-95fe-7a7c4dfb95d3', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:27.271542', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('3', 'published', null, null, '5', '8', null, null, null, '8', '2', '1', '5', '0', '0', '0', '1', '0', '1', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 8 rows are invalid, conflicting or unreadable"}]', null, null, null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:31.429615', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('4', 'retracted', null, null, '8', '8', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '2899e5f9-f520-4d91-9d0b-35647b719ee1', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:33.111983', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('5', 'held', 'gap', 'position 9 is missing', '8', '8', '10', '5', '5', '9', '0', '0', '0', '9', '0', '0', '1', '0', '0', null, '9c6d082dd5f690ba2d7054ace9b92410', null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": true, "figures": "position 9 is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 9 rows are invalid, conflicting or unreadable"}]', null, null, null, 'b36cb1b8-f70d-473f-98e3-420104f76e25', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:37.861948', null, null, '2', '84b7022a7bdcdfceec418e108f5ca580', '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null);

insert into analytics.readings__dead_letters values
('billing', '2', '1', '1-8182abc2e6cfb05ecd61eaefb97480f7', '{"id":"b"}', '2026-12-29 03:41:23.317220', '{"specversion":"1.0","id":"1-8182abc2e6cfb05ecd61eaefb97480f7","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:41:23.317220Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324', 'the webhook answered 422 Unprocessable Entity', '2026-12-29 03:41:35.066850', null);

insert into analytics.readings__journal values
('2', 'b', '1', 'False', '20', 'False', '1', 'applied', '2026-12-29 03:41:23.317220', null),
('1', 'a', '1', 'False', '10', 'False', '1', 'applied', '2026-12-29 03:41:23.317220', null),
('3', 'c', '2', 'False', '31', 'False', '1', 'applied', '2026-12-29 03:41:23.317220', null),
('5', 'a', '2', 'False', '999', 'False', '2', 'applied', '2026-12-29 03:41:27.271542', null),
('6', 'b', '2', 'True', null, 'True', '3', 'applied', '2026-12-29 03:41:31.429615', null),
('7', 'c', '1', 'False', '29', 'False', '3', 'stale', '2026-12-29 03:41:31.429615', null),
('8', 'd', '1', 'False', '40', 'False', '3', 'applied', '2026-12-29 03:41:31.429615', null),
('5', 'a', '2', 'False', '999', 'False', '4', 'retracted', '2026-12-29 03:41:27.271542', '2');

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
('billing', '4', '2026-12-29 03:41:33.111983', '7', '2', '1', '2026-12-29 03:41:35.082522', 'the webhook answered 500 Internal Server Error');

insert into analytics.readings_history values
('1', 'a', '1', 'False', '10', 'False', '1', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:27.271542', '1', '2026-12-29 03:41:27.271542', '1', '2026-12-29 03:41:27.271542', '2026-12-29 03:41:27.271542', null),
('5', 'a', '2', 'False', '999', 'False', '2', '2026-12-29 03:41:27.271542', null, '3', '2026-12-29 03:41:27.271542', '3', '2026-12-29 03:41:27.271542', '2026-12-29 03:41:27.271542', null),
('3', 'c', '2', 'False', '31', 'False', '1', '2026-12-29 03:41:23.317220', null, '5', '2026-12-29 03:41:23.317220', '5', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:23.317220', null),
('1', 'a', '1', 'False', '10', 'False', '1', '2026-12-29 03:41:23.317220', null, '2', '2026-12-29 03:41:23.317220', '2', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:27.271542'),
('6', 'b', '2', 'True', null, 'True', '3', '2026-12-29 03:41:31.429615', null, '6', '2026-12-29 03:41:31.429615', '6', '2026-12-29 03:41:31.429615', '2026-12-29 03:41:31.429615', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:31.429615', '7', '2026-12-29 03:41:31.429615', '7', '2026-12-29 03:41:31.429615', '2026-12-29 03:41:31.429615', null),
('8', 'd', '1', 'False', '40', 'False', '3', '2026-12-29 03:41:31.429615', null, '9', '2026-12-29 03:41:31.429615', '9', '2026-12-29 03:41:31.429615', '2026-12-29 03:41:31.429615', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2026-12-29 03:41:23.317220', null, '4', '2026-12-29 03:41:23.317220', '4', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:23.317220', '2026-12-29 03:41:31.429615');

insert into analytics.tidemark_receipts values
('b36cb1b8-f70d-473f-98e3-420104f76e25', null, '2026-12-29 03:41:36.199300', '2026-12-29 03:41:38.693224', 'stream', 'parcels', 'held', 'HELD truncated: 1 key against 3 live rows', '3', '3', '5', null),
('b36cb1b8-f70d-473f-98e3-420104f76e25', null, '2026-12-29 03:41:36.199300', '2026-12-29 03:41:38.693224', 'stream', 'prices', 'held', 'HELD retracted: batch 3 was retracted', '7585c4b192fd5dfae647580ee6b218a6', '7585c4b192fd5dfae647580ee6b218a6', '5', null),
('b36cb1b8-f70d-473f-98e3-420104f76e25', null, '2026-12-29 03:41:36.199300', '2026-12-29 03:41:38.693224', 'stream', 'readings', 'held', 'HELD gap: position 9 is missing', '8', '8', '5', null);

insert into analytics.topic values
('1', '1', 'a', '2', 'True', '1', 'True', '1'),
('1', '3', 'b', '5', 'False', '4', 'False', '2'),
('0', '3', 'd', '6', 'False', '5', 'False', '2');

insert into analytics.topic__batches values
('1', 'published', null, null, null, '{"0": 2, "1": 2}', null, null, null, '4', '4', '0', '0', '0', '0', '0', '2', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, 'b7dd9602-8b17-497f-b43b-f167b3b9251d', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:41:17.347567', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '0', null, '{"2": {"version": "2", "part": "1", "offs": "1"}}', null),
('2', 'published', null, null, '{"0": 2, "1": 2}', '{"0": 3, "1": 3}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '1', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 2 rows are invalid, conflicting or unreadable"}]', null, null, null, '2ec739f8-09dc-4d87-a298-36f2250737cc', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:41:18.838893', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '0', null, null, null),
('3', 'erased', null, '1 key', '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '2ec739f8-09dc-4d87-a298-36f2250737cc', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:41:20.138678', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '1', null, null, null),
('4', 'pruned', null, null, '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '2ec739f8-09dc-4d87-a298-36f2250737cc', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:41:20.526892', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '2', '2026-12-29T03:41:20.526892Z', null, null);

insert into analytics.topic__journal values
('1', '1', 'a', '2', 'True', '1', 'True', '1', 'applied', '2026-12-29 03:41:17.347567', null),
('1', '3', 'b', '5', 'False', '4', 'False', '2', 'applied', '2026-12-29 03:41:18.838893', null),
('0', '3', 'd', '6', 'False', '5', 'False', '2', 'applied', '2026-12-29 03:41:18.838893', null);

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
('1', 'county', 'county.parcels', 'other-columns.csv', 'b97998758a2ee1f0237f7924feb7558fff4749725019a5974f26b109d1bf36c3', 'rejected', 'conflict', 'it lacks the columns id, zone, which load 3 of $DATABASE.raw.parcels had. It adds name. For a renamed column, add --rename IN_FILE=IN_TABLE. To land it with NULL there, add --allow-missing id,zone. In a declaration, such options go under reading or limits.', '1', '2026-12-29 03:41:35.622487', '2026-12-29 03:41:35.622487', null, null, '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}');

insert into raw.parcels__loads values
('1', 'parcels-2026-03-01.csv', 'cc51aa563eb72e819bfbdded5dd373de7d27f89a568ae0315278be8062996825', '2026-03-01 00:00:00', '3', '1', '3', '2026-12-29 03:41:21.053193', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'parcels-2026-03-02.csv', 'e579c28dba1320a348802fe589c8ffbed77757c640f2a1a9c167aa911574134f', '2026-03-02 00:00:00', '3', '0', '3', '2026-12-29 03:41:25.123600', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'parcels-2026-03-03.csv', 'ed625c68d2e3098f244a5b74307b12d5961044e4ace4edf16e14bc212c656a6f', '2026-03-03 00:00:00', '3', '0', '3', '2026-12-29 03:41:29.264673', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('4', 'parcels-2026-03-04.csv', 'f0a8c28230055cf938d72f983de298301ba06cbe506f2c57e8ff829ae5ac7c91', '2026-03-04 00:00:00', '1', '0', '1', '2026-12-29 03:41:35.975980', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}');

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
('1', 'enumeration', '46f6ddb6018c075dba8abdae302f69baecd9e45bc8cca9869ba38f6f54e8fc6c', '2026-12-29 03:41:21.639522', '1', '0', '1', '2026-12-29 03:41:21.639522', '442ac3cc-d126-4304-b95d-bcda4cd04713', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": "first"}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'changes', '37b781326ac586f60b748d787488a7c38d530ee9e070c3109d253c9e8b2f3028', '2026-12-29 03:41:25.561450', '1', '0', '1', '2026-12-29 03:41:25.561450', 'fe65a83c-a267-4b3a-84e2-712f055822b9', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'changes', 'e92780d2d3746ebf46b5e66d5e1ea4c17854322465d5578a8b625458285237b7', '2026-12-29 03:41:29.682600', '1', '0', '1', '2026-12-29 03:41:29.682600', '6e735ae0-89e0-4218-bc32-89c7cda75a50', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}');

insert into raw.tickets__tokens values
('county', '3', '3', 'ccb08df15393dd1a252264867145f6158cccad9290a8ee83fc0a2e841307802c', '2026-12-29 03:41:29.587275');

insert into raw.topic values
('0', '1', 'a', '1', 'False', '1'),
('1', '1', null, '2', 'True', null),
('1', '2', 'b', '3', 'False', '2'),
('0', '2', 'c', '4', 'False', '3'),
('1', '3', 'b', '5', 'False', '4'),
('0', '3', 'd', '6', 'False', '5');
