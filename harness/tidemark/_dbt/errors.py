"""dbt's errors, as the harness's own."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tidemark._errors import MacroError


def plain_message(error: object) -> str:
    """An error's own words, without dbt's heading and macro stack, and without secrets."""
    from dbt_common.exceptions import env_secrets, scrub_secrets

    text = re.split(r"\n\s*> in macro ", str(error))[0]
    _, marked, own = text.partition("tidemark: ")
    return str(scrub_secrets(re.sub(r"\n  ", "\n", own if marked else text).strip(), env_secrets()))


@contextmanager
def macro_errors() -> Iterator[None]:
    from dbt_common.exceptions import DbtBaseException

    try:
        yield
    except DbtBaseException as error:
        raise MacroError(plain_message(error)) from error
