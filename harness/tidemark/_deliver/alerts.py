"""One alert for each incident."""

import html
import json

from tidemark._dbt import Project, Report
from tidemark._deliver.signing import signing_keys
from tidemark._deliver.webhook import Webhook
from tidemark._status.checkpoints import in_words, needs_a_person
from tidemark._terminal import warn


def alert_webhook(url: str) -> Webhook:
    keys = signing_keys("TIDEMARK_ALERT_SECRET", required=False)
    return Webhook(url, keys, "application/json", attempts=3, timeout=15)


def send_alerts(webhook: Webhook, project: Project, streams: list[Report]) -> None:
    """An alert that does not arrive stays due, and the next round tries again."""
    for name in (stream["name"] for stream in streams if needs_a_person(stream) or stream["state"] == "failing"):
        for alert in project.call("_due_alerts", stream=name):
            sentence = {"text": _chat_text(alert["data"])}
            receipt = webhook.send_one(alert["id"], json.dumps(alert | sentence))
            if receipt.refusal:  # Google Chat refuses a body with any field that it does not know.
                receipt = webhook.send_one(alert["id"], json.dumps(sentence))
            if receipt.delivered:
                project.call("_record_alert", stream=name, id=alert["id"])
            else:
                warn(
                    f"the alert for {name} was not sent: {receipt.refusal or receipt.error}. The next run tries again."
                )


def _chat_text(incident: Report) -> str:
    """What a chat tool shows. There, angle brackets would make links and mentions."""
    return html.escape(in_words(incident | {"name": incident["stream"], "acknowledged": False}), quote=False)
