-- A warehouse as stored in format 3, written by record.py. Every later release must open it: do not edit.
create schema if not exists raw;

create schema analytics;

CREATE TABLE analytics._parcels__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._parcels__audit(checked_at TIMESTAMP, batch BIGINT, audited_at TIMESTAMP, finding VARCHAR, stale_rows BIGINT, differing VARCHAR, command VARCHAR, found_at TIMESTAMP, _baseline VARCHAR);

CREATE TABLE analytics._parcels__query(query VARCHAR, transform_version VARCHAR, _seal_93e0c7332c94852bd200feca1147578996751c18a6dbb3a12ee69364 VARCHAR);

CREATE TABLE analytics._parities__audit(checked_at TIMESTAMP, batch BIGINT, audited_at TIMESTAMP, finding VARCHAR, stale_rows BIGINT, differing VARCHAR, command VARCHAR, found_at TIMESTAMP, _baseline VARCHAR);

CREATE TABLE analytics._parities__query(query VARCHAR, transform_version VARCHAR, _seal_97d25a84c3f3d8cf7ef8681249fa6d9010c127cba0bc9baf62da4a68 VARCHAR);

CREATE TABLE analytics._prices__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._prices__audit(checked_at TIMESTAMP, batch BIGINT, audited_at TIMESTAMP, finding VARCHAR, stale_rows BIGINT, differing VARCHAR, command VARCHAR, found_at TIMESTAMP, _baseline VARCHAR);

CREATE TABLE analytics._prices__query(query VARCHAR, transform_version VARCHAR, _seal_663f3a1b3ea9391737916a54b59d07b0f6797dc6233e3f9df69f3703 VARCHAR);

CREATE TABLE analytics._readings__alerts(id VARCHAR, sent_at TIMESTAMP);

CREATE TABLE analytics._readings__audit(checked_at TIMESTAMP, batch BIGINT, audited_at TIMESTAMP, finding VARCHAR, stale_rows BIGINT, differing VARCHAR, command VARCHAR, found_at TIMESTAMP, _baseline VARCHAR);

CREATE TABLE analytics._readings__outbox(subscriber VARCHAR, ordinal BIGINT, batch BIGINT, id VARCHAR, event_key VARCHAR, recorded_at TIMESTAMP, "event" VARCHAR, event_length BIGINT);

CREATE TABLE analytics._readings__query(query VARCHAR, transform_version VARCHAR, _seal_1fb388431bbd8e757ca495ec053eb81518a6dcb0379dd74393317efc VARCHAR);

CREATE TABLE analytics._readings_history__progress(stream VARCHAR, batch BIGINT, recorded_at TIMESTAMP);

CREATE TABLE analytics._topic__audit(checked_at TIMESTAMP, batch BIGINT, audited_at TIMESTAMP, finding VARCHAR, stale_rows BIGINT, differing VARCHAR, command VARCHAR, found_at TIMESTAMP, _baseline VARCHAR);

CREATE TABLE analytics._topic__erased(salt VARCHAR, digest VARCHAR, key_columns VARCHAR);

CREATE TABLE analytics._topic__query(query VARCHAR, transform_version VARCHAR, _seal_e36f37264c7b318d7ab46dce05feaf162a06f30fcbde74088e2087cf VARCHAR);

CREATE TABLE analytics._totals__progress(stream VARCHAR, batch BIGINT, recorded_at TIMESTAMP, logic VARCHAR);

CREATE TABLE analytics.parcels(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.parcels__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_removed BIGINT, _logic VARCHAR, _outdated VARCHAR, _outdated_at TIMESTAMP, _doubts VARCHAR, rows_late BIGINT, _target VARCHAR, rows_erased BIGINT, _truncates VARCHAR, pruned_before VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.parcels__journal(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.parcels__quarantine(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.parcels__tombstones(_tidemark_load BIGINT, _tidemark_line BIGINT, id VARCHAR, "value" VARCHAR, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.parities(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.parities__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_removed BIGINT, _logic VARCHAR, _outdated VARCHAR, _outdated_at TIMESTAMP, _doubts VARCHAR, rows_late BIGINT, _target VARCHAR, rows_erased BIGINT, _truncates VARCHAR, pruned_before VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.parities__journal(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.parities__quarantine(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.parities__tombstones(parity INTEGER, total BIGINT, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.prices(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.prices__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_removed BIGINT, _logic VARCHAR, _outdated VARCHAR, _outdated_at TIMESTAMP, _doubts VARCHAR, rows_late BIGINT, _target VARCHAR, rows_erased BIGINT, _truncates VARCHAR, pruned_before VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.prices__journal(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.prices__quarantine(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.prices__tombstones(id VARCHAR, "value" DECIMAL(6,2), priced_at TIMESTAMP, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.readings(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.readings__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_removed BIGINT, _logic VARCHAR, _outdated VARCHAR, _outdated_at TIMESTAMP, _doubts VARCHAR, rows_late BIGINT, _target VARCHAR, rows_erased BIGINT, _truncates VARCHAR, pruned_before VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.readings__dead_letters(subscriber VARCHAR, ordinal BIGINT, batch BIGINT, id VARCHAR, event_key VARCHAR, recorded_at TIMESTAMP, "event" VARCHAR, event_length BIGINT, reason VARCHAR, refused_at TIMESTAMP, superseded_by VARCHAR);

CREATE TABLE analytics.readings__journal(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.readings__quarantine(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.readings__subscribers(subscriber VARCHAR, queued_batch BIGINT, queued_batch_at TIMESTAMP, queued BIGINT, settled BIGINT, delivered BIGINT, delivered_at TIMESTAMP, "error" VARCHAR);

CREATE TABLE analytics.readings__tombstones(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.readings_history(seq BIGINT, id VARCHAR, "version" INTEGER, deleted BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_valid_from TIMESTAMP, _tidemark_valid_to TIMESTAMP, _tidemark_belief BIGINT, _tidemark_known_from TIMESTAMP, dbt_scd_id BIGINT, dbt_updated_at TIMESTAMP, dbt_valid_from TIMESTAMP, dbt_valid_to TIMESTAMP);

CREATE TABLE analytics.tidemark_receipts(run_id VARCHAR, git_revision VARCHAR, started_at TIMESTAMP, finished_at TIMESTAMP, kind VARCHAR, "name" VARCHAR, status VARCHAR, message VARCHAR, cursor_before VARCHAR, cursor_after VARCHAR, batch BIGINT, failures BIGINT);

CREATE TABLE analytics.topic(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

CREATE TABLE analytics.topic__batches(batch BIGINT, outcome VARCHAR, reason VARCHAR, explanation VARCHAR, cursor_from VARCHAR, cursor_to VARCHAR, held_to VARCHAR, held_batch BIGINT, incident BIGINT, rows_read BIGINT, rows_applied BIGINT, rows_stale BIGINT, rows_duplicate BIGINT, rows_quarantined BIGINT, rows_corrected BIGINT, rows_retracted BIGINT, inserts BIGINT, updates BIGINT, deletes BIGINT, reversals BIGINT, digest VARCHAR, copy_position VARCHAR, copy_rows BIGINT, copy_unreadable BIGINT, copy_at TIMESTAMP, published_at TIMESTAMP, gates VARCHAR, decision VARCHAR, refers_to BIGINT, backfill_id VARCHAR, run_id VARCHAR, transform_version VARCHAR, recorded_at TIMESTAMP, decided_by VARCHAR, note VARCHAR, format_version BIGINT, _fingerprint VARCHAR, _layout VARCHAR, rows_removed BIGINT, _logic VARCHAR, _outdated VARCHAR, _outdated_at TIMESTAMP, _doubts VARCHAR, rows_late BIGINT, _target VARCHAR, rows_erased BIGINT, _truncates VARCHAR, pruned_before VARCHAR, PRIMARY KEY(batch));

CREATE TABLE analytics.topic__journal(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_verdict VARCHAR, _tidemark_valid_from TIMESTAMP, _tidemark_withdraws BIGINT);

CREATE TABLE analytics.topic__quarantine(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT, _tidemark_reason VARCHAR, _tidemark_problem VARCHAR);

CREATE TABLE analytics.topic__tombstones(part INTEGER, offs BIGINT, id VARCHAR, "version" INTEGER, wipe BOOLEAN, "value" INTEGER, _tidemark_deleted BOOLEAN, _tidemark_batch BIGINT);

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
('incident-5-296569004b874779383515b0d4e29561', '2027-01-01 01:05:36.347385');

insert into analytics._parcels__audit values
('2027-01-01 01:05:07.910531', '1', '2027-01-01 01:05:07.910530', null, null, null, null, null, '{"logic": "552ed86b882005cfebbf68edf6f86956", "audited_at": "2027-01-01T01:05:07.910530Z", "after": null, "to": "1", "is_large": false, "is_coarse": false, "stamps": [], "rows": 3, "checksum": "3:4254433692:1:1098494049", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:05:07.910531Z"}'),
('2027-01-01 01:05:15.099928', '2', '2027-01-01 01:05:07.910530', null, null, null, null, null, '{"logic": "552ed86b882005cfebbf68edf6f86956", "audited_at": "2027-01-01T01:05:07.910530Z", "after": null, "to": "2", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:6261782435:2:1578308497", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:05:15.099928Z"}'),
('2027-01-01 01:05:21.919968', '3', '2027-01-01 01:05:07.910530', null, null, null, null, null, '{"logic": "552ed86b882005cfebbf68edf6f86956", "audited_at": "2027-01-01T01:05:07.910530Z", "after": null, "to": "3", "is_large": false, "is_coarse": false, "stamps": [], "rows": 9, "checksum": "9:13464477953:3:3471641607", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 3, "checked_at": "2027-01-01T01:05:21.919968Z"}');

insert into analytics._parcels__query values
('/* tidemark:settled {"basis": "96751c18a6dbb3a12ee69364", "kept": {"settings": {"mode": "extracts", "cursor": "_tidemark_load", "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": false, "backwards": true, "min_row_ratio": 0.98, "max_bad_ratio": 0.05, "max_reversal_ratio": 0.6, "max_delete_ratio": 0.25, "max_volume_ratio": 20, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "99422d-4a2e8da91f1d1f1f21454144c44c3d53", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "extracts", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "99422d-4a2e8da91f1d1f1f21454144c44c3d53", "layout": "{\"mode\": \"extracts\", \"unique_key\": [\"id\"], \"cursor\": [\"_tidemark_load\"], \"version\": []}"}} *//* tidemark:code {"digest": "e5cd15a41b3d42e4fa1b9e7dc1cdb79f"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select _tidemark_load, _tidemark_line, id, zone as value
from "$DATABASE"."raw"."parcels"
where ((true /* tidemark:window {"expressions": ["_tidemark_load"], "bounds": null, "manifest": "\"$DATABASE\".\"raw\".\"parcels__loads\""} */))', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', null);

insert into analytics._parities__query values
('/* tidemark:settled {"basis": "10c127cba0bc9baf62da4a68", "kept": {"settings": {"mode": "derived", "cursor": null, "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": false, "gap": false, "backwards": false, "min_row_ratio": false, "max_bad_ratio": false, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "4d38c1-00e34fcbe8580919fd66dda08e3db7f4", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "parity"}, "mode": "derived", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "4d38c1-00e34fcbe8580919fd66dda08e3db7f4", "layout": "{\"mode\": \"derived\", \"unique_key\": [\"parity\"], \"cursor\": [], \"version\": []}"}} *//* tidemark:code {"digest": "e7d663a8d5a94864ff655be484d0b62d"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select value % 2 as parity, cast(sum(value) as bigint) as total
from /* tidemark:call {"kind": "follow", "relation": "\"$DATABASE\".\"analytics\".\"topic\"", "on": {"parity": "value % 2"}} */(select "part", "offs", "id", "version", "wipe", "value" from "$DATABASE"."analytics"."topic" where not _tidemark_deleted and (true /* tidemark:follow {"input": "model.user.topic", "relation": "\"$DATABASE\".\"analytics\".\"topic\"", "groups": {"parity": "value % 2"}, "database": "$DATABASE", "schema": "analytics", "alias": "topic"} */))/* tidemark:end */ as topic
group by 1', '4d38c1-00e34fcbe8580919fd66dda08e3db7f4', null);

insert into analytics._prices__alerts values
('incident-4-bde8ac0241bcbf013bd34a7f3f90bc04', '2027-01-01 01:05:36.652349');

insert into analytics._prices__query values
('/* tidemark:settled {"basis": "f6797dc6233e3f9df69f3703", "kept": {"settings": {"mode": "extracts", "cursor": null, "version": null, "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": false, "backwards": true, "min_row_ratio": 0.98, "max_bad_ratio": 0.05, "max_reversal_ratio": 0.6, "max_delete_ratio": 0.25, "max_volume_ratio": 20, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "7cd392-2f5be0ab893c5b45761f186f5167ea67", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "extracts", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "7cd392-2f5be0ab893c5b45761f186f5167ea67", "layout": "{\"mode\": \"extracts\", \"unique_key\": [\"id\"], \"cursor\": [], \"version\": []}"}} *//* tidemark:code {"digest": "e3722b431561f4e722d8d4f52c3c1f34"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select id, value, priced_at from raw.prices', '7cd392-2f5be0ab893c5b45761f186f5167ea67', null);

insert into analytics._readings__alerts values
('incident-5-5caa4468dcb2ae85da56d630ce98d3b2', '2027-01-01 01:05:37.125260');

insert into analytics._readings__audit values
('2027-01-01 01:05:09.957536', '1', '2027-01-01 01:05:09.957535', null, null, null, null, null, '{"logic": "a2c888cc8df52ae1f7b37a2bba12f606", "audited_at": "2027-01-01T01:05:09.957535Z", "after": null, "to": "4", "is_large": false, "is_coarse": false, "stamps": [], "rows": 4, "checksum": "4:8296247186", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:05:09.957536Z"}'),
('2027-01-01 01:05:16.168743', '2', '2027-01-01 01:05:09.957535', null, null, null, null, null, '{"logic": "a2c888cc8df52ae1f7b37a2bba12f606", "audited_at": "2027-01-01T01:05:09.957535Z", "after": null, "to": "5", "is_large": false, "is_coarse": false, "stamps": [], "rows": 5, "checksum": "5:8743009369", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:05:16.168743Z"}'),
('2027-01-01 01:05:22.964374', '3', '2027-01-01 01:05:09.957535', null, null, null, null, null, '{"logic": "a2c888cc8df52ae1f7b37a2bba12f606", "audited_at": "2027-01-01T01:05:09.957535Z", "after": null, "to": "8", "is_large": false, "is_coarse": false, "stamps": [], "rows": 8, "checksum": "8:18555919563", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 3, "checked_at": "2027-01-01T01:05:22.964374Z"}');

insert into analytics._readings__outbox values
('billing', '1', '1', '1-68d41581fd9f96f43468f8ce56008e23', '{"id":"a"}', '2027-01-01 01:05:09.957535', '{"specversion":"1.0","id":"1-68d41581fd9f96f43468f8ce56008e23","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:05:09.957535Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10}}}', '324'),
('billing', '2', '1', '1-85fc30f59f2aefbbb74da39ddd8dc84c', '{"id":"b"}', '2027-01-01 01:05:09.957535', '{"specversion":"1.0","id":"1-85fc30f59f2aefbbb74da39ddd8dc84c","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:05:09.957535Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324'),
('billing', '3', '1', '1-8d6ef7f0f8e4db3ee5fc2d0887a09325', '{"id":"c"}', '2027-01-01 01:05:09.957535', '{"specversion":"1.0","id":"1-8d6ef7f0f8e4db3ee5fc2d0887a09325","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"c\"}","time":"2027-01-01T01:05:09.957535Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"c"},"row":{"seq":3,"id":"c","version":2,"deleted":false,"value":31}}}', '324'),
('billing', '4', '2', '2-573d27efc4ca7b6644672b43749718de', '{"id":"a"}', '2027-01-01 01:05:16.168742', '{"specversion":"1.0","id":"2-573d27efc4ca7b6644672b43749718de","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:05:16.168742Z","datacontenttype":"application/json","data":{"batch":2,"key":{"id":"a"},"row":{"seq":5,"id":"a","version":2,"deleted":false,"value":999}}}', '325'),
('billing', '5', '3', '3-00a50a6ae1818400c80d0af2ae1cbf31', '{"id":"b"}', '2027-01-01 01:05:22.964373', '{"specversion":"1.0","id":"3-00a50a6ae1818400c80d0af2ae1cbf31","source":"/tidemark/user/readings","type":"tidemark.delete","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:05:22.964373Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"b"},"row":null}}', '271'),
('billing', '6', '3', '3-52be90daba0326fe198ba1f5cb6a2ca9', '{"id":"d"}', '2027-01-01 01:05:22.964373', '{"specversion":"1.0","id":"3-52be90daba0326fe198ba1f5cb6a2ca9","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"d\"}","time":"2027-01-01T01:05:22.964373Z","datacontenttype":"application/json","data":{"batch":3,"key":{"id":"d"},"row":{"seq":8,"id":"d","version":1,"deleted":false,"value":40}}}', '324'),
('billing', '7', '4', '4-541adb4c30678ec8a59f14d39c02dfd7', '{"id":"a"}', '2027-01-01 01:05:25.506415', '{"specversion":"1.0","id":"4-541adb4c30678ec8a59f14d39c02dfd7","source":"/tidemark/user/readings","type":"tidemark.retract","subject":"{\"id\":\"a\"}","time":"2027-01-01T01:05:25.506415Z","datacontenttype":"application/json","data":{"batch":4,"key":{"id":"a"},"row":{"seq":1,"id":"a","version":1,"deleted":false,"value":10},"withdrawn_batches":[2],"withdrawn_events":["2-573d27efc4ca7b6644672b43749718de"]}}', '407');

insert into analytics._readings__query values
('/* tidemark:settled {"basis": "18a6dcb0379dd74393317efc", "kept": {"settings": {"mode": "changes", "cursor": "seq", "version": "version", "deleted": "deleted", "valid_from": null, "lookback": 10, "batch_size": null, "contiguous": true, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": true, "backwards": false, "min_row_ratio": false, "max_bad_ratio": 0.05, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "b3a867-ea45ff9cefbe38c31a566146cf1ea9fe", "renamed_from": null, "renamed_columns": null, "partition": null, "unavailable": null, "truncates": null, "keep_history": null, "unique_key": "id"}, "mode": "changes", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "b3a867-ea45ff9cefbe38c31a566146cf1ea9fe", "layout": "{\"mode\": \"changes\", \"unique_key\": [\"id\"], \"cursor\": [\"seq\"], \"version\": [\"version\"]}"}} *//* tidemark:code {"digest": "829d6cae4557d4d228fc79893af99a29"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select seq, id, version, deleted, value
from raw.readings
where ((true /* tidemark:window {"expressions": ["seq"], "bounds": null, "manifest": null} */))', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', null);

insert into analytics._readings_history__progress values
('model.user.readings', '3', '2027-01-01 01:05:22.964373');

insert into analytics._topic__audit values
('2027-01-01 01:04:48.844272', '1', '2027-01-01 01:04:48.844271', null, null, null, null, null, '{"logic": "fe883644e0b6fac1dfbd883c0f7bea14", "audited_at": "2027-01-01T01:04:48.844271Z", "after": null, "to": "{\"0\": 2, \"1\": 2}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 4, "checksum": "4:9118941303", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 1, "checked_at": "2027-01-01T01:04:48.844272Z"}'),
('2027-01-01 01:04:58.088959', '2', '2027-01-01 01:04:48.844271', null, null, null, null, null, '{"logic": "fe883644e0b6fac1dfbd883c0f7bea14", "audited_at": "2027-01-01T01:04:48.844271Z", "after": null, "to": "{\"0\": 3, \"1\": 3}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:11272091443", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 2, "checked_at": "2027-01-01T01:04:58.088959Z"}'),
('2027-01-01 01:05:11.194688', '4', '2027-01-01 01:05:11.194688', null, null, null, null, null, '{"logic": "fe883644e0b6fac1dfbd883c0f7bea14", "audited_at": "2027-01-01T01:05:11.194688Z", "after": null, "to": "{\"0\": 3, \"1\": 3}", "is_large": false, "is_coarse": false, "stamps": [], "rows": 6, "checksum": "6:11272091443", "views": "d41d8cd98f00b204e9800998ecf8427e", "batch": 4, "checked_at": "2027-01-01T01:05:11.194688Z", "finding": null, "stale_rows": null, "differing": null, "command": null, "found_at": null, "stale_in": null, "has_changed": null, "is_only_lost": null}');

insert into analytics._topic__erased values
('5a83fd534125713299669ec45750da2b', '98d3330f30a735bb4168ab6349298d02', '["id"]');

insert into analytics._topic__query values
('/* tidemark:settled {"basis": "2a06f30fcbde74088e2087cf", "kept": {"settings": {"mode": "changes", "cursor": "offs", "version": "version", "deleted": null, "valid_from": null, "lookback": null, "batch_size": null, "contiguous": false, "checks": {}, "ignore_changes": null, "published_at": null, "scope": null, "static": null, "trust_on": false, "on_hold": null, "gates": {"reversal_days": 90, "rewound": true, "gap": true, "backwards": false, "min_row_ratio": false, "max_bad_ratio": 0.05, "max_reversal_ratio": false, "max_delete_ratio": false, "max_volume_ratio": false, "max_stale_ratio": false}, "audit": "1 day", "transform_version": "d4859c-858963b7707a6fe8883c8c86c3799926", "renamed_from": null, "renamed_columns": null, "partition": "part", "unavailable": null, "truncates": "wipe", "keep_history": null, "unique_key": "id"}, "mode": "changes", "roles": {"cursor": {"takes": "columns"}, "version": {"takes": "columns"}, "deleted": {"takes": "column"}, "valid_from": {"takes": "column", "is_payload": true}, "ignore_changes": {"takes": "any_columns"}, "published_at": {"takes": "column"}, "scope": {"takes": "columns", "is_payload": true}, "partition": {"takes": "columns", "places_rows": true}, "truncates": {"takes": "column"}}, "logic": "d4859c-858963b7707a6fe8883c8c86c3799926", "layout": "{\"mode\": \"changes\", \"unique_key\": [\"id\"], \"cursor\": [\"offs\"], \"version\": [\"version\"], \"partition\": [\"part\"]}"}} *//* tidemark:code {"digest": "37097c241f7016133c4c89638de4906b"} *//* tidemark:contract {"digest": "d41d8cd98f00b204e9800998ecf8427e"} */

select part, offs, id, version, wipe, value
from raw.topic
where ((true /* tidemark:window {"expressions": ["offs"], "partition": ["part"], "bounds": null, "manifest": null} */))', 'd4859c-858963b7707a6fe8883c8c86c3799926', null);

insert into analytics._totals__progress values
('model.user.readings', '3', '2027-01-01 01:05:22.964373', '{"sql": "78120f407e7e08fde211a7b5ebaadffb", "session": "a05d955177f6d298411b2ccfad1af519", "is_trusted": false, "on_schema_change": "ignore", "positions": {}, "runs": {}}');

insert into analytics.parcels values
('1', '4', '3', 'R1', 'False', '1'),
('3', '3', '2', 'C1', 'False', '3'),
('1', '2', '1', 'R1', 'False', '1');

insert into analytics.parcels__batches values
('1', 'published', null, null, null, '1', null, null, null, '3', '3', '0', '0', '0', '0', '0', '3', '0', '0', null, '3b54e9adb7009b8b78adefb3d244e33a', '1', '3', '1', '2026-03-01 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-01T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 3 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "3 changes, with too few earlier batches to compare"}]', null, null, null, '2bab162d-8376-4ca9-b8e8-90b84df21b86', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', '2027-01-01 01:05:07.910530', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('2', 'published', null, null, '1', '2', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', '67adefbf655ec5ae5b19788bdad423a2', '2', '3', '0', '2026-03-02 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-02T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '8edacf84-4927-4f28-93a6-3b6f218639ca', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', '2027-01-01 01:05:15.099927', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('3', 'published', null, null, '2', '3', null, null, null, '3', '1', '0', '2', '0', '0', '0', '0', '1', '0', '0', 'b7725c1d3f9ad1bb07057e517ec84888', '3', '3', '0', '2026-03-03 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-03T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "3 keys against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 3 rows are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', '2027-01-01 01:05:21.919967', null, null, '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('4', 'retracted', null, null, '3', '3', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', '2027-01-01 01:05:26.174659', 'on-call', 'checked with the source', '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('5', 'held', 'truncated', '1 key against 3 live rows', '3', '3', '4', '5', '5', '1', '0', '0', '0', '1', '0', '0', '0', '0', '2', '0', '5890ba578bbe5dc80abad6c193ad0431', '4', '1', '0', '2026-03-04 00:00:00', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "extracted_at moved on to 2026-03-04T00:00:00.000000Z"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": true, "figures": "1 key against 3 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 2 changes are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": true, "figures": "2 of 3 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "2 changes, with too few earlier batches to compare"}]', null, null, null, '674fc073-d86f-4200-92a6-36aeac92082d', '99422d-4a2e8da91f1d1f1f21454144c44c3d53', '2027-01-01 01:05:32.829620', null, null, '3', '1887cac49e7fb8137c459bfca3aa5523', '{"mode": "extracts", "unique_key": ["id"], "cursor": ["_tidemark_load"], "version": []}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null);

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
('0', '4', 'False', '4'),
('1', '5', 'False', '4');

insert into analytics.parities__batches values
('1', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', null, '{"topic": [1, "2027-01-01T01:04:48.844271Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, null, '{"topic": [1, "2027-01-01T01:04:48.844271Z"]}', '2', '0', '2027-01-01 01:04:54.994150', null, '[]', null, null, null, '59121bff-dd0e-481e-a1c7-06469c550b29', '4d38c1-00e34fcbe8580919fd66dda08e3db7f4', '2027-01-01 01:04:54.994150', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "a05d955177f6d298411b2ccfad1af519", "shape": "f2b9167bf8d070c6f9a0278a9785f558", "sql": "00e34fcbe8580919fd66dda08e3db7f4", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null),
('2', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', '{"topic": [1, "2027-01-01T01:04:48.844271Z"]}', '{"topic": [2, "2027-01-01T01:04:58.088958Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '0', '2', '0', null, null, '{"topic": [2, "2027-01-01T01:04:58.088958Z"]}', '2', '0', '2027-01-01 01:04:59.234264', null, '[]', null, null, null, '290355ea-c57e-4f0e-af41-76cf51c147ad', '4d38c1-00e34fcbe8580919fd66dda08e3db7f4', '2027-01-01 01:04:59.234264', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "a05d955177f6d298411b2ccfad1af519", "shape": "f2b9167bf8d070c6f9a0278a9785f558", "sql": "00e34fcbe8580919fd66dda08e3db7f4", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null),
('3', 'erased', 'history', '2 keys', '{"topic": [2, "2027-01-01T01:04:58.088958Z"]}', null, null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '290355ea-c57e-4f0e-af41-76cf51c147ad', '4d38c1-00e34fcbe8580919fd66dda08e3db7f4', '2027-01-01 01:05:00.952892', 'on-call', 'checked with the source', '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '4', null, null, null, null, '0', 'test', '0', null, null),
('4', 'published', null, 'whole, since it has no proof. Run `tidemark prove`', null, '{"topic": [3, "2027-01-01T01:05:00.952892Z"]}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '2', '0', '0', null, null, '{"topic": [3, "2027-01-01T01:05:00.952892Z"]}', '2', '0', '2027-01-01 01:05:00.952893', null, '[]', null, null, null, '290355ea-c57e-4f0e-af41-76cf51c147ad', '4d38c1-00e34fcbe8580919fd66dda08e3db7f4', '2027-01-01 01:05:00.952893', null, null, '3', null, '{"mode": "derived", "unique_key": ["parity"], "cursor": [], "version": []}', '0', '{"above": {"topic": "analytics.topic"}, "behind": [], "is_trusted": false, "session": "a05d955177f6d298411b2ccfad1af519", "shape": "f2b9167bf8d070c6f9a0278a9785f558", "sql": "00e34fcbe8580919fd66dda08e3db7f4", "stamps": [], "unproved": "it has no proof. Run `tidemark prove`", "whole": "it has no proof. Run `tidemark prove`"}', null, null, null, '0', 'test', '0', null, null);

insert into analytics.parities__journal values
('0', '4', 'False', '4', 'applied', '2027-01-01 01:05:00.952893', null),
('1', '5', 'False', '4', 'applied', '2027-01-01 01:05:00.952893', null);

insert into analytics.prices values
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2');

insert into analytics.prices__batches values
('1', 'published', null, null, null, 'c984374d13bebc16d2c1252a79db82cd', null, null, null, '1', '1', '0', '0', '0', '0', '0', '1', '0', '0', null, 'c984374d13bebc16d2c1252a79db82cd', 'c984374d13bebc16d2c1252a79db82cd', '1', '0', '2027-01-01 01:05:09.294581', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 0 live rows"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 0 live rows are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '2bab162d-8376-4ca9-b8e8-90b84df21b86', '7cd392-2f5be0ab893c5b45761f186f5167ea67', '2027-01-01 01:05:09.294581', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('2', 'published', null, null, 'c984374d13bebc16d2c1252a79db82cd', 'e910f2b4f2f55ca56eb45af96cc0af36', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '1', '0', '2027-01-01 01:05:15.711258', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, '8edacf84-4927-4f28-93a6-3b6f218639ca', '7cd392-2f5be0ab893c5b45761f186f5167ea67', '2027-01-01 01:05:15.711258', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('3', 'published', null, null, 'e910f2b4f2f55ca56eb45af96cc0af36', '5cebdffb44c42cdfe6b75caf89141fc5', null, null, null, '1', '1', '0', '0', '0', '0', '0', '0', '1', '0', '0', '5cebdffb44c42cdfe6b75caf89141fc5', '5cebdffb44c42cdfe6b75caf89141fc5', '1', '0', '2027-01-01 01:05:22.589658', null, '[{"gate": "backwards", "reason": "restated", "threshold": true, "fired": false, "figures": "no publisher time"}, {"gate": "min_row_ratio", "reason": "truncated", "threshold": 0.98, "fired": false, "figures": "1 key against 1 live row"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 1 row are invalid, conflicting or unreadable"}, {"gate": "max_reversal_ratio", "reason": "restated", "threshold": 0.6, "fired": false, "figures": "0 of 1 change are reversals"}, {"gate": "max_delete_ratio", "reason": "mass_delete", "threshold": 0.25, "fired": false, "figures": "0 of 1 live row are deleted"}, {"gate": "max_volume_ratio", "reason": "volume", "threshold": 20, "fired": false, "figures": "1 change, with too few earlier batches to compare"}]', null, null, null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', '7cd392-2f5be0ab893c5b45761f186f5167ea67', '2027-01-01 01:05:22.589658', null, null, '3', 'none', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('4', 'retracted', 'retracted', null, '5cebdffb44c42cdfe6b75caf89141fc5', 'e910f2b4f2f55ca56eb45af96cc0af36', null, null, '4', '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '3', null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', '7cd392-2f5be0ab893c5b45761f186f5167ea67', '2027-01-01 01:05:26.535018', 'on-call', 'checked with the source', '3', null, '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null),
('5', 'held', 'retracted', 'batch 3 was retracted', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '5cebdffb44c42cdfe6b75caf89141fc5', '5', '4', '1', '0', '0', '0', '1', '0', '0', '0', '1', '0', null, '5cebdffb44c42cdfe6b75caf89141fc5', '5cebdffb44c42cdfe6b75caf89141fc5', '1', '0', '2027-01-01 01:05:22.589658', null, null, null, null, null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', '7cd392-2f5be0ab893c5b45761f186f5167ea67', '2027-01-01 01:05:26.535019', null, null, '3', 'afd6b3c5943b025fef3a8dcd2e16b0cb', '{"mode": "extracts", "unique_key": ["id"], "cursor": [], "version": []}', '0', null, null, null, null, '0', 'test', '0', null, null);

insert into analytics.prices__journal values
('tea', '1.00', '2026-03-01 09:00:00', 'False', '1', 'applied', '2027-01-01 01:05:09.294581', null),
('tea', '2.00', '2026-03-01 09:00:00', 'False', '2', 'applied', '2027-01-01 01:05:15.711258', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '3', 'applied', '2027-01-01 01:05:22.589658', null),
('tea', '3.00', '2026-03-01 09:00:00', 'False', '4', 'retracted', '2027-01-01 01:05:22.589658', '3');

insert into analytics.prices__quarantine values
('tea', '3.00', '2026-03-01 09:00:00', 'False', '5', 'held', null);

insert into analytics.readings values
('3', 'c', '2', 'False', '31', 'False', '1'),
('8', 'd', '1', 'False', '40', 'False', '3'),
('1', 'a', '1', 'False', '10', 'False', '1');

insert into analytics.readings__batches values
('1', 'published', null, null, null, '4', null, null, null, '4', '3', '0', '0', '1', '0', '0', '3', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "1 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, '2bab162d-8376-4ca9-b8e8-90b84df21b86', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', '2027-01-01 01:05:09.957535', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('2', 'published', null, null, '4', '5', null, null, null, '5', '1', '0', '4', '0', '0', '0', '0', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 5 rows are invalid, conflicting or unreadable"}]', null, null, null, '8edacf84-4927-4f28-93a6-3b6f218639ca', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', '2027-01-01 01:05:16.168742', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('3', 'published', null, null, '5', '8', null, null, null, '8', '2', '1', '5', '0', '0', '0', '1', '0', '1', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 8 rows are invalid, conflicting or unreadable"}]', null, null, null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', '2027-01-01 01:05:22.964373', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 1, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('4', 'retracted', null, null, '8', '8', null, null, null, '0', '0', '0', '0', '0', '0', '1', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, 'c5a27401-b385-498b-aa2d-bb15e4259e1f', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', '2027-01-01 01:05:25.506415', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 4, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null),
('5', 'held', 'gap', 'position 9 is missing', '8', '8', '10', '5', '5', '9', '0', '0', '0', '9', '0', '0', '1', '0', '0', null, '65a1b4995548494a9dd4f2ffe30c8ab5', null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": true, "figures": "position 9 is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 9 rows are invalid, conflicting or unreadable"}]', null, null, null, '674fc073-d86f-4200-92a6-36aeac92082d', 'b3a867-ea45ff9cefbe38c31a566146cf1ea9fe', '2027-01-01 01:05:33.842366', null, null, '3', 'f179964705aa8eb7912e132a39d1a935', '{"mode": "changes", "unique_key": ["id"], "cursor": ["seq"], "version": ["version"]}', '0', null, null, null, '{"is_open": false, "from": 4, "rows": 0, "withheld": {}}', '0', 'test', '0', null, null);

insert into analytics.readings__dead_letters values
('billing', '2', '1', '1-85fc30f59f2aefbbb74da39ddd8dc84c', '{"id":"b"}', '2027-01-01 01:05:09.957535', '{"specversion":"1.0","id":"1-85fc30f59f2aefbbb74da39ddd8dc84c","source":"/tidemark/user/readings","type":"tidemark.upsert","subject":"{\"id\":\"b\"}","time":"2027-01-01T01:05:09.957535Z","datacontenttype":"application/json","data":{"batch":1,"key":{"id":"b"},"row":{"seq":2,"id":"b","version":1,"deleted":false,"value":20}}}', '324', 'the webhook answered 422 Unprocessable Entity', '2027-01-01 01:05:29.035165', null);

insert into analytics.readings__journal values
('1', 'a', '1', 'False', '10', 'False', '1', 'applied', '2027-01-01 01:05:09.957535', null),
('2', 'b', '1', 'False', '20', 'False', '1', 'applied', '2027-01-01 01:05:09.957535', null),
('3', 'c', '2', 'False', '31', 'False', '1', 'applied', '2027-01-01 01:05:09.957535', null),
('5', 'a', '2', 'False', '999', 'False', '2', 'applied', '2027-01-01 01:05:16.168742', null),
('6', 'b', '2', 'True', null, 'True', '3', 'applied', '2027-01-01 01:05:22.964373', null),
('7', 'c', '1', 'False', '29', 'False', '3', 'stale', '2027-01-01 01:05:22.964373', null),
('8', 'd', '1', 'False', '40', 'False', '3', 'applied', '2027-01-01 01:05:22.964373', null),
('5', 'a', '2', 'False', '999', 'False', '4', 'retracted', '2027-01-01 01:05:16.168742', '2');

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
('billing', '4', '2027-01-01 01:05:25.506415', '7', '2', '1', '2027-01-01 01:05:29.035165', 'the webhook answered 500 Internal Server Error');

insert into analytics.readings__tombstones values
('6', 'b', '2', 'True', null, 'True', '3');

insert into analytics.readings_history values
('1', 'a', '1', 'False', '10', 'False', '1', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:16.168742', '1', '2027-01-01 01:05:16.168742', '1', '2027-01-01 01:05:16.168742', '2027-01-01 01:05:16.168742', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2027-01-01 01:05:09.957535', null, '2', '2027-01-01 01:05:09.957535', '2', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:22.964373'),
('1', 'a', '1', 'False', '10', 'False', '1', '2027-01-01 01:05:09.957535', null, '3', '2027-01-01 01:05:09.957535', '3', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:16.168742'),
('5', 'a', '2', 'False', '999', 'False', '2', '2027-01-01 01:05:16.168742', null, '4', '2027-01-01 01:05:16.168742', '4', '2027-01-01 01:05:16.168742', '2027-01-01 01:05:16.168742', null),
('3', 'c', '2', 'False', '31', 'False', '1', '2027-01-01 01:05:09.957535', null, '5', '2027-01-01 01:05:09.957535', '5', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:09.957535', null),
('2', 'b', '1', 'False', '20', 'False', '1', '2027-01-01 01:05:09.957535', '2027-01-01 01:05:22.964373', '6', '2027-01-01 01:05:22.964373', '6', '2027-01-01 01:05:22.964373', '2027-01-01 01:05:22.964373', null),
('6', 'b', '2', 'True', null, 'True', '3', '2027-01-01 01:05:22.964373', null, '7', '2027-01-01 01:05:22.964373', '7', '2027-01-01 01:05:22.964373', '2027-01-01 01:05:22.964373', null),
('8', 'd', '1', 'False', '40', 'False', '3', '2027-01-01 01:05:22.964373', null, '8', '2027-01-01 01:05:22.964373', '8', '2027-01-01 01:05:22.964373', '2027-01-01 01:05:22.964373', null);

insert into analytics.tidemark_receipts values
('674fc073-d86f-4200-92a6-36aeac92082d', null, '2027-01-01 01:05:31.106140', '2027-01-01 01:05:35.758306', 'stream', 'parcels', 'held', 'HELD truncated: 1 key against 3 live rows', '3', '3', '5', null),
('674fc073-d86f-4200-92a6-36aeac92082d', null, '2027-01-01 01:05:31.106140', '2027-01-01 01:05:35.758306', 'stream', 'prices', 'held', 'HELD retracted: batch 3 was retracted', 'e910f2b4f2f55ca56eb45af96cc0af36', 'e910f2b4f2f55ca56eb45af96cc0af36', '5', null),
('674fc073-d86f-4200-92a6-36aeac92082d', null, '2027-01-01 01:05:31.106140', '2027-01-01 01:05:35.758306', 'stream', 'readings', 'held', 'HELD gap: position 9 is missing', '8', '8', '5', null);

insert into analytics.topic values
('1', '3', 'b', '5', 'False', '4', 'False', '2'),
('0', '3', 'd', '6', 'False', '5', 'False', '2');

insert into analytics.topic__batches values
('1', 'published', null, null, null, '{"0": 2, "1": 2}', null, null, null, '4', '4', '0', '0', '0', '0', '0', '2', '0', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 4 rows are invalid, conflicting or unreadable"}]', null, null, null, '59121bff-dd0e-481e-a1c7-06469c550b29', 'd4859c-858963b7707a6fe8883c8c86c3799926', '2027-01-01 01:04:48.844271', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', null, null, null, null, '0', 'test', '0', '{"2": {"version": "2", "part": "1", "offs": "1"}}', null),
('2', 'published', null, null, '{"0": 2, "1": 2}', '{"0": 3, "1": 3}', null, null, null, '2', '2', '0', '0', '0', '0', '0', '1', '1', '0', null, null, null, null, null, null, null, '[{"gate": "gap", "reason": "gap", "threshold": true, "fired": false, "figures": "no position is missing"}, {"gate": "max_bad_ratio", "reason": "bad_rows", "threshold": 0.05, "fired": false, "figures": "0 of 2 rows are invalid, conflicting or unreadable"}]', null, null, null, '290355ea-c57e-4f0e-af41-76cf51c147ad', 'd4859c-858963b7707a6fe8883c8c86c3799926', '2027-01-01 01:04:58.088958', null, null, '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '0', null, null, null, null, '0', 'test', '0', null, null),
('3', 'erased', null, '1 key', '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, null, null, '290355ea-c57e-4f0e-af41-76cf51c147ad', 'd4859c-858963b7707a6fe8883c8c86c3799926', '2027-01-01 01:05:00.952892', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '1', null, null, null, null, '0', 'test', '0', null, null),
('4', 'pruned', null, null, '{"0": 3, "1": 3}', '{"0": 3, "1": 3}', null, null, null, '0', '0', '0', '0', '0', '0', '0', null, null, null, null, null, null, null, null, null, null, null, null, '2', null, '290355ea-c57e-4f0e-af41-76cf51c147ad', 'd4859c-858963b7707a6fe8883c8c86c3799926', '2027-01-01 01:05:04.800854', 'on-call', 'checked with the source', '3', null, '{"mode": "changes", "unique_key": ["id"], "cursor": ["offs"], "version": ["version"], "partition": ["part"]}', '2', null, null, null, null, '0', 'test', '0', null, '2027-01-01T01:05:04.800854Z');

insert into analytics.topic__journal values
('1', '1', 'a', '2', 'True', '1', 'True', '1', 'applied', '2027-01-01 01:04:48.844271', null),
('1', '3', 'b', '5', 'False', '4', 'False', '2', 'applied', '2027-01-01 01:04:58.088958', null),
('0', '3', 'd', '6', 'False', '5', 'False', '2', 'applied', '2027-01-01 01:04:58.088958', null);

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
('1', 'county', 'county.parcels', 'other-columns.csv', 'b97998758a2ee1f0237f7924feb7558fff4749725019a5974f26b109d1bf36c3', 'rejected', 'conflict', 'it lacks the columns id, zone, which load 3 of $DATABASE.raw.parcels had. It adds name. For a renamed column, add --rename IN_FILE=IN_TABLE. To land it with NULL there, add --allow-missing id,zone. In a declaration, such options go under reading or limits.', '1', '2027-01-01 01:05:30.373412', '2027-01-01 01:05:30.373412', null, null, '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}');

insert into raw.parcels__loads values
('1', 'parcels-2026-03-01.csv', 'cc51aa563eb72e819bfbdded5dd373de7d27f89a568ae0315278be8062996825', '2026-03-01 00:00:00', '3', '1', '3', '2027-01-01 01:05:06.694975', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'parcels-2026-03-02.csv', 'e579c28dba1320a348802fe589c8ffbed77757c640f2a1a9c167aa911574134f', '2026-03-02 00:00:00', '3', '0', '3', '2027-01-01 01:05:13.594081', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'parcels-2026-03-03.csv', 'ed625c68d2e3098f244a5b74307b12d5961044e4ace4edf16e14bc212c656a6f', '2026-03-03 00:00:00', '3', '0', '3', '2027-01-01 01:05:19.740975', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}'),
('4', 'parcels-2026-03-04.csv', 'f0a8c28230055cf938d72f983de298301ba06cbe506f2c57e8ff829ae5ac7c91', '2026-03-04 00:00:00', '1', '0', '1', '2027-01-01 01:05:30.616752', null, '["id", "zone"]', null, '1', 'county', '{"kind": "folder", "owner": "clerk", "tenant": "county", "scope": "inbox", "options": {"settle_seconds": 0}, "connector_version": "1", "schema_version": "1"}', '{}');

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
('1', 'enumeration', '46f6ddb6018c075dba8abdae302f69baecd9e45bc8cca9869ba38f6f54e8fc6c', '2027-01-01 01:05:07.120253', '1', '0', '1', '2027-01-01 01:05:07.120253', '5f04a032-152b-4033-b1cb-40f1a328c4bd', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": "first"}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('2', 'changes', '37b781326ac586f60b748d787488a7c38d530ee9e070c3109d253c9e8b2f3028', '2027-01-01 01:05:14.052807', '1', '0', '1', '2027-01-01 01:05:14.052807', '16978b6c-7d7a-497e-a6d9-23fd7d400c2b', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}'),
('3', 'changes', 'e92780d2d3746ebf46b5e66d5e1ea4c17854322465d5578a8b625458285237b7', '2027-01-01 01:05:20.405347', '1', '0', '1', '2027-01-01 01:05:20.405347', '2ca8f8e5-86b7-4484-a2e6-d907651562b9', '["_tidemark_id", "_tidemark_removed", "_tidemark_sent", "title"]', '{"pages": 1, "enumeration": null}', '1', 'county', '{"kind": "counting:Counting", "owner": "clerk", "tenant": "county", "scope": "tickets", "connector_version": "1", "schema_version": "1"}', '{}');

insert into raw.tickets__tokens values
('county', '3', '3', 'ccb08df15393dd1a252264867145f6158cccad9290a8ee83fc0a2e841307802c', '2027-01-01 01:05:20.405347');

insert into raw.topic values
('0', '1', 'a', '1', 'False', '1'),
('1', '1', null, '2', 'True', null),
('1', '2', 'b', '3', 'False', '2'),
('0', '2', 'c', '4', 'False', '3'),
('1', '3', 'b', '5', 'False', '4'),
('0', '3', 'd', '6', 'False', '5');
