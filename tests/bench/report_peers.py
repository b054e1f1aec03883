"""Times DuckDB and chdb on samples that they hold in memory. turns.ts runs it, and reads its JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import chdb.session
import duckdb

RUNS = 3
SHARES = "0.5, 0.75, 0.9, 0.95, 0.99"


def median_ms(run: Callable[[str], object], sql: str) -> float:
    times = []
    for _ in range(1 + RUNS):
        began = time.perf_counter()
        run(sql)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times[1:])


def main(rows: str, copies: int, rest: str, conditions: list[str]) -> dict[str, list[float]]:
    """`rest` is the SQL for all that a report gives besides percentiles."""

    def measure(run: Callable[[str], object], columns: str) -> list[float]:
        select = f"SELECT country, {columns} FROM turns"
        return [median_ms(run, f"{select} WHERE {where} GROUP BY country") for where in conditions]

    duck = duckdb.connect()
    duck.execute("SET enable_progress_bar = false")
    duck.execute("CREATE TABLE turns AS FROM read_csv(?)", [rows])
    duck.execute("CREATE TEMP TABLE one_copy AS FROM turns LIMIT ?", [None if copies > 1 else 0])
    for _ in range(copies - 1):
        duck.execute("INSERT INTO turns FROM one_copy")
    duck.execute("DROP TABLE one_copy")

    def in_duck(sql: str) -> object:
        return duck.execute(sql).fetchall()

    of_duck = {
        "DuckDB, percentiles alone": measure(in_duck, f"quantile_disc(ttft_ms, [{SHARES}])"),
        "DuckDB, whole report": measure(in_duck, f"quantile_disc(ttft_ms, [{SHARES}]), {rest}"),
    }
    # Both would not fit in memory.
    if copies > 1:
        return of_duck

    kinds = {"VARCHAR": "LowCardinality(String)", "DOUBLE": "Nullable(Float64)", "BOOLEAN": "Bool"}
    schema = ", ".join(
        f"{name} {kinds.get(kind, 'Nullable(Float64)')}"
        for name, kind, *_ in duck.execute("DESCRIBE turns").fetchall()
    )
    house = chdb.session.Session()
    house.query(f"CREATE TABLE turns ({schema}) ENGINE = Memory")
    house.query(f"INSERT INTO turns SELECT * FROM file('{rows}', CSVWithNames, '{schema}')")

    return of_duck | {
        "chdb, percentiles alone": measure(house.query, f"quantilesExact({SHARES})(ttft_ms)"),
        "chdb, those within 1%": measure(house.query, f"quantilesDD(0.01, {SHARES})(ttft_ms)"),
        "chdb, whole report": measure(house.query, f"quantilesExact({SHARES})(ttft_ms), {rest}"),
    }


if __name__ == "__main__":
    json.dump(main(sys.argv[1], int(sys.argv[2]), sys.argv[3], sys.argv[4:]), sys.stdout)
