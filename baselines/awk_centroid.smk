# A method in another language. To run it, add this under `methods` in config.yaml:
#   AWK centroid: {external: true}


rule awk_centroid:
    input:
        splits=SPLITS,
        program=Path(str(workflow.current_basedir), "awk_centroid.awk"),
    output:
        external_predictions("AWK centroid"),
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    # With `|| true` a failed trial gets the status `error`, and the run goes on.
    shell:
        """
        mkdir -p {output:q}
        for train in {input.splits:q}/*.train.csv; do
            trial=$(basename "$train" .train.csv)
            awk -F, -f {input.program:q} "$train" {input.splits:q}/"$trial.test.csv" \
                > {output:q}/"$trial.predictions.csv" || true
        done
        """
