def prepare_job(wildcards):
    return plan.prepare(DATASETS[wildcards.dataset])


def split_job(wildcards):
    return plan.split(*cell(wildcards), wildcards.batch)


def embeds(wildcards):
    return bool(prepare_job(wildcards).entry.text_columns)


# Text is embedded here. The vectors are kept by their content, for all runs.
rule prepare:
    input:
        inputs_of(prepare_job),
    output:
        CELL.data,
    priority: lambda wildcards: plan.data_priority(DATASETS[wildcards.dataset])
    threads: 1
    resources:
        mem_mb=lambda wildcards: 4000 if embeds(wildcards) else 2000,
        runtime=lambda wildcards, attempt: attempt * (60 if embeds(wildcards) else 10),
    run:
        do(prepare_job(wildcards))


rule split:
    input:
        inputs_of(split_job),
    output:
        visible=CELL.visible("{batch}"),
        truth=CELL.truth("{batch}"),
    priority: in_turn
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    run:
        do(split_job(wildcards))
