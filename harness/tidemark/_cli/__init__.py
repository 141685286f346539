"""The `tidemark` command. Each module of this package without an underscore defines the command of its name."""

import importlib
import pkgutil
import re
from typing import Any

import click

from tidemark import __version__
from tidemark._cli._help import write_sections
from tidemark._errors import Exit, TidemarkError
from tidemark._terminal import say

_SELECTION = re.compile(r"(--select(?=$|=)|--exclude(?=$|=)|-s)(.*)", re.DOTALL)
# All that dbt says when it is started in the wrong folder.
_NO_DBT_FOLDER = re.compile(r"Path '.*\.dbt' does not exist\.")
_NO_PROFILE = (
    "there is no profiles.yml here or in ~/.dbt. Run this in a dbt project's folder, or give --project-dir and "
    "--profiles-dir. `tidemark init` makes a project."
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        command.short_help = command.get_short_help_str(limit=200)  # A whole sentence, which Click would cut off.
        command.format_epilog = write_sections  # type: ignore[method-assign]
        return command

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_sections(ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        spelled = _one_selector_each(words)
        # In `show --select tag:daily parcels`, the last word can only be the stream.
        if command and spelled != words and not _lacks_an_argument(command, spelled):
            words = spelled
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (TidemarkError, OSError) as error:
            say(f"tidemark: {_NO_PROFILE if _NO_DBT_FOLDER.fullmatch(str(error)) else error}", "red", stderr=True)
            ctx.exit(Exit.FAILED)


def _one_selector_each(words: list[str]) -> list[str]:
    """dbt takes `--select a b`, and Click one value for each option."""
    spelled: list[str] = []
    option, has_value = None, False
    for word in words:
        if word.startswith("-"):
            found = _SELECTION.fullmatch(word)
            option, has_value = (found[1], bool(found[2])) if found else (None, False)
        elif option and has_value:
            spelled.append(option)
        else:
            has_value = True
        spelled.append(word)
    return spelled


def _lacks_an_argument(command: click.Command, words: list[str]) -> bool:
    given = command.make_context(command.name, list(words), resilient_parsing=True).params
    required = (each.name for each in command.params if isinstance(each, click.Argument) and each.required)
    return not all(given.get(str(name)) for name in required)


@click.group("tidemark", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Run, inspect and repair Tidemark streams in a dbt project.

    \b
    Exit codes:
      0  done
      1  failed, a stream is in error, or reconciliation found a difference
      2  wrong usage
      3  a stream is held, waiting or incomplete: alert a person, do not retry
    """
