import pytest
from markdown_it import MarkdownIt

from tidemark._cli._markdown import code, print_markdown, table


@pytest.mark.parametrize("text", ["a|b", "a\\|b", "`x` <img src=x> ``", "[link](x) @someone *bold*", "ends in \\"])
def test_text_stays_text_in_its_cell(text):
    tokens = MarkdownIt().enable("table").parse("\n".join(table(["one", "two"], [[code(text), "next"]])))
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"]
    assert cells[2:] == [[("code_inline", text)], [("text", "next")]]


def test_a_comment_is_cut_at_a_line(capsys):
    print_markdown([code("é\n" * 2000)] * 100)
    *lines, _, ending, _ = capsys.readouterr().out.splitlines()
    assert (set(lines), len(lines)) == ({f"`{'é ' * 500}...`"}, 29)
    assert ending.startswith("The rest is left out.")
