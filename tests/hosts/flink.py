"""Runs jobs in one Flink process.

It reads a JSON list of jobs, each a list of SQL statements of which the last is a query. For each
it writes the query's final rows, or the error. Further arguments are options, as key=value.
"""

import datetime
import json
import math
import sys

from pyflink.common import RowKind
from pyflink.table import EnvironmentSettings, TableEnvironment

tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
tables.get_config().set("parallelism.default", "1")
# Flink then emits a watermark after each row that advances it by more than 1 ms.
tables.get_config().set("pipeline.auto-watermark-interval", "1 ms")
for option in sys.argv[3:]:
    tables.get_config().set(*option.split("="))


def plain(value):
    if isinstance(value, datetime.datetime):
        return (value - datetime.datetime(1970, 1, 1)) // datetime.timedelta(milliseconds=1)
    if isinstance(value, (int, str, type(None))):
        return value
    # JSON has no infinity or NaN, so they go as text.
    return float(value) if math.isfinite(value) else json.dumps(value)


def run(statements):
    for name in tables.list_tables():
        tables.execute_sql("DROP TABLE `{}`".format(name.replace("`", "``")))
    for statement in statements:
        result = tables.execute_sql(statement)
    names = result.get_resolved_schema().get_column_names()
    rows = []
    with result.collect() as changes:
        for change in changes:
            row = dict(zip(names, map(plain, change)))
            if change.get_row_kind() in (RowKind.INSERT, RowKind.UPDATE_AFTER):
                rows.append(row)
            else:
                rows.remove(row)
    return rows


def outcome(statements):
    try:
        return {"rows": run(statements)}
    except Exception as error:
        causes = [line for line in str(error).splitlines() if not line.startswith("\t")]
        return {"error": "\n".join(causes)}


with open(sys.argv[1], encoding="utf-8") as jobs, open(sys.argv[2], "w", encoding="utf-8") as out:
    json.dump([outcome(statements) for statements in json.load(jobs)], out)
