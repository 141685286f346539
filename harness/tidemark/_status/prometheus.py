"""The streams' status in Prometheus's text format. A figure that is not known has no sample."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from types import SimpleNamespace

from prometheus_client import Metric, generate_latest

from tidemark._dbt import Report
from tidemark._status.checkpoints import needs_a_person
from tidemark._status.streams import is_cut_off

STATES = ("ok", "failing", "held", "waiting", "incomplete", "not_started", "error")
METRICS = {
    "stream_state": f"1 for the stream's `state` ({', '.join(STATES)}), and 0 for the others.",
    "stream_needs_decision": "1 while the stream is held, waiting or incomplete, and nobody has answered.",
    "stream_hold_info": "1 while the stream is held. The label `reason` says why.",
    "stream_batch": "The number of the newest batch.",
    "stream_live_rows": "Rows in the stream's table.",
    "stream_held_rows": "Rows of the held batch.",
    "stream_lag_rows": "Rows at the source that have not been read.",
    "stream_quarantined_rows": "Invalid and conflicting rows in quarantine.",
    "stream_source_up": "0 if the source cannot be read.",
    "stream_checkpoint_moved_timestamp_seconds": "When the checkpoint last moved.",
    "stream_audited_timestamp_seconds": "When the whole source was last audited.",
    "follower_batches_behind": "Batches that the `follower`, a snapshot or derived model, has yet to cover.",
    "subscriber_up": "0 if delivery to the `subscriber` fails, or it has lost its place.",
    "subscriber_waiting_events": "Events that have not been delivered to the `subscriber`.",
    "subscriber_waiting_seconds": "The age of the oldest event that the `subscriber` has yet to get.",
    "subscriber_dead_letters": "Events that the `subscriber` refused.",
    "source_failed_loads": "Open failed loads. Its labels are `source` and `state`, and not `stream`.",
}

Sample = tuple[str, dict[str, str], float | None]


def exposition(streams: list[Report], failed_loads: Sequence[Report] = ()) -> str:
    gauges = {metric: Metric(f"tidemark_{metric}", meaning, "gauge") for metric, meaning in METRICS.items()}
    samples = [
        (metric, {"stream": stream["name"]} | labels, value)
        for stream in streams
        for metric, labels, value in _samples(stream)
    ]
    for (source, state), loads in Counter((load["source"], load["state"]) for load in failed_loads).items():
        samples.append(("source_failed_loads", {"source": source, "state": state}, loads))
    for metric, labels, value in samples:
        if value is not None:
            gauges[metric].add_sample(gauges[metric].name, labels, value)
    known = [gauge for gauge in gauges.values() if gauge.samples]
    return generate_latest(SimpleNamespace(collect=lambda: known)).decode()


def _samples(stream: Report) -> Iterator[Sample]:
    for state in STATES:
        yield "stream_state", {"state": state}, int(stream["state"] == state)
    yield "stream_needs_decision", {}, int(needs_a_person(stream))
    if stream["reason"]:
        yield "stream_hold_info", {"reason": stream["reason"]}, 1
    for figure in ("batch", "live_rows", "held_rows", "lag_rows", "quarantined_rows"):
        yield f"stream_{figure}", {}, stream[figure]
    if stream["is_built"] and stream["state"] != "error":
        yield "stream_source_up", {}, int(not stream["source_error"])
    for event in ("checkpoint_moved", "audited"):
        if time := stream[f"{event}_at"]:
            yield f"stream_{event}_timestamp_seconds", {}, datetime.fromisoformat(time).timestamp()

    for follower in stream["followers"]:
        yield "follower_batches_behind", {"follower": follower["name"]}, follower["batches_behind"]
    for subscriber in stream["subscribers"]:
        labels = {"subscriber": subscriber["name"]}
        yield "subscriber_up", labels, int(not is_cut_off(subscriber))
        for figure in ("waiting_events", "waiting_seconds", "dead_letters"):
            yield f"subscriber_{figure}", labels, subscriber[figure]
