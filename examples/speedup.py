"""Reads the rows of `twin simulate --json` from standard input, and prints each arm's speed-up over the first."""

import sys

import pandas as pd

rows = pd.read_json(sys.stdin)
times = rows[rows.status == "ok"].pivot(index="bytes", columns="arm", values="time_us")
print(times.rdiv(times[rows.arm[0]], axis="index").round(2))
