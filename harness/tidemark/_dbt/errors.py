"""dbt's errors, as the harness's own."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tidemark._errors import MacroError

NEED = re.compile(r" \[needs_(refresh|migrate|reset|engine)]$")


def plain_message(error: object) -> str:
    """An error's own words, without dbt's heading, any stack of macros or of Java, and secrets."""
    return message_and_need(error)[0]


def message_and_need(error: object) -> tuple[str, str | None]:
    """With what the code at the end of one of the package's errors or warnings asks for."""
    from dbt_common.exceptions import env_secrets, scrub_secrets

    text = re.split(r"\n\s*(?:> in macro |at org\.apache\.)", str(error))[0]
    _, marked, own = text.partition("tidemark: ")
    message = scrub_secrets(re.sub(r"\n  ", "\n", own if marked else text).strip(), env_secrets())
    code = NEED.search(message) if marked else None
    return (message[: code.start()], code[1]) if code else (message, None)


@contextmanager
def macro_errors() -> Iterator[None]:
    from dbt_common.exceptions import DbtBaseException

    try:
        yield
    except DbtBaseException as error:
        raise MacroError(*message_and_need(error)) from error
