# pip install ./examples/swarm && selbench study examples/study.yaml out=paper
title: A particle swarm against the standard rivals
datasets:
  Heart: [dataset=heart]
  Sonar: [dataset=sonar]
  Ionosphere: [dataset=ionosphere]
  Breast-W: [dataset=breast_w]
  WDBC: [dataset=wdbc]
  Vehicle: [dataset=vehicle]
  Glass: [dataset=glass]
  Wine: [dataset=wine]
methods:
  All features: [selector=none]
  SFS: [selector=sequential]
  GA: [selector=ga]
  NSGA-II: [selector=nsga2]
  Swarm: [selector=swarm]
common: [classifier=knn, protocol=cv, budget=500, runs=3]
baseline: Swarm
