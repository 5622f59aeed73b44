# @package _global_
# What selecting on all rows does to a score, on pure noise: selbench +experiment=leak
defaults:
  - override /dataset: synthetic
  - override /selector: ga
  - override /classifier: knn

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      protocol.select_on: train,all
dataset:
  rows: 100
  relevant: 0
  redundant: 0
  noise: 1000
