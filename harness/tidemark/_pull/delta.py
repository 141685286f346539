"""The connector `delta`: an API in the style of Microsoft Graph's delta query. Its links hold the token."""

import hashlib
import re
import time
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import httpx
from pydantic import Field

from tidemark._http import Answer, retried, web_url
from tidemark._land.options import MIB
from tidemark._land.records import parse_json
from tidemark._pull.declaration import Settings, Text, spelled
from tidemark.connectors import ConnectorError, Context, Item, Page, Rejected, Removal, Retryable, TokenExpired

_NEXT, _DELTA = "@odata.nextLink", "@odata.deltaLink"
_EXPIRED = re.compile("syncStateNotFound|syncStateInvalid|resync.*", re.IGNORECASE)
# Entra ID gives this the same code as a mistyped query, so only the message tells them apart.
_TOO_OLD = re.compile("delta ?link older than", re.IGNORECASE)
# `?$deltatoken=latest`, a drive's `?token=2024-01-01T00:00:00Z`, and `delta(token='...')`.
_TOKEN_PARAMETER = re.compile(r"(\$|%24)?(delta|skip)?token=", re.IGNORECASE)
_TOKEN_ARGUMENT = re.compile(r"\??(\(|%28)token(=|%3D)[^)?&]*?(\)|%29)", re.IGNORECASE)
_PRINTABLE = "[!-~]([ -~]*[!-~])?"
_HeaderName = Annotated[
    str, spelled(r"(?i)(?!.*(auth|cookie|key|secret|token))[a-z0-9-]+", "give a header that holds no credential")
]
_HeaderValue = Annotated[str, spelled(_PRINTABLE, "give one line of ASCII")]


class _Options(Settings):
    id: Text = "id"
    partial: bool = True
    headers: dict[_HeaderName, _HeaderValue] = Field(default_factory=dict)
    credential_header: Annotated[str, spelled("[A-Za-z0-9-]+", "give the name of a header")] | None = None


class Delta:
    def __init__(self, context: Context) -> None:
        self._options = options = _Options.checked(context.options, "meta.tidemark.options")
        self._limits = context.limits
        if not (start := web_url(context.scope)):
            raise Rejected("scope is not a URL such as https://HOST/items/delta.", error_class="misconfigured")
        self._start = _without_token(start)
        # Such a scope lists only what changed since then, so it must never be taken for an enumeration.
        self.first_token = None if str(self._start) == str(start).removesuffix("?") else str(start)
        self._headers = httpx.Headers({"accept": "application/json", "user-agent": "tidemark"})
        self._headers.update(options.headers)
        if credential := context.credential:
            if not re.fullmatch(_PRINTABLE, credential):
                raise Rejected("the credential is not one line of ASCII. Set it again.", error_class="unauthorized")
            header = options.credential_header
            self._headers[header or "authorization"] = credential if header else f"Bearer {credential}"

    def pages(self, token: str | None) -> Iterator[Page]:
        url, followed = httpx.URL(token or self._start), set()
        with httpx.Client(
            headers=self._headers,
            timeout=self._limits.timeout_seconds,
            follow_redirects=True,
            event_hooks={"request": [lambda request: self._check_origin(request.url)]},
        ) as client:
            while True:
                request = partial(self._get, client, url)
                answer = retried(request, self._limits.attempts, self._limits.max_wait_seconds)
                if not httpx.codes.is_success(answer.status or 0):
                    raise _failure(answer)
                body = _page_body(answer)
                changes = [self._change(entry) for entry in body["value"]]
                url = self._link(url, body.get(_NEXT) or body[_DELTA])
                if body.get(_DELTA):
                    yield Page(changes, token=str(url))
                    return
                if (link := hashlib.sha256(str(url).encode()).digest()) in followed:
                    raise _malformed("leads back to a page that has been read")
                followed.add(link)
                yield Page(changes)

    def _get(self, client: httpx.Client, url: httpx.URL) -> Answer:
        limit, deadline = self._limits.max_page_mib, time.monotonic() + self._limits.timeout_seconds
        body = bytearray()
        try:
            with client.stream("GET", url) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > limit * MIB:
                        message = f"a page is larger than limits.max_page_mib, which is {limit:g}."
                        raise Rejected(message, error_class="over_limit")
                    if time.monotonic() > deadline:  # httpx only limits the pause between two chunks.
                        raise httpx.ReadTimeout("")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return Answer.missing("the API", error)
        return Answer.of("the API", response, bytes(body))

    def _link(self, page: httpx.URL, link: str) -> httpx.URL:
        try:
            url = httpx.URL(link)
            url = url if url.is_absolute_url else page.join(url)
        except (httpx.InvalidURL, ValueError):
            raise _malformed("has a link that is not a URL") from None
        self._check_origin(url)
        return url

    def _check_origin(self, url: httpx.URL) -> None:
        """Every request carries the credential."""
        start = self._start
        if (url.scheme, url.host, url.port, url.userinfo) != (start.scheme, start.host, start.port, b""):
            origin = f"{url.scheme}://{url.netloc.decode(errors='replace')}"
            message = f"the API points to {origin}, which is not the origin of scope. The link was not followed."
            raise Rejected(message, error_class="foreign_link")

    def _change(self, entry: Any) -> Item | Removal:
        name = self._options.id
        if not isinstance(entry, dict) or not isinstance(entry.get(name), str) or not entry[name]:
            raise _malformed(f"has an item without {name!r} (options.id names another property)")
        # Drive items have a `deleted` facet, which may be empty. A property of that name that is no object is data.
        if entry.get("@removed") is not None or isinstance(entry.get("deleted"), dict):
            return Removal(str(entry[name]))
        return Item(str(entry[name]), entry, partial=self._options.partial)


def _without_token(url: httpx.URL) -> httpx.URL:
    """The other parameters keep their spelling, since Graph is particular about it."""
    address, _, query = _TOKEN_ARGUMENT.sub("", str(url)).partition("?")
    kept = "&".join(part for part in query.split("&") if not _TOKEN_PARAMETER.match(part))
    return httpx.URL(f"{address}?{kept}" if kept else address)


def _page_body(answer: Answer) -> dict[str, Any]:
    body = _json_object(answer)
    if not isinstance(body.get("value"), list):
        raise _malformed("is not a JSON object with a list called value")
    links = [body[name] for name in (_NEXT, _DELTA) if body.get(name)]
    if len(links) != 1 or not isinstance(links[0], str):
        raise _malformed(f"does not have exactly one of {_NEXT} and {_DELTA}")
    return body


def _json_object(answer: Answer) -> dict[str, Any]:
    try:
        body = parse_json(answer.body.decode("utf-8-sig"))
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _malformed(problem: str) -> Rejected:
    return Rejected(f"the API sent a page that {problem}.", error_class="malformed")


def _failure(answer: Answer) -> ConnectorError:
    codes = _error_codes(answer)
    text = f"{answer.text} ({', '.join(codes)})." if codes else f"{answer.text}."
    if answer.may_pass:
        return Retryable(text, error_class="throttled" if answer.status == 429 else "unavailable")
    if answer.status == 410 or any(map(_EXPIRED.fullmatch, codes)) or _TOO_OLD.search(str(_json_object(answer))):
        return TokenExpired(text)
    if answer.status == 401:
        return Rejected(f"{text} Renew the credential.", error_class="unauthorized")
    if answer.status == 403:
        return Rejected(f"{text} Give the credential access to the scope.", error_class="forbidden")
    return Rejected(f"{text} Check scope and options.", error_class="refused")


def _error_codes(answer: Answer) -> list[str]:
    """Outermost first. The messages beside them are left out, since they may quote the token."""
    codes, error = [], _json_object(answer).get("error")
    while isinstance(error, dict):
        if isinstance(code := error.get("code"), str) and re.fullmatch(r"[\w.]{1,60}", code):
            codes.append(code)
        error = error.get("innerError") or error.get("innererror")
    return codes
