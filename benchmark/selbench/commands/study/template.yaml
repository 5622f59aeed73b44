# A new optimiser against the customary rivals, on the customary data. It runs as it is:
#
#   selbench study THIS_FILE runs=3 calls=100 out=trial   a quick trial, too small for any test
#   selbench study THIS_FILE dry_run=true                 how long the whole study would take
#   selbench study THIS_FILE out=paper                    tables, figures, report.pdf
#
# Finished work is stored, so after an edit or a Ctrl-C only what is missing is computed.
title: A new optimiser for feature selection against its rivals

# The 16 data sets of the suite. A folder's name stands for its files. Or give labels:
#   datasets:
#     Heart: [dataset=heart]
#     Clinic: [dataset=file, dataset.path=patients.csv, dataset.target=outcome]
datasets: uci

methods:
  # Your own method goes here. `selbench plugins new my_method` writes one to start from; a single
  # file needs no installing if SELBENCH_PLUGINS names it.
  # Mine: [selector=my_method]

  # Two floors: no selection at all, and as many subsets drawn at random.
  All features: [selector=none]
  Random: [selector=random]

  # Each rival has its paper's defaults: `selbench plugins list gwo` explains them.
  GA: [selector=ga]
  PSO: [selector=pso]
  GWO: [selector=gwo]
  WOA: [selector=woa]
  HHO: [selector=hho]
  DE: [selector=de]
  SA: [selector=annealing]
  UMDA: [selector=umda]

  # These keep a front of error against size, and so have a hypervolume and an IGD.
  NSGA-II: [selector=nsga2]
  MOPSO: [selector=mopso]
  MOEA/D: [selector=moead]

  # Several values make a method of each, and a plot of the sensitivity to that option:
  # Pack: [selector=gwo, selector.wolves=5,10,20]

common:
  - classifier=knn
  # One 80/20 split, searched 30 times, as most papers do. For a firmer held-out score at the same
  # cost, take runs=1 and protocol.repeats=30.
  - protocol=split
  - protocol.train=0.8
  - runs=30
  # Every search may ask for this many subsets, repeated ones included.
  - calls=1000
  # The fitness: 0.99 x error + 0.01 x the share of features kept.
  - size_weight=0.01
  # train is the honest, nested protocol. test scores subsets on the test rows, as many papers do:
  # its figures are starred, and ranked apart. Delete this line to have only the first.
  - protocol.select_on=train,test
  # No further search on all rows, for a subset to take away.
  - final_subset=false
  # The columns of the appendix. counts would add sensitivity and specificity.
  - show=[interval,optimism,stability,found]
  # Published figures come from other protocols. true shows the best beside yours.
  - published=false

# Every other method is tested against this one. Make it your own.
baseline: GA

# score is held out, and says who generalises better. fitness says who searches better.
compare: [score, fitness, size, time, hypervolume, igd]
