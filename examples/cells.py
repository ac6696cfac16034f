"""Write scClassify's two pancreas studies as xin.h5ad and wang.h5ad, for docs/examples.md.

python examples/cells.py scClassify_example.rda
"""

import sys
import warnings

import anndata
import rdata
from scipy import sparse

with warnings.catch_warnings(action="ignore"):  # rdata has no class for R's sparse matrices
    studies = rdata.read_rda(sys.argv[1])["scClassify_example"]

for name in "xin", "wang":
    matrix = studies[f"exprsMat_{name}_subset"]  # genes by cells, stored by columns
    cells = anndata.AnnData(
        sparse.csr_matrix((matrix.x, matrix.i, matrix.p), tuple(matrix.Dim[::-1]))
    )
    cells.var_names, cells.obs_names = (names.tolist() for names in matrix.Dimnames)
    cells.obs["cell_type"] = studies[f"{name}_cellTypes"].tolist()
    cells.write_h5ad(f"{name}.h5ad")
