rule prepare:
    input:
        lambda wildcards: plan.local_files(plan.dataset_of[wildcards.dataset]),
    output:
        DATA,
    params:
        entry=lambda wildcards: plan.prepare_job(plan.dataset_of[wildcards.dataset]),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/prepare.py"


rule split:
    input:
        DATA,
    output:
        visible=VISIBLE,
        truth=TRUTH,
    params:
        protocol=lambda wildcards: canonical(plan.protocol(*cell(wildcards))),
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    script:
        "../scripts/split.py"
