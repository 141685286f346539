import html
import re
import shlex

import pytest

from tidemark._errors import TidemarkError
from tidemark._report.gather import is_fully_checked
from tidemark._report.page import save


def section(page, stream):
    return re.search(rf'id="stream-{stream}".*?</(article|details)>', page.read_text(), re.DOTALL)[0]


def words(page, stream):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", section(page, stream))).split())


def test_held_streams_come_first_and_then_those_in_trouble(morning):
    order = ["parcels", "cut_off", "edited", "readings", "unstarted"]
    assert re.findall(r'id="stream-(\w+)"', morning.page.read_text()) == order
    assert [stream["name"] for stream in morning.written["streams"]] == order
    assert "<h1>1 stream needs a decision</h1>" in morning.page.read_text()
    tally = re.findall(r"<dt>([\w ]+)</dt><dd>(\d+)", morning.page.read_text())[:3]
    assert tally == [("held", "1"), ("in trouble", "2"), ("ok", "1")]


def test_a_hold_has_its_reason_and_sample_rows(morning):
    text = words(morning.page, "parcels")
    assert "held · restated 20 of 20 changes are reversals" in text
    assert f"update 1 value {morning.markup} → secret-old" in text
    assert "parcels_history 2 batches behind" in text


def test_the_commands_of_a_hold_run(morning):
    commands = re.findall("tidemark resolve .*? WHY", words(morning.page, "parcels"))
    assert [command.split()[3] for command in commands] == ["wait", "accept", "accept", "partial", "reject"]
    outcome = morning.project.report(*shlex.split(commands[-1].replace("VARS", "{}"))[1:], "--dry-run")
    assert (outcome["decision"], outcome["batch"]) == ("reject", 3)


def test_a_stream_has_its_figures(morning):
    text = words(morning.page, "readings")
    assert "rows read 10 held 0 lag, in rows 1 at 9 source at 10" in text
    assert "applied 4 stale 1 duplicate 1 quarantined 4 later retracted 1" in text
    assert "invalid: price cannot be cast 2 0 invalid: check positive failed 1 0 invalid: unknown secret-key 1" in text
    assert "Last reconciliation agrees" in text
    assert re.search(r"ana retracted batch 2, .* ago wrong unit", text)


def test_holds_and_retractions_are_marked(morning):
    for stream, marks in {"parcels": ["held"], "readings": ["retracted"], "cut_off": []}.items():
        assert re.findall(r'class="mark (\w+)"', section(morning.page, stream)) == marks


def test_trouble_is_named(morning):
    assert "source unreadable differs" in words(morning.page, "cut_off")
    assert "0 missing, 0 extra, 1 different" in words(morning.page, "cut_off")
    assert "what is stored would be misread" in words(morning.page, "edited")
    assert "It has read nothing yet" in words(morning.page, "unstarted")


def test_only_a_whole_check_agrees():
    messages = {
        "checked 1,200 of 1,200 keys against source: 0 missing": True,
        "checked 1 of 1 key against source: 0 missing": True,
        "checked 1 of 12 keys against source: 0 missing": False,
        "checked 0 of 0 keys against source: 0 missing": False,
        "checked some columns of 3 of 3 keys against raw.ids: 0 missing": False,
        "against source: 0 missing": False,
    }
    assert {message: is_fully_checked({"message": message}) for message in messages} == messages


def test_data_stays_text(morning):
    assert not re.search("<script|<img|\N{RIGHT-TO-LEFT OVERRIDE}", morning.page.read_text())
    assert f"wrong unit {morning.markup}\\u202e" in words(morning.page, "readings")


def test_no_variable_or_folder_is_in_the_page(morning):
    assert "hunter2" not in morning.page.read_text()
    assert str(morning.project.folder) not in morning.page.read_text()


def test_without_samples_no_value_of_a_row_is_left(morning):
    assert {"secret-old", "secret-key"} <= set(re.findall(r"secret-\w+", morning.page.read_text()))
    assert "secret" not in morning.bare.read_text()
    assert "price cannot be cast 2 0 invalid: another reason 1 0" in words(morning.bare, "readings")
    assert "20 of 20 changes are reversals" in words(morning.bare, "parcels")


def test_an_output_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TidemarkError, match=r"cannot write .*page\.html.*--output"):
        save("page", tmp_path / "file" / "page.html")
