def present_job(name):
    settle([name])
    return plan.present(name)


def whole_run(make_job):
    settle(plan.experiments())
    return make_job()


def shown_files(experiments):
    with one_line():
        settle(experiments())
        return [file for name in experiments() for file in output_files(plan.view(name), RUN)]


for experiment_name in plan.config.experiments:

    rule:
        name:
            experiment_name
        input:
            inputs_of(lambda _, name=experiment_name: present_job(name)),
        output:
            output_files(plan.view(experiment_name), RUN),
        params:
            experiment=experiment_name,
        priority: plan.priority(experiment_name)
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        run:
            do(plan.present(params.experiment))
            if workflow.is_main_process:
                targets = workflow.dag_settings.targets
                print(early_message(plan, targets, params.experiment), end="", flush=True)


for track_name in plan.config.tracks:

    rule:
        name:
            track_name
        input:
            lambda _, name=track_name: shown_files(lambda: plan.track(name)),


rule collect:
    input:
        inputs_of(lambda _: whole_run(plan.collect)),
    output:
        trials=f"{RUN}/trials.csv",
        provenance=f"{RUN}/provenance.json",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        do(plan.collect())


rule report:
    input:
        rules.collect.output,
        lambda _: shown_files(plan.experiments),
        inputs_of(lambda _: whole_run(plan.report)),
    output:
        f"{RUN}/report.html",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        do(plan.report())


def publishing(function, *arguments):
    from eulac.benchmark.run.worker import worker

    try:
        with worker(ROOT) as process:
            return process.call(f"eulac.benchmark.reports.publishing:{function}", *arguments)
    except ValueError as error:
        raise WorkflowError(str(error)) from None


def report_to_publish(_):
    if plan.config.compare:
        sys.exit("Error: compare publishes nothing; name the method in only_methods instead")
    return rules.report.output


def published_folder():
    """The suite's own, and eulac's until it has published."""
    own, shipped = PUBLISHED_FOLDERS
    return own if own.exists() else shipped


# These two declare no output, so they always run, and no rule claims the published files.
rule publish:
    input:
        report_to_publish,
    localrule: True
    run:
        keys = plan.config
        publishing("publish", Path(RUN), keys.merge, keys.allow_fewer, keys.withdraw)


rule redraw:
    input:
        lambda _: published_folder() / "trials.csv",
        lambda _: published_folder() / "provenance.json",
    localrule: True
    run:
        with one_line():
            narrowed = plan.config.only_experiments
            names = plan.experiments() if narrowed else plan.config.experiments
        views = [*map(plan.view, names)]
        for warning in publishing("redraw", views, not narrowed, published_folder()):
            print(f"Warning: {warning}", file=sys.stderr)


onsuccess:
    print(finish(plan, workflow.dag_settings.targets))
