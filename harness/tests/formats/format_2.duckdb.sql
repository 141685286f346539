-- A warehouse as stored in format 2, written by record.py. Every later release must open it: do not edit.
create schema if not exists raw;

create schema analytics;

CREATE TABLE analytics._parcels__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._parcels__query(query VARCHAR, transform_version VARCHAR);

CREATE TABLE analytics._parities__query(query VARCHAR, transform_version VARCHAR);

CREATE TABLE analytics._prices__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._prices__query(query VARCHAR, transform_version VARCHAR);

CREATE TABLE analytics._readings__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._readings__outbox(subscriber VARCHAR, ordinal BIGINT, batch BIGINT, id VARCHAR, event_key VARCHAR, recorded_at TIMESTAMP, "event" VARCHAR, event_length BIGINT);

CREATE TABLE analytics._readings__query(query VARCHAR, transform_version VARCHAR);

CREATE TABLE analytics._readings_history__progress(stream VARCHAR, batch BIGINT, recorded_at TIMESTAMP);

CREATE TABLE analytics._topic__erased(salt VARCHAR, digest VARCHAR, key_columns VARCHAR);

CREATE TABLE analytics._topic__query(query VARCHAR, transform_version VARCHAR);

CREATE TABLE analytics._totals__progress(stream VARCHAR, batch BIGINT, recorded_at TIMESTAMP);

CREATE TABLE analytics.parcels(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.parcels__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_erased BIGINT, rows_removed BIGINT, pruned_before VARCHAR, _truncates VARCHAR, _logic VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.parcels__journal(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.parcels__quarantine(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.parities(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.parities__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_erased BIGINT, rows_removed BIGINT, pruned_before VARCHAR, _truncates VARCHAR, _logic VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.parities__journal(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.parities__quarantine(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.prices(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.prices__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_erased BIGINT, rows_removed BIGINT, pruned_before VARCHAR, _truncates VARCHAR, _logic VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.prices__journal(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.prices__quarantine(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.readings(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.readings__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_erased BIGINT, rows_removed BIGINT, pruned_before VARCHAR, _truncates VARCHAR, _logic VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.readings__dead_letters(subscriber VARCHAR, ordinal BIGINT, batch BIGINT, id VARCHAR, event_key VARCHAR, recorded_at TIMESTAMP, "event" VARCHAR, event_length BIGINT, reason VARCHAR, refused_at TIMESTAMP, superseded_by VARCHAR);

CREATE TABLE analytics.readings__journal(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.readings__quarantine(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.readings__subscribers(subscriber VARCHAR, queued_batch BIGINT, queued_batch_at TIMESTAMP, queued BIGINT, settled BIGINT, delivered BIGINT, delivered_at TIMESTAMP, "error" VARCHAR);

CREATE TABLE analytics.readings_history(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_valid_from TIMESTAMP, _tidemark_valid_to TIMESTAMP, _tidemark_belief BIGINT, _tidemark_known_from TIMESTAMP, dbt_scd_id BIGINT, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);

CREATE TABLE analytics.tidemark_receipts(run_id VARCHAR, git_revision VARCHAR, started_at TIMESTAMP, finished_at TIMESTAMP, kind VARCHAR, "name" VARCHAR, status VARCHAR, message VARCHAR, cursor_before VARCHAR, cursor_after VARCHAR, batch BIGINT, failures BIGINT);

CREATE TABLE analytics.topic(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.topic__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_erased BIGINT, rows_removed BIGINT, pruned_before VARCHAR, _truncates VARCHAR, _logic VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.topic__journal(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.topic__quarantine(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.totals(parity INTEGER, total HUGEINT);

CREATE TABLE raw.parcels(id VARCHAR, "zone" VARCHAR, _tidemark_load BIGINT, _tidemark_line BIGINT, _tidemark_tenant VARCHAR);

CREATE TABLE raw.parcels__failed(failure BIGINT, tenant VARCHAR, "source" VARCHAR, file_name VARCHAR, sha256 VARCHAR, state VARCHAR, error_class VARCHAR, "error" VARCHAR, attempts BIGINT, first_failed_at TIMESTAMP, last_failed_at TIMESTAMP, ended_at TIMESTAMP, _tidemark_load BIGINT, connector VARCHAR);

CREATE TABLE raw.parcels__loads(_tidemark_load BIGINT, file_name VARCHAR, sha256 VARCHAR, extracted_at TIMESTAMP, expected_rows BIGINT, unreadable_rows BIGINT, landed_rows BIGINT, landed_at TIMESTAMP, load_id VARCHAR, column_names VARCHAR, details VARCHAR, format_version BIGINT, tenant VARCHAR, connector VARCHAR, reading VARCHAR, PRIMARY KEY(_tidemark_load));

CREATE TABLE raw.parcels__rejects(_tidemark_load BIGINT, _tidemark_line BIGINT, line_text VARCHAR, reason VARCHAR);

CREATE TABLE raw.prices(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP);

CREATE TABLE raw.readings(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER);

CREATE TABLE raw.tickets(_tidemark_id VARCHAR, _tidemark_removed BOOLEAN, _tidemark_sent VARCHAR, title VARCHAR, _tidemark_load BIGINT, _tidemark_line BIGINT, _tidemark_tenant VARCHAR);

CREATE TABLE raw.tickets__loads(_tidemark_load BIGINT, file_name VARCHAR, sha256 VARCHAR, extracted_at TIMESTAMP, expected_rows BIGINT, unreadable_rows BIGINT, landed_rows BIGINT, landed_at TIMESTAMP, load_id VARCHAR, column_names VARCHAR, details VARCHAR, format_version BIGINT, tenant VARCHAR, connector VARCHAR, reading VARCHAR, PRIMARY KEY(_tidemark_load));

CREATE TABLE raw.tickets__rejects(_tidemark_load BIGINT, _tidemark_line BIGINT, line_text VARCHAR, reason VARCHAR);

CREATE TABLE raw.tickets__tokens(tenant VARCHAR, revision BIGINT, token VARCHAR, fingerprint VARCHAR, pulled_at TIMESTAMP);

CREATE TABLE raw.topic(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER);

insert into analytics._parcels__alerts values
('incident-5-7970e728b6228daf2768a98a0451a64d', '2026-12-29 03:41:06.519263');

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
('incident-4-8b66305f010ba95c0682649332783b48', '2026-12-29 03:41:06.953142');

insert into analytics._prices__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "e3722b431561f4e722d8d4f52c3c1f34"} */

select id, value, priced_at from raw.prices', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958');

insert into analytics._readings__alerts values
('incident-5-7ff3978c63bf81e0d9834c8a5789e016', '2026-12-29 03:41:07.219688');

insert into analytics._readings__outbox values
('billing', '1', '1', '1-8431abac8a9412a22a6be53da52d90f8', '{"id":"a"}', '2026-12-29 03:40:50.739176', '{"specversion":"1.0","id":"1-8431abac8a9412a22a6be53da52d90f8","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:40:50.739176Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10}}}', '324'),
('billing', '2', '1', '1-cdd34fbd2eeeaebfadf92e8fa2b3ac7e', '{"id":"b"}', '2026-12-29 03:40:50.739176', '{"specversion":"1.0","id":"1-cdd34fbd2eeeaebfadf92e8fa2b3ac7e","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:40:50.739176Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324'),
('billing', '3', '1', '1-d5df49b39f7a613df135ede08fd09f87', '{"id":"c"}', '2026-12-29 03:40:50.739176', '{"specversion":"1.0","id":"1-d5df49b39f7a613df135ede08fd09f87","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"c\"}","time":"2026-12-29T03:40:50.739176Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"c"},"row":{"seq":3,"id":"c","version":2,"deleted":false,"value":31}}}', '324'),
('billing', '4', '2', '2-7fb2323fb974890a63dc03ed2571d6ef', '{"id":"a"}', '2026-12-29 03:40:54.213782', '{"specversion":"1.0","id":"2-7fb2323fb974890a63dc03ed2571d6ef","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:40:54.213782Z","datacontenttype":"application/json","data":{"batch":2,"key":{"id":"a"},"row":{"seq":5,"id":"a","version":2,"deleted":false,"value":999}}}', '325'),
('billing', '5', '3', '3-d4662d0f699bd6aab73ed7dd46e3a8f1', '{"id":"b"}', '2026-12-29 03:40:58.164414', '{"specversion":"1.0","id":"3-d4662d0f699bd6aab73ed7dd46e3a8f1","source":"/tidemark/user/readings","type":"tidemark.delete","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:40:58.164414Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"b"},"row":null}}', '271'),
('billing', '6', '3', '3-c09491359dd7683f865a75326c9d9a91', '{"id":"d"}', '2026-12-29 03:40:58.164414', '{"specversion":"1.0","id":"3-c09491359dd7683f865a75326c9d9a91","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"d\"}","time":"2026-12-29T03:40:58.164414Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"d"},"row":{"seq":8,"id":"d","version":1,"deleted":false,"value":40}}}', '324'),
('billing', '7', '4', '4-1cdb84031e4ad5ced51f5861b64cdda7', '{"id":"a"}', '2026-12-29 03:40:59.533396', '{"specversion":"1.0","id":"4-1cdb84031e4ad5ced51f5861b64cdda7","source":"/tidemark/user/readings","type":"tidemark.retract","subject":"{\"id\":\"a\"}","time":"2026-12-29T03:40:59.533396Z","datacontenttype":"application/json","data":{"batch":4,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10},"withdrawn_batches":[2],"withdrawn_events":["2-7fb2323fb974890a63dc03ed2571d6ef"]}}', '407');

insert into analytics._readings__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "829d6cae4557d4d228fc79893af99a29"} */

select seq, id, version, deleted, value
from raw.readings
where (true /* tidemark:window {"expressions": ["seq"], "bounds": null, "manifest": null} */)', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987');

insert into analytics._readings_history__progress values
('model.user.readings', '3', '2026-12-29 03:40:58.164414');

insert into analytics._topic__erased values
('15de7479705428a404cbbe1c6c9a8238', '29365296623a6335f2990aa87bdec995', '["id"]');

insert into analytics._topic__query values
('/* tidemark:reviewed {} *//* tidemark:code {"digest": "37097c241f7016133c4c89638de4906b"} */

select part, offs, id, version, wipe, value
from raw.topic
where (true /* tidemark:window {"expressions": ["offs"], "partition": ["part"], "bounds": null, "manifest": null} */)', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8');

insert into analytics._totals__progress values
('model.user.readings', '3', '2026-12-29 03:40:58.164414');

insert into analytics.parcels values
('1', '4', '3', 'R1', 'False', '1'),
('3', '3', '2', 'C1', 'False', '3'),
('1', '2', '1', 'R1', 'False', '1');

insert into analytics.parcels__batches values
('1', 'published', null, null, null, '1', null, null, null, '3', '3', '0', '0', '0', '0', '0', '3', '0', '0', null, '3b54e9adb7009b8b78adefb3d244e33a', '1', '3', '1', '2026-03-01 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-01T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 3 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "3 changes, with too few earlier batches to compare"}]', null, null, null, 'db6b1fb7-2046-4f23-b185-7dcf22e91fc6', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:40:50.046018', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('2', 'published', null, null, '1', '2', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', '67adefbf655ec5ae5b19788bdad423a2', '2', '3', '0', '2026-03-02 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-02T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '8eeddace-de6e-4187-a5fe-7775dfe6794f', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:40:53.593827', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('3', 'published', null, null, '2', '3', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'b7725c1d3f9ad1bb07057e517ec84888', '3', '3', '0', '2026-03-03 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-03T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:40:57.494280', null, null, '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('4', 'retracted', null, null, '3', '3', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:40:59.896444', 'on-call', 'checked with the source', '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null),
('5', 'held', 'truncated', '1 key against 3 live rows', '3', '3', '4', '5', '5', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '0', '5890ba578bbe5dc80abad6c193ad0431', '4', '1', '0', '2026-03-04 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-04T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": true, "figures": "1 key against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 2 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": true, "figures": "2 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "2 changes, with too few earlier batches to compare"}]', null, null, null, '35873b41-57da-4a2d-937d-2661b85a8802', 'c222678fc4033eeb69e51a19ea66ca29c5e01ce297695f13f4e21853a4c108cb', '2026-12-29 03:41:04.530469', null, null, '2', '2bcfc5293f4acc570b6f3c6e6d9eb825', '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', '0', null, null, null);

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
('1', 'published', null, null, null, '{"topic": [1, "2026-12-29T03:40:41.307013Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, 'a23b2c991edec6587f2dcaacebde7022', '{"topic": [1, "2026-12-29T03:40:41.307013Z"]}', '2', '0', '2026-12-29 03:40:43.026842', null, '[]', null, null, null, 'b8fa3011-9aec-424f-8552-1417b9853f29', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:40:43.026842', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}'),
('2', 'published', null, null, '{"topic": [1, "2026-12-29T03:40:41.307013Z"]}', '{"topic": [2, "2026-12-29T03:40:44.284348Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '0', '2', '0', null, '748ff4a5c228f8f9b6d4225edaabb3c1', '{"topic": [2, "2026-12-29T03:40:44.284348Z"]}', '2', '0', '2026-12-29 03:40:45.908971', null, '[]', null, null, null, 'e4f9f021-2088-4a21-838d-23c84cd26293', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:40:45.908971', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}'),
('3', 'erased', null, '0 keys', '{"topic": [2, "2026-12-29T03:40:44.284348Z"]}', null, null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, 'e4f9f021-2088-4a21-838d-23c84cd26293', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:40:46.505766', 'on-call', 'checked with the source', '2', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, null),
('4', 'published', null, null, null, '{"topic": [3, "2026-12-29T03:40:46.505766Z"]}', null, null, null, '2', '1', '0', '1', '0', '0', '0', '0', '1', '0', null, '21977766d2879d2ccefe037c433b4693', '{"topic": [3, "2026-12-29T03:40:46.505766Z"]}', '2', '0', '2026-12-29 03:40:46.505767', null, '[]', null, null, null, 'e4f9f021-2088-4a21-838d-23c84cd26293', 'efa3281372270ad7199e594b2f5d28fb36719b6e8f5b11ee5953e54da7709c8d', '2026-12-29 03:40:46.505767', null, null, '2', 'none', '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '0', null, null, '{"sql": "d07c4516b549d40045e22561a1dcb8d7", "too_narrow": null}');

insert into analytics.parities__journal values
('0', '2', 'False', '1', 'applied', '2026-12-29 03:40:43.026842', null),
('1', '3', 'False', '1', 'applied', '2026-12-29 03:40:43.026842', null),
('0', '4', 'False', '2', 'applied', '2026-12-29 03:40:45.908971', null),
('1', '8', 'False', '2', 'applied', '2026-12-29 03:40:45.908971', null),
('1', '5', 'False', '4', 'applied', '2026-12-29 03:40:46.505767', null);

insert into analytics.prices values
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2');

insert into analytics.prices__batches values
('1', 'published', null, null, null, 'c984374d13bebc16d2c1252a79db82cd', null, null, null, '1', '1', '0', '0', '0', '0', '0', '1', '0', '0', null, 'c984374d13bebc16d2c1252a79db82cd', 'c984374d13bebc16d2c1252a79db82cd', '1', '0', '2026-12-29 03:40:50.467513', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'db6b1fb7-2046-4f23-b185-7dcf22e91fc6', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:40:50.467513', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('2', 'published', null, null, 'c984374d13bebc16d2c1252a79db82cd', 'e910f2b4f2f55ca56eb45af96cc0af36', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '1', '0', '2026-12-29 03:40:53.947540', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '8eeddace-de6e-4187-a5fe-7775dfe6794f', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:40:53.947540', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('3', 'published', null, null, 'e910f2b4f2f55ca56eb45af96cc0af36', '5cebdffb44c42cdfe6b75caf89141fc5', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', '5cebdffb44c42cdfe6b75caf89141fc5', '5cebdffb44c42cdfe6b75caf89141fc5', '1', '0', '2026-12-29 03:40:57.945105', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:40:57.945105', null, null, '2', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('4', 'retracted', 'retracted', null, '5cebdffb44c42cdfe6b75caf89141fc5', 'e910f2b4f2f55ca56eb45af96cc0af36', null, null, '4', '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '3', null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:00.168389', 'on-call', 'checked with the source', '2', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null),
('5', 'held', 'retracted', 'batch 3 was retracted', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '5cebdffb44c42cdfe6b75caf89141fc5', '5', '4', '1', '0', '0', '0', '1', '0', '0', '0', '1', '0', null, '5cebdffb44c42cdfe6b75caf89141fc5', '5cebdffb44c42cdfe6b75caf89141fc5', '1', '0', '2026-12-29 03:40:57.945105', null, null, null, null, null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', '5ae2ec36b6bf510f48706376e7650a74447971670ebbc878adf05df59fc71958', '2026-12-29 03:41:00.168390', null, null, '2', 'ff991ce90f22b8a91456b04026e27c4f', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', '0', null, null, null);

insert into analytics.prices__journal values
('tea', '1.00', '2026-03-01 09:00:00', 'False', '1', 'applied', '2026-12-29 03:40:50.467513', null),
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2', 'applied', '2026-12-29 03:40:53.947540', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '3', 'applied', '2026-12-29 03:40:57.945105', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '4', 'retracted', '2026-12-29 03:40:57.945105', '3');

insert into analytics.prices__quarantine values
('tea', '3.00', '2026-03-01 09:00:00', 'False', '5', 'held', null);

insert into analytics.readings values
('3', 'c', '2', 'False', '31', 'False', '1'),
('6', 'b', '2', 'True', null, 'True', '3'),
('8', 'd', '1', 'False', '40', 'False', '3'),
('1', 'a', '1', 'False', '10', 'False', '1');

insert into analytics.readings__batches values
('1', 'published', null, null, null, '4', null, null, null, '4', '3', '0', '0', '1', '0', '0', '3', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, 'db6b1fb7-2046-4f23-b185-7dcf22e91fc6', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:40:50.739176', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('2', 'published', null, null, '4', '5', null, null, null, '5', '1', '0', '4', '0', '0', '0', '0', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 5 rows are invalid, conflicting or unreadable"}]', null, null, null, '8eeddace-de6e-4187-a5fe-7775dfe6794f', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:40:54.213782', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('3', 'published', null, null, '5', '8', null, null, null, '8', '2', '1', '5', '0', '0', '0', '1', '0', '1', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 8 rows are invalid, conflicting or unreadable"}]', null, null, null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:40:58.164414', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('4', 'retracted', null, null, '8', '8', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, 'c53a0b17-8535-41ca-842a-7a8dd3b4dfcd', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:40:59.533396', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null),
('5', 'held', 'gap', 'position 9 is missing', '8', '8', '10', '5', '5', '9', '0', '0', '0', '9', '0', '0', '1', '0', '0', null, '65a1b4995548494a9dd4f2ffe30c8ab5', null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": true, "figures": "position 9 is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 9 rows are invalid, conflicting or unreadable"}]', null, null, null, '35873b41-57da-4a2d-937d-2661b85a8802', '027b4e0b6376b3bb36c5e238de7ddd0f4ff4fc9753ba541f987eab5e4ae19987', '2026-12-29 03:41:05.166596', null, null, '2', '148d85e403ea7e6a2947b01cd1174880', '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', '0', null, null, null);

insert into analytics.readings__dead_letters values
('billing', '2', '1', '1-cdd34fbd2eeeaebfadf92e8fa2b3ac7e', '{"id":"b"}', '2026-12-29 03:40:50.739176', '{"specversion":"1.0","id":"1-cdd34fbd2eeeaebfadf92e8fa2b3ac7e","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2026-12-29T03:40:50.739176Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324', 'the webhook answered 422 Unprocessable Entity', '2026-12-29 03:41:02.281152', null);

insert into analytics.readings__journal values
('1', 'a', '1', 'False', '10', 'False', '1', 'applied', '2026-12-29 03:40:50.739176', null),
('2', 'b', '1', 'False', '20', 'False', '1', 'applied', '2026-12-29 03:40:50.739176', null),
('3', 'c', '2', 'False', '31', 'False', '1', 'applied', '2026-12-29 03:40:50.739176', null),
('5', 'a', '2', 'False', '999', 'False', '2', 'applied', '2026-12-29 03:40:54.213782', null),
('6', 'b', '2', 'True', null, 'True', '3', 'applied', '2026-12-29 03:40:58.164414', null),
('7', 'c', '1', 'False', '29', 'False', '3', 'stale', '2026-12-29 03:40:58.164414', null),
('8', 'd', '1', 'False', '40', 'False', '3', 'applied', '2026-12-29 03:40:58.164414', null),
('5', 'a', '2', 'False', '999', 'False', '4', 'retracted', '2026-12-29 03:40:54.213782', '2');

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
('billing', '4', '2026-12-29 03:40:59.533396', '7', '2', '1', '2026-12-29 03:41:02.281152', 'the webhook answered 500 Internal Server Error');

insert into analytics.readings_history values
('2', 'b', '1', 'False', '20', 'False', '1', '2026-12-29 03:40:50.739176', null, '1', '2026-12-29 03:40:50.739176', '1', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:58.164414'),
('5', 'a', '2', 'False', '999', 'False', '2', '2026-12-29 03:40:54.213782', null, '2', '2026-12-29 03:40:54.213782', '2', '2026-12-29 03:40:54.213782', '2026-12-29 03:40:54.213782', null),
('1', 'a', '1', 'False', '10', 'False', '1', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:54.213782', '3', '2026-12-29 03:40:54.213782', '3', '2026-12-29 03:40:54.213782', '2026-12-29 03:40:54.213782', null),
('1', 'a', '1', 'False', '10', 'False', '1', '2026-12-29 03:40:50.739176', null, '4', '2026-12-29 03:40:50.739176', '4', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:54.213782'),
('3', 'c', '2', 'False', '31', 'False', '1', '2026-12-29 03:40:50.739176', null, '5', '2026-12-29 03:40:50.739176', '5', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:50.739176', null),
('8', 'd', '1', 'False', '40', 'False', '3', '2026-12-29 03:40:58.164414', null, '6', '2026-12-29 03:40:58.164414', '6', '2026-12-29 03:40:58.164414', '2026-12-29 03:40:58.164414', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2026-12-29 03:40:50.739176', '2026-12-29 03:40:58.164414', '7', '2026-12-29 03:40:58.164414', '7', '2026-12-29 03:40:58.164414', '2026-12-29 03:40:58.164414', null),
('6', 'b', '2', 'True', null, 'True', '3', '2026-12-29 03:40:58.164414', null, '8', '2026-12-29 03:40:58.164414', '8', '2026-12-29 03:40:58.164414', '2026-12-29 03:40:58.164414', null);

insert into analytics.tidemark_receipts values
('35873b41-57da-4a2d-937d-2661b85a8802', null, '2026-12-29 03:41:03.656224', '2026-12-29 03:41:06.149603', 'stream', 'parcels', 'held', 'HELD truncated: 1 key against 3 live rows', '3', '3', '5', null),
('35873b41-57da-4a2d-937d-2661b85a8802', null, '2026-12-29 03:41:03.656224', '2026-12-29 03:41:06.149603', 'stream', 'prices', 'held', 'HELD retracted: batch 3 was retracted', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '5', null),
('35873b41-57da-4a2d-937d-2661b85a8802', null, '2026-12-29 03:41:03.656224', '2026-12-29 03:41:06.149603', 'stream', 'readings', 'held', 'HELD gap: position 9 is missing', '8', '8', '5', null);

insert into analytics.topic values
('1', '1', 'a', '2', 'True', '1', 'True', '1'),
('1', '3', 'b', '5', 'False', '4', 'False', '2'),
('0', '3', 'd', '6', 'False', '5', 'False', '2');

insert into analytics.topic__batches values
('1', 'published', null, null, null, '{"0": 2, "1": 2}', null, null, null, '4', '4', '0', '0', '0', '0', '0', '2', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, 'b8fa3011-9aec-424f-8552-1417b9853f29', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:40:41.307013', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '0', null, '{"2": {"version": "2", "part": "1", "offs": "1"}}', null),
('2', 'published', null, null, '{"0": 2, "1": 2}', '{"0": 3, "1": 3}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '1', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 2 rows are invalid, conflicting or unreadable"}]', null, null, null, 'e4f9f021-2088-4a21-838d-23c84cd26293', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:40:44.284348', null, null, '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '0', null, null, null),
('3', 'erased', null, '1 key', '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, 'e4f9f021-2088-4a21-838d-23c84cd26293', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:40:46.505766', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '1', null, null, null),
('4', 'pruned', null, null, '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, 'e4f9f021-2088-4a21-838d-23c84cd26293', '23fb9ff49f4c20e1212c28295521c5d74da541e0097995fe9e0366cc87714dd8', '2026-12-29 03:40:47.614100', 'on-call', 'checked with the source', '2', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', '2', '2026-12-29T03:40:47.614100Z', null, null);

insert into analytics.topic__journal values
('1', '1', 'a', '2', 'True', '1', 'True', '1', 'applied', '2026-12-29 03:40:41.307013', null),
('1', '3', 'b', '5', 'False', '4', 'False', '2', 'applied', '2026-12-29 03:40:44.284348', null),
('0', '3', 'd', '6', 'False', '5', 'False', '2', 'applied', '2026-12-29 03:40:44.284348', null);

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
('1', 'county', 'county.parcels', 'other-columns.csv', 'b97998758a2ee1f0237f7924feb7558fff4749725019a5974f26b109d1bf36c3', 'rejected', 'conflict', 'it lacks the columns id, zone, which load 3 of $DATABASE.raw.parcels had. It adds name. For a renamed column, add --rename IN_FILE=IN_TABLE. To land it with NULL there, add --allow-missing id,zone. In a declaration, such options go under reading or limits.', '1', '2026-12-29 03:41:03.253349', '2026-12-29 03:41:03.253349', null, null, '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}');

insert into raw.parcels__loads values
('1', 'parcels-2026-03-01.csv', 'cc51aa563eb72e819bfbdded5dd373de7d27f89a568ae0315278be8062996825', '2026-03-01 00:00:00', '3', '1', '3', '2026-12-29 03:40:48.855650', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'parcels-2026-03-02.csv', 'e579c28dba1320a348802fe589c8ffbed77757c640f2a1a9c167aa911574134f', '2026-03-02 00:00:00', '3', '0', '3', '2026-12-29 03:40:52.409268', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'parcels-2026-03-03.csv', 'ed625c68d2e3098f244a5b74307b12d5961044e4ace4edf16e14bc212c656a6f', '2026-03-03 00:00:00', '3', '0', '3', '2026-12-29 03:40:56.382368', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('4', 'parcels-2026-03-04.csv', 'f0a8c28230055cf938d72f983de298301ba06cbe506f2c57e8ff829ae5ac7c91', '2026-03-04 00:00:00', '1', '0', '1', '2026-12-29 03:41:03.380536', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}');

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
('1', 'enumeration', '46f6ddb6018c075dba8abdae302f69baecd9e45bc8cca9869ba38f6f54e8fc6c', '2026-12-29 03:40:49.287217', '1', '0', '1', '2026-12-29 03:40:49.287217', 'aab7d2c1-5384-4661-8417-ba0f158c6d2c', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": "first"}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'changes', '37b781326ac586f60b748d787488a7c38d530ee9e070c3109d253c9e8b2f3028', '2026-12-29 03:40:52.766065', '1', '0', '1', '2026-12-29 03:40:52.766065', '2dab37c5-4b4d-44b8-8929-c6e06009cffe', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'changes', 'e92780d2d3746ebf46b5e66d5e1ea4c17854322465d5578a8b625458285237b7', '2026-12-29 03:40:56.854585', '1', '0', '1', '2026-12-29 03:40:56.854585', '3f534670-a270-4ebc-9098-4366de7c702c', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}');

insert into raw.tickets__tokens values
('county', '3', '3', 'ccb08df15393dd1a252264867145f6158cccad9290a8ee83fc0a2e841307802c', '2026-12-29 03:40:56.854585');

insert into raw.topic values
('0', '1', 'a', '1', 'False', '1'),
('1', '1', null, '2', 'True', null),
('1', '2', 'b', '3', 'False', '2'),
('0', '2', 'c', '4', 'False', '3'),
('1', '3', 'b', '5', 'False', '4'),
('0', '3', 'd', '6', 'False', '5');
