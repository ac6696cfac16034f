import sys
import time
from contextlib import contextmanager
from pathlib import Path

from eulac.benchmark.config import ConfigError, load_config
from eulac.benchmark.paths import INSTALLED, PUBLISHED_FOLDERS, Cell, slug
from eulac.benchmark.perform import perform
from eulac.benchmark.plan import Planner
from eulac.benchmark.plan.batches import minutes
from eulac.benchmark.plan.checking import Checker
from eulac.benchmark.plan.closing import early_message, finish
from eulac.benchmark.reports.files import output_files


@contextmanager
def one_line():
    """Print the one line that matters; Snakemake would wrap it in a traceback."""
    try:
        yield
    except ConfigError as error:
        sys.exit(f"Error: {error}")


ROOT = Path(str(workflow.basedir))
with one_line():
    ARGUMENTS = workflow.config_settings.config_args or ()
    plan = Planner(load_config(config, workflow.configfiles, ARGUMENTS), ROOT)
checker = Checker(plan)
RUN, WORK = plan.folder, plan.work
CELL = Cell(WORK, "{experiment}", "{dataset}")
SPLITS = CELL.export("{configuration}")
DATASETS = {slug(name): name for name in plan.config.datasets}
METHODS = {slug(name): name for name in plan.config.methods}

# A job whose stored digest is wrong depends on this file, which is newer than any result.
NOW = ".snakemake/eulac-now"
if workflow.is_main_process:
    Path(NOW).parent.mkdir(exist_ok=True)
    Path(NOW).write_text(str(time.time_ns()))  # Snakemake overlooks an unchanged content


# For its limit on jobs per second, Snakemake 9 starts one more endless timer with each job, and
# each tick weighs all waiting jobs again. After a few hundred jobs that takes a whole core.
onstart:
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


wildcard_constraints:
    experiment=r"\w+",
    dataset=r"[\w-]+",
    method=r"[\w-]+",
    batch=r"\d+-\d+",
    configuration=r"\d+",


def external_predictions(method):
    """The folder that the rule of an external method writes, for the input SPLITS."""
    return directory(CELL.external(slug(method), "{configuration}"))


def cell(wildcards):
    return wildcards.experiment, DATASETS[wildcards.dataset]


def in_turn(wildcards):
    return plan.priority(wildcards.experiment)


def inputs_of(make_job, by_digest_alone=False):
    """An input function. With `by_digest_alone`, newer inputs do not rerun a current job."""

    def inputs(wildcards):
        with one_line():
            job = make_job(wildcards)
        if not job.is_current:
            return [*job.inputs, NOW]
        return [*(map(ancient, job.inputs) if by_digest_alone else job.inputs), ancient(NOW)]

    return inputs


def do(job, threads=1):
    try:
        perform(job, threads)
    except (ValueError, InterruptedError) as error:
        raise WorkflowError(str(error)) from None


def settle(experiments):
    """Fetch and check first, so that only what can be run gets jobs."""
    cells = sorted({pair for experiment in experiments for pair in plan.cells(experiment)})
    if workflow.is_main_process and workflow.executor_plugin:
        datasets = [dataset for _, dataset in cells]
        (plan.available.foresee if workflow.dryrun else plan.available.fetch)(datasets)
        checker.check(cells)
        for experiment in experiments:
            checker.name_unpublished(experiment)
