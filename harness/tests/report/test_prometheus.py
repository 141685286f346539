import time

from prometheus_client.parser import text_string_to_metric_families

from tidemark._status.prometheus import exposition


def parsed(text):
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {
        (sample.name.removeprefix("tidemark_"), sample.labels.pop("stream"), *sample.labels.values()): sample.value
        for sample in samples
    }


def test_status_prints_metrics_and_exits_0_on_a_hold(morning):
    selected = "parcels readings cut_off unstarted"
    metrics = parsed(morning.project.tidemark("status", "--prometheus", "--select", selected).stdout)
    expected = {
        ("stream_needs_decision", "parcels"): 1,
        ("stream_needs_decision", "readings"): 0,
        ("stream_hold_info", "parcels", "restated"): 1,
        ("stream_held_rows", "parcels"): 40,
        ("stream_state", "unstarted", "not_started"): 1,
        ("stream_state", "unstarted", "ok"): 0,
        ("stream_lag_rows", "readings"): 1,
        ("stream_lag_rows", "cut_off"): None,
        ("stream_source_up", "cut_off"): 0,
        ("stream_quarantined_rows", "readings"): 4,
        ("follower_batches_behind", "parcels", "parcels_history"): 2,
    }
    assert {key: metrics.get(key) for key in expected} == expected
    assert 0 < time.time() - metrics["stream_checkpoint_moved_timestamp_seconds", "readings"] < 3600


def test_a_name_stays_one_label(morning):
    name = 'a"} 1\nb\\'
    stream = morning.project.call("_status_report", name="unstarted") | {"name": name, "lag_rows": None}
    assert parsed(exposition([stream]))["stream_live_rows", name] == 0
