"""Each short pass names tests that exist. Otherwise only CI would tell, and late."""

from pathlib import Path

import pytest

TESTS = Path(__file__).parent


@pytest.mark.parametrize("listing", sorted((TESTS / "short").glob("*.txt")), ids=lambda listing: listing.stem)
def test_a_short_pass_names_tests_that_exist(listing):
    lines = [line for line in listing.read_text().splitlines() if line and not line.startswith("#")]
    assert lines
    for line in lines:
        file, _, test = line.partition("[")[0].partition("::")
        assert f"def {test}{'(' if test else 'test_'}" in (TESTS / file).read_text(), line
