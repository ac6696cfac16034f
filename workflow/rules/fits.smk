rule fit:
    input:
        data=DATA,
        splits=VISIBLE,
        truth=TRUTH,
    output:
        f"{WORK}/fits/{{experiment}}/{{dataset}}/{{method}}/{{batch}}.npz",
    log:
        f"{WORK}/logs/{{experiment}}/{{dataset}}/{{method}}/{{batch}}.log",
    params:
        job=lambda wildcards: plan.fit_job(*cell(wildcards), plan.method_of[wildcards.method]),
    threads: lambda wildcards: method_entry(wildcards)["threads"]
    resources:
        mem_mb=lambda wildcards: method_entry(wildcards)["memory_mb"] + 500,
        runtime=lambda wildcards: 30 + int(method_entry(wildcards)["timeout"] / 10),
    script:
        "../scripts/fit.py"


rule export:
    input:
        data=DATA,
        splits=VISIBLE.replace("{batch}", "{configuration}-{configuration}"),
    output:
        directory(SPLITS),
    params:
        protocol=lambda wildcards: canonical(plan.protocol(*cell(wildcards))),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/export.py"


rule score:
    input:
        unpack(score_inputs),
    output:
        f"{WORK}/scores/{{experiment}}/{{dataset}}.csv",
    params:
        job=lambda wildcards: plan.score_job(*cell(wildcards)),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    script:
        "../scripts/score.py"


for rules_of_a_method in sorted(ROOT.glob("baselines/*.smk")):

    include: rules_of_a_method
