"""A webhook as a subscriber. Its URL may hold a credential, so no message quotes it, or anything that may echo it."""

import json
import time
from collections.abc import Sequence
from functools import partial
from typing import Self

import httpx

from tidemark._deliver.destination import Receipt
from tidemark._deliver.signing import signed_headers
from tidemark._errors import TidemarkError
from tidemark._http import Answer, retried, web_url

# These blame the one event. Any other failure would meet every event alike, so none is given up for it.
_REFUSALS = {400, 409, 413, 422}
_LONGEST_WAIT_SECONDS = 60
_PAGE_SECONDS = 10
_LONGEST_ANSWER_BYTES = 65_536


class Webhook:
    page_size = 1_000

    def __init__(self, url: str, keys: Sequence[bytes], content_type: str, attempts: int, timeout: float) -> None:
        self._url = _checked(url)
        self._keys = keys
        self._client = httpx.Client(timeout=timeout, headers={"content-type": content_type, "user-agent": "tidemark"})
        self._attempts = attempts

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._client.close()

    def send(self, events: Sequence[str]) -> Receipt:
        """Leaves off after some seconds, so that a slow subscriber's checkpoint still moves."""
        deadline = time.monotonic() + _PAGE_SECONDS
        for delivered, event in enumerate(events):
            if delivered and time.monotonic() > deadline:
                return Receipt(delivered)
            receipt = self.send_one(json.loads(event)["id"], event)
            if not receipt.delivered:
                return Receipt(delivered, refusal=receipt.refusal, error=receipt.error)
        return Receipt(len(events))

    def send_one(self, event_id: str, body: str) -> Receipt:
        answer = retried(partial(self._post, event_id, body.encode()), self._attempts, _LONGEST_WAIT_SECONDS)
        if answer.status in _REFUSALS:
            return Receipt(0, refusal=answer.text)
        return Receipt(1) if httpx.codes.is_success(answer.status or 0) else Receipt(0, error=answer.text)

    def _post(self, event_id: str, body: bytes) -> Answer:
        headers = signed_headers(self._keys, event_id, int(time.time()), body)
        try:
            with self._client.stream("POST", self._url, content=body, headers=headers) as response:
                _skip_body(response)
        except httpx.HTTPError as error:
            return Answer.missing("the webhook", error)
        return Answer.of("the webhook", response)


def _checked(url: str) -> httpx.URL:
    if parsed := web_url(url):
        return parsed
    raise TidemarkError("the webhook's URL is not valid. Give one such as https://HOST/PATH.")


def _skip_body(response: httpx.Response) -> None:
    """A connection can be used again once the answer has been read. An endless one is not worth that."""
    deadline = time.monotonic() + _PAGE_SECONDS
    for _ in response.iter_raw():
        if response.num_bytes_downloaded > _LONGEST_ANSWER_BYTES or time.monotonic() > deadline:
            return
