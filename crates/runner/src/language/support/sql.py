"""Runs SQL as code.golf does: the table `argv` holds the arguments, and each row's first column is printed."""

import sqlite3
import sys
from pathlib import Path


def main() -> None:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("CREATE TABLE argv(arg TEXT)")
    database.executemany("INSERT INTO argv VALUES(?)", [(argument,) for argument in sys.argv[2:]])
    statement = ""
    for piece in Path(sys.argv[1]).read_bytes().decode().split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            run(database, statement)
            statement = ""
    run(database, statement)


def run(database: sqlite3.Connection, statement: str) -> None:
    for value, *_ in database.execute(statement):
        if value is not None:
            # SQLite writes a float with fewer digits than Python does.
            print(database.execute("SELECT CAST(? AS TEXT)", (value,)).fetchone()[0])


main()
