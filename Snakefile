from eulac.benchmark import rules as installed_rules


configfile: f"{workflow.basedir}/config.yaml"


# In a clone of eulac, these are the files in workflow/rules/.
include: installed_rules()


rule all:
    default_target: True
    input:
        f"{RUN}/report.html",
