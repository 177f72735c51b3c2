"""Time work, and print tables."""

import time

import numpy as np

# Development used seeds below 9000. Reported figures come from these.
FRESH_SEEDS = range(9000, 9100)


def side_by_side(contenders, rounds=7):
    """Give each rival's median seconds and last result. They take turns, after a warm-up."""
    seconds, results = {name: [] for name in contenders}, {}
    for _ in range(rounds + 1):
        for name, run in contenders.items():
            time.sleep(0.15)  # lets the last contender's BLAS threads stop spinning
            started = time.perf_counter()
            results[name] = run()
            seconds[name].append(time.perf_counter() - started)
    return {name: (float(np.median(seconds[name][1:])), results[name]) for name in contenders}


def timed(run):
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
