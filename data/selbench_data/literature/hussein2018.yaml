references:
  hussein2018:
    author: Hussein, A. A.
    title: Improve The Performance of K-means by using Genetic Algorithm for Classification Heart Attack
    journal: Int. J. Electrical and Computer Engineering
    volume: 8
    number: 2
    pages: 1256-1261
    year: 2018
    doi: 10.11591/ijece.v8i2.pp1256-1261
common: {dataset: heart, quoted_by: hussein2018}
figures:
  - &own {key: hussein2018, citation: Hussein 2018, method: "GA, k-means", value: 84.0741%, n_features: 6, protocol: resubstitution, quoted_by: null}
  - {<<: *own, method: k-means, value: 68.1481%, n_features: 13}
  - {key: cherian2017, citation: Cherian 2017, method: "naive Bayes, Laplace smoothing", value: 86%}
  - {key: dansena2017, citation: Dansena 2017, method: "Bayes net", value: 83.5165%}
  - {key: assarzadeh2015, citation: Assarzadeh 2015, method: "chaotic particle swarm", value: 75.8889%}
  - {key: olaniyi2015, citation: Olaniyi 2015, method: "SVM", value: 87.5%}
  - {key: karegowda2014, citation: Karegowda 2014, method: "GA, weighted k-NN", value: 89%}
  - {key: tomar2014, citation: Tomar 2014, method: "feature selection, least-squares twin SVM", value: 85.59%}
  - {key: ferdousy2013, citation: Ferdousy 2013, method: "naive Bayes with k-NN", value: 85.9%}
  - {key: abudalfa2013, citation: Abudalfa 2013, method: "k-means", value: 62.22%}
  - {key: karegowda2012, citation: Karegowda 2012, method: "GA for features and centres, k-means", value: 75.15%}
  - {key: arif2012, citation: Arif 2012, method: "k-NN", value: 84.44%}
  - {key: sabzekar2010, citation: Sabzekar 2010, method: "fuzzy emphatic-constraints SVM", value: 86.6667%}
