"""Tests that share dbt runs.

A scenario is a generator that takes a project and a name for its stream, and yields where it needs dbt. All scenarios
of a module advance together, so that one dbt command serves every scenario that asked for it.
"""

import inspect
from collections import defaultdict
from dataclasses import dataclass

from support.project import Run


@dataclass(frozen=True)
class Step:
    command: tuple
    selector: str
    may_fail: bool = False


def run(stream, *flags):
    return Step(("run", *flags), stream.name)


def build(stream, *flags):
    """Builds the stream with its tests and all that depends on it."""
    return Step(("build", *flags), f"{stream.name}+")


def attempt(stream, *flags, command="run", selector=None):
    """A step that may fail."""
    return Step((command, *flags), selector or stream.name, may_fail=True)


def prove(stream, selector=None):
    """Proves all that depends on the stream. The reply has the `on` of each model's inputs."""
    return Step(("prove",), selector or f"{stream.name}+")


def scenario(generator):
    def test(outcomes):
        if error := outcomes[generator.__name__]:
            raise error

    test.scenario, test.__doc__ = generator, generator.__doc__
    return test


def play(project, generators):
    """Gives each scenario's error, or None. A scenario owns the nodes whose names start with its own."""
    names = {generator.__name__: f"s{number:02}" for number, generator in enumerate(generators)}
    playing = {generator.__name__: generator(project, names[generator.__name__]) for generator in generators}
    assert all(map(inspect.isgenerator, playing.values())), "a scenario must yield a step"
    outcomes, replies = {}, dict.fromkeys(playing)
    while replies:
        steps = defaultdict(dict)
        for test, reply in replies.items():
            try:
                step = playing[test].throw(reply) if isinstance(reply, Exception) else playing[test].send(reply)
                steps[step.command][test] = step
            except StopIteration:
                outcomes[test] = None
            except BaseException as error:  # pytest's own outcomes are not Exceptions.
                if isinstance(error, KeyboardInterrupt):
                    raise
                outcomes[test] = error
        replies = {}
        if proving := steps.pop(("prove",), None):
            replies |= dict.fromkeys(proving, project.prove(*(step.selector for step in proving.values())))
        for command, wanted in steps.items():
            whole = project.dbt(*command, "--select", *(step.selector for step in wanted.values()), check=False)
            replies |= {test: _reply(whole, names[test], step) for test, step in wanted.items()}
    return outcomes


def _reply(whole, name, step):
    own = Run(
        {node: result for node, result in whole.results.items() if name in node},
        [warning for warning in whole.warnings if f"model {name}" in warning],
    )
    if not own.results:
        return AssertionError(f"{step} selected nothing")
    return AssertionError("\n".join(own.failures().values())) if own.failures() and not step.may_fail else own
