"""Spares dbt work that it would repeat thousands of times in one test process. None of it changes a result."""

from functools import cache

from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import BaseMacroGenerator
from dbt_common.tests import enable_test_caching

from tidemark.__main__ import tune_collector


def hasten_dbt():
    enable_test_caching()  # Or each new project would parse the same macros again.
    tune_collector()
    # To word a warning, each command would look up the source of every frame on pytest's stack.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    # Each result of a query would get a new parser of dates.
    type_tester = cache(agate_helper.build_type_tester)
    agate_helper.build_type_tester = lambda text_columns, **options: type_tester(frozenset(text_columns), **options)
    # Each call of a macro would bind it to its context anew.
    bind = BaseMacroGenerator.get_macro
    BaseMacroGenerator.get_macro = lambda self: vars(self).get("bound") or vars(self).setdefault("bound", bind(self))
