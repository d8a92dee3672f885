"""Seeded studies of the two kinds that practicals use: a contest, and an experiment with read counts."""

import numpy as np
import pandas as pd

EVENTS = ["sprint", "long jump", "shot", "hurdles", "discus", "vault"]


def simulate_contest(seed=0, athletes=30):
    rng = np.random.default_rng(seed)
    skills = rng.normal(size=(athletes, 2)) @ rng.normal(size=(2, 6)) + rng.normal(0, 0.4, (athletes, 6))
    frame = pd.DataFrame((skills * [0.3, 0.4, 1, 0.5, 4, 0.3] + [11, 7, 14, 15, 44, 5]).round(2), columns=EVENTS)
    frame["points"] = (8000 + 100 * skills[:, :3].sum(axis=1)).round()
    frame["meeting"] = ["games"] * (athletes - 8) + ["trial"] * 8
    return frame.set_index(
        pd.Index([f"Athlete {chr(65 + index % 26)}{index // 26 or ''}" for index in range(athletes)], name="name")
    )


def simulate_experiment(seed=0, genes=1500):
    """Return counts with the samples in columns, and their sample sheet in reverse order. Depth varies tenfold."""
    rng = np.random.default_rng(seed)
    names, treated = [f"SRR10{index:02}" for index in range(8)], np.arange(8) % 2
    effects = rng.normal(0, 2, genes) * (rng.random(genes) < 0.15)
    means = (
        rng.lognormal(4, 1.5, (genes, 1)) * 2 ** np.outer(effects, treated) * rng.permutation(np.geomspace(1, 10, 8))
    )
    counts = pd.DataFrame(rng.poisson(means), [f"ENSG{index:011}" for index in range(genes)], names)
    sheet = {
        "id": names,
        "dose": np.where(treated, "treated", "control"),
        "line": list("aabbccdd"),
        "age": range(30, 46, 2),
    }
    return counts.rename_axis("gene"), pd.DataFrame(sheet).iloc[::-1]


def compute_log_cpm(counts, top=500):
    """Return log2 counts per million of the `top` genes by variance, with the samples in rows."""
    logs = np.log2(counts / counts.sum() * 1e6 + 1).T
    return logs[logs.var().nlargest(top).index.sort_values()]
