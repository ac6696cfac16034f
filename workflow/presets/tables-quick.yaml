# A first look at the tables track: one draw from each of four small tables.
name: tables-quick
configurations: 1
only_experiments: [tables]
only_datasets: [annealing, car-evaluation, vehicle, yeast]
