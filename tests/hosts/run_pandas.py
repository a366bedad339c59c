"""Reads a table and some windows as JSON, and prints what pandas gives for each."""

import json
import sys

import pandas

request = json.load(sys.stdin)
table = pandas.DataFrame(request["rows"]).astype({"close": float})
table["date"] = pandas.to_datetime(table["date"])


def roll(rows, options, name):
    window = rows.set_index("date")["close"].rolling(
        options.get("rows") or options["range"],
        center=options["center"],
        closed=options.get("closed"),
        min_periods=options["minCount"],
    )
    if name in ("variance", "stddev"):
        results = getattr(window, "var" if name == "variance" else "std")(ddof=options["ddof"])
    else:
        results = window.quantile(options["p"]) if name == "quantile" else getattr(window, name)()
    return pandas.Series(results.to_numpy(), rows.index)


def answer(options, name):
    groups = [rows for _, rows in table.groupby("symbol")] if "keys" in options else [table]
    results = pandas.concat(roll(rows.sort_values("date"), options, name) for rows in groups)
    return [None if pandas.isna(result) else result for result in results.sort_index()]


answers = [{name: answer(options, name) for name in options["aggregate"]} for options in request["windows"]]
json.dump(answers, sys.stdout)
