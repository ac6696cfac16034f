for experiment_name in plan.config["experiments"]:

    rule:
        name:
            experiment_name
        input:
            stop_on_config_error(lambda _, name=experiment_name: score_files([name])),
        output:
            output_files(plan.view(experiment_name), RUN),
        params:
            view=canonical(plan.view(experiment_name)),
            folder=RUN,
            strict=plan.config["strict"],
            source=lambda _: plan.source("eulac.benchmark.present"),
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        script:
            "../scripts/present.py"


rule collect:
    input:
        stop_on_config_error(lambda _: score_files(plan.experiments())),
    output:
        trials=f"{RUN}/trials.csv",
        provenance=f"{RUN}/provenance.json",
    params:
        run=lambda _: plan.run_record(),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/collect.py"


rule report:
    input:
        rules.collect.output,
        stop_on_config_error(
            lambda _: [f for name in plan.experiments() for f in output_files(plan.view(name), RUN)]
        ),
    output:
        f"{RUN}/report.html",
    params:
        source=lambda _: plan.source("eulac.benchmark.report"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/report.py"


# These two declare no output, so they always run, and no rule claims the published files.
rule publish:
    input:
        rules.report.output,
    localrule: True
    script:
        "../scripts/publish.py"


rule redraw:
    input:
        "results/paper/trials.csv",
        "results/paper/provenance.json",
    localrule: True
    script:
        "../scripts/redraw.py"


onsuccess:
    from eulac.benchmark.closing import closing_message

    print(closing_message(plan, workflow.dag_settings.targets))
