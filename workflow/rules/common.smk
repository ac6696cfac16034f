import sys
from functools import wraps
from pathlib import Path

from eulac.benchmark.config import ConfigError, resolve
from eulac.benchmark.layout import canonical, slug
from eulac.benchmark.outputs import output_files
from eulac.benchmark.plan import Plan

ROOT = Path(str(workflow.basedir))


def stop_on_config_error(function):
    """Print the one line that matters; Snakemake would wrap it in a traceback."""

    @wraps(function)
    def call(wildcards=None):
        try:
            return function(wildcards)
        except ConfigError as error:
            sys.exit(f"Error: {error}")

    return call


plan = stop_on_config_error(
    lambda _: Plan(resolve(config, ROOT / "workflow" / "config.schema.yaml"), ROOT)
)()
RUN, WORK = plan.folder, plan.work
DATA = f"{WORK}/data/{{dataset}}.npz"
VISIBLE = f"{WORK}/splits/{{experiment}}/{{dataset}}/{{batch}}.npz"
TRUTH = f"{WORK}/truth/{{experiment}}/{{dataset}}/{{batch}}.npz"
SPLITS = f"{WORK}/export/{{experiment}}/{{dataset}}/{{configuration}}"


wildcard_constraints:
    experiment=r"\w+",
    dataset=r"[\w-]+",
    method=r"[\w-]+",
    batch=r"\d+-\d+",
    configuration=r"\d+",


def external_predictions(method):
    """The folder that the rule of an external method writes, for the input SPLITS."""
    return directory(f"{WORK}/external/{slug(method)}/{{experiment}}/{{dataset}}/{{configuration}}")


def cell(wildcards):
    return wildcards.experiment, plan.dataset_of[wildcards.dataset]


def method_entry(wildcards):
    return plan.config["methods"][plan.method_of[wildcards.method]]


def score_files(experiments):
    """Fetching happens here, so that only the data sets that can be had get fit jobs."""
    cells = sorted({pair for experiment in experiments for pair in plan.cells(experiment)})
    if workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun:
        plan.available.fetch([dataset for _, dataset in cells])
    return [plan.score_file(*pair) for pair in cells]


def score_inputs(wildcards):
    if cell(wildcards)[1] not in plan.available:
        return {}
    batches = plan.split_batches(*cell(wildcards))
    return {
        "data": DATA.format(**wildcards),
        "splits": [VISIBLE.format(batch=batch, **wildcards) for batch in batches],
        "truth": [TRUTH.format(batch=batch, **wildcards) for batch in batches],
        "fits": sum(plan.predictions(*cell(wildcards)).values(), []),
    }
