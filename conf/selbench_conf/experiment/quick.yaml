# @package _global_
# Every kind of selector with two fast classifiers: selbench +experiment=quick
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      selector: none,entropy_forward,ga,nsga2
      classifier: kmeans,knn
budget: 500
