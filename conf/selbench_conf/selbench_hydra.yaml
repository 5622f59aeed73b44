# Were these in the primary config, an experiment file could not override them.
defaults:
  - override /hydra/sweeper: selbench
  - override /hydra/job_logging: none
  - override /hydra/hydra_logging: none
