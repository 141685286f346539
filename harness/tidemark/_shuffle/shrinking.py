"""Makes a play smaller for as long as it still shows its fault."""

from collections.abc import Callable, Iterable, Iterator

from tidemark._shuffle.history import Arrival, Play


def shrunk(play: Play, guesses: Iterable[Play], differs: Callable[[Play], bool]) -> Play:
    """One from which no row can be taken, and in which no two runs can be made one. `guesses` are tried first."""

    def first(candidates: Iterable[Play]) -> Play | None:
        return next(filter(differs, filter(None, map(_tidied, candidates))), None)

    play = first(guesses) or play
    while smaller := first(_smaller(play)):
        play = smaller
    return play


def _smaller(play: Play) -> Iterator[Play]:
    """The boldest first."""
    for number in range(1, len(play)):
        yield [*play[: number - 1], play[number - 1] + play[number], *play[number + 1 :]]
    loose = [each for run in play for each in run if each.kind != "bounds"]
    length = len(loose)
    while length > 1:
        length = (length + 1) // 2
        for start in range(0, len(loose), length):
            yield [[each for each in run if each not in loose[start : start + length]] for run in play]


def _tidied(play: Play) -> Play:
    """Without empty runs, and without a repeat of what no earlier run has."""
    earlier: set[Arrival] = set()
    runs = []
    for run in play:
        runs.append([each for each in run if not each.repeats or each.repeats in earlier])
        earlier.update(run)
    return list(filter(None, runs))
