def fit_job(wildcards):
    return plan.fit(*cell(wildcards), METHODS[wildcards.method], wildcards.batch)


def export_job(wildcards):
    return plan.export(*cell(wildcards), wildcards.configuration)


def score_job(wildcards):
    return plan.score(*cell(wildcards))


def method_entry(wildcards):
    return plan.config.methods[METHODS[wildcards.method]]


def fit_minutes(wildcards, attempt):
    return attempt * minutes(method_entry(wildcards), fit_job(wildcards).protocol, wildcards.batch)


rule fit:
    input:
        inputs_of(fit_job, by_digest_alone=True),
    output:
        CELL.fits("{method}", "{batch}"),
    log:
        CELL.log("{method}", "{batch}"),
    priority: in_turn
    threads: lambda wildcards: method_entry(wildcards).threads
    resources:
        mem_mb=lambda wildcards: method_entry(wildcards).memory_mb + 500,
        runtime=fit_minutes,
        gpu=lambda wildcards: method_entry(wildcards).gpus or None,
    run:
        do(fit_job(wildcards), threads)


rule export:
    input:
        inputs_of(export_job),
    output:
        directory(SPLITS),
    priority: in_turn
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        do(export_job(wildcards))


rule score:
    input:
        inputs_of(score_job),
    output:
        CELL.scores,
    priority: in_turn
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        do(score_job(wildcards))


# A file of the suite's own takes the place of the installed example of the same name.
EXAMPLES = sorted(INSTALLED.glob("baselines/*.smk")) if "AWK centroid" in plan.config.methods else []
for rules_of_a_method in {
    path.name: path for path in [*EXAMPLES, *sorted(ROOT.glob("baselines/*.smk"))]
}.values():

    include: rules_of_a_method
