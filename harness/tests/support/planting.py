"""Plants a fault in a copy of the macros."""


def plant(folder, old, new):
    """Replaces text that the macros have exactly once, in whichever file it is."""
    found = [file for file in folder.rglob("*.sql") for _ in range(file.read_text().count(old))]
    assert len(found) == 1, f"the macros have {old!r} {len(found)} times: make this fault fit them again"
    found[0].write_text(found[0].read_text().replace(old, new))
