"""Times bottleneck on the doubles from standard input. Arguments: an aggregate and a width."""

import json
import statistics
import sys
import timeit

import bottleneck
import numpy

aggregate, width = sys.argv[1], int(sys.argv[2])
values = numpy.frombuffer(sys.stdin.buffer.read()).copy()
name, options = ("var", {"ddof": 1}) if aggregate == "variance" else (aggregate, {})
move = getattr(bottleneck, f"move_{name}")


def run():
    return move(values, width, min_count=1, **options)


seconds = statistics.median(timeit.repeat(run, number=1, repeat=9))
results = [None if numpy.isnan(result) else result for result in run().tolist()]
json.dump({"ns": seconds * 1e9 / len(values), "results": results}, sys.stdout)
