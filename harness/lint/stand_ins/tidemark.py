"""Stand-ins for the package's macros, so that sqlfluff can parse the examples without a warehouse."""


def in_window(*_arguments: object, **_named: object) -> str:
    return "true"


def follow(relation: object, *_arguments: object, **_named: object) -> str:
    return str(relation)


in_changed_groups = in_window
as_of = batches = follow


def cast_date(column: str, **_named: object) -> str:
    return column
