"""Disturbs dbt from outside: between its statements, and in processes of their own."""

import gc
import multiprocessing
import re
import time
import traceback
from contextlib import contextmanager
from unittest import mock

from tidemark._dbt import Project
from tidemark._errors import TidemarkError

PATIENCE_SECONDS = 120  # Only a test that fails waits this long.
IN_THE_SAME_CALL = "\n;\n-- In the same call:\n"
FORK = multiprocessing.get_context("fork")


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.01)


def is_commit(sql):
    return sql == "COMMIT"


def is_write(sql):
    """Whether a statement changes a stored table, or commits."""
    return is_commit(sql) or bool(re.match(r"(insert|update|delete|merge|alter|create\s+table|drop.*cascade)\b", sql))


@contextmanager
def intercepted(before):
    """Calls `before(number, sql, connection)` ahead of each statement of dbt's. SQL that it returns runs instead.

    Statements that share a call are sent one by one, so that a fault can come between any two.
    """
    from dbt.adapters.sql import SQLConnectionManager

    add_query, statements = SQLConnectionManager.add_query, []

    def intercept(manager, sql, auto_begin=True, *arguments, **options):
        connection = manager.get_thread_connection()
        if auto_begin and not connection.transaction_open:
            manager.begin()
        for statement in sql.split(IN_THE_SAME_CALL):
            statements.append(re.sub(r"^/\*.*?\*/", "", statement.strip()).strip())
            instead = before(len(statements) - 1, statements[-1], connection.handle)
            sent = add_query(manager, instead or statement, auto_begin, *arguments, **options)
        return sent

    with mock.patch.object(SQLConnectionManager, "add_query", intercept):
        yield statements


def undisturbed(number, sql, connection):
    return None


def at_statement(wanted, disturb):
    """For `intercepted`: calls `disturb(connection)` ahead of one statement."""
    return lambda number, sql, connection: disturb(connection) if number == wanted else None


def error_of(action):
    """The message with which an action fails, or None. Anything that a user would see as a traceback is raised."""
    try:
        action()
    except TidemarkError as error:
        return str(error)
    return None


class Forked:
    """An action in a process of its own, which inherits dbt's imports and the parsed project.

    No DuckDB file may be open at the fork. Parse before it: the threads of dbt's parser do not survive one.
    """

    def __init__(self, action, before=undisturbed):
        self._answer, answer = FORK.Pipe(duplex=False)
        self.process = FORK.Process(target=self._act, args=(action, before, answer))
        self.process.start()
        answer.close()

    @staticmethod
    def _act(action, before, answer):
        gc.disable()  # A collection would copy every inherited page.
        # dbt's locks are semaphores. One shared with the parent would stay locked after a kill, and a named one leak.
        Project._last_invoked = None
        with mock.patch("dbt.mp_context._MP_CONTEXT", FORK), intercepted(before):
            try:
                answer.send((error_of(action), None))
            except Exception:
                answer.send((None, traceback.format_exc()))

    def has_finished(self):
        return self._answer.poll()

    def error(self):
        """Waits for the action, and gives what `error_of` does."""
        wait_until(self.has_finished, "the process has finished")
        error, crash = self._answer.recv()
        self.process.join()
        assert crash is None, crash
        return error

    def kill(self):
        """Sends SIGKILL, and says whether the action was still under way."""
        self.process.kill()
        self.process.join()
        try:
            self._answer.recv()
        except EOFError:
            return True
        return False


class Pause:
    """For `Forked`: stops the process ahead of the first statement for which `is_wanted(sql)`, until `resume`."""

    def __init__(self, is_wanted):
        self._is_wanted, self._reached, self._resumed = is_wanted, FORK.Event(), FORK.Event()

    def __call__(self, number, sql, connection):
        if not self._reached.is_set() and self._is_wanted(sql):
            self._reached.set()
            self._resumed.wait(PATIENCE_SECONDS)

    def wait(self):
        wait_until(self._reached.is_set, "the process has reached its pause")

    def resume(self):
        self._resumed.set()
