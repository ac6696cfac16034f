# A first look: two trials of Table 1 on the bundled data.
name: quick
configurations: 2
samples: 1
only_experiments: [table1]
only_datasets: [segment, pendigits]
