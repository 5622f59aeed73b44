# The sources of the tests, for a study's references.bib.
references:
  nadeau2003:
    author: Nadeau, Claude and Bengio, Yoshua
    title: Inference for the Generalization Error
    journal: Machine Learning
    volume: 52
    pages: 239-281
    year: 2003
  holm1979:
    author: Holm, Sture
    title: A Simple Sequentially Rejective Multiple Test Procedure
    journal: Scandinavian Journal of Statistics
    volume: 6
    pages: 65-70
    year: 1979
  demsar2006:
    author: Demšar, Janez
    title: Statistical Comparisons of Classifiers over Multiple Data Sets
    journal: Journal of Machine Learning Research
    volume: 7
    pages: 1-30
    year: 2006
figures: []
