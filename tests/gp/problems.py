"""Noisy samples of known formulas, each with its size in nodes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gwcore.gp.evolve import evolve
from gwcore.gp.settings import Evolution

FORMULAS = {
    "linear": (lambda a, b, c, d: 2 * a - 3 * c + 1700, 5),
    "product": (lambda a, b, c, d: a * b + 0.5 * c, 7),
    "threshold": (lambda a, b, c, d: 2 * np.maximum(a - 0.5, 0) - b, 7),
    "wave": (lambda a, b, c, d: 2 * np.sin(1.5 * a) + b * c, 10),
    "decay": (lambda a, b, c, d: a * np.exp(-0.5 * b), 6),
    "ratio": (lambda a, b, c, d: a / d + b, 9),
    "switch": (lambda a, b, c, d: b / (1 + np.exp(-3 * a)), 6),
}


def problem(formula="product", rows=300, noise=0.1, seed=0):
    random = np.random.default_rng(seed)
    columns = dict(zip("abc", random.uniform(-2, 2, (3, rows)), strict=True)) | {
        "d": random.uniform(0.5, 4, rows)
    }
    truth = FORMULAS[formula][0](**columns)
    return columns, truth + noise * truth.std() * random.normal(size=rows)


def fronts_of_four_people():
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda seed: evolve(*problem("wave", noise=1), Evolution(), seed), range(4)))
