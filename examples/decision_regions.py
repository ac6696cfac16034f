"""The README's picture. From the suite's folder: python -m examples.decision_regions OUT.png"""

import sys

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs

from baselines import OVRSVM
from eulac import EULAC

COLOURS = ["#D55E00", "#0072B2", "#009E73", "#E69F00"]  # augmented first

centres = [[-3, 0], [0, 3], [3, 0], [-3.2, 3.6], [3.2, -3]]
X, cluster = make_blobs(1000, centers=centres, cluster_std=0.75, random_state=0)
y = np.where((cluster < 3) & (np.arange(len(X)) < 300), cluster, -1)
xs, ys = np.meshgrid(np.linspace(-6, 6, 400), np.linspace(-5.5, 6, 400))

figure = Figure((9, 4.4), layout="constrained")
models = {"OVR-SVM ignores unlabelled rows": OVRSVM, "EULAC learns from them": EULAC}
for axes, (title, method) in zip(figure.subplots(1, 2), models.items(), strict=True):
    regions = method(random_state=0).fit(X, y).predict(np.column_stack([xs.ravel(), ys.ravel()]))
    axes.pcolormesh(
        xs, ys, regions.reshape(xs.shape), cmap=ListedColormap(COLOURS), vmin=-1, vmax=2, alpha=0.25
    )
    axes.plot(*X[y < 0].T, ".", color="0.35", markersize=2.5, label="unlabelled")
    for code, marker in enumerate("os^"):
        axes.plot(*X[y == code].T, marker, color=COLOURS[code + 1], ms=4, label=f"class {code}")
    axes.fill([], [], color=COLOURS[0], alpha=0.25, label="predicted augmented")
    axes.set(title=title, xlabel="Feature 1", ylabel="Feature 2")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
figure.savefig(sys.argv[1], dpi=110)
