references:
  raghavendra2020:
    author: Raghavendra S and Santosh Kumar J
    title: Performance evaluation of random forest with feature selection methods in prediction of diabetes
    journal: Int. J. Electrical and Computer Engineering
    volume: 10
    number: 1
    pages: 353-359
    year: 2020
    doi: 10.11591/ijece.v10i1.pp353-359
common: {dataset: pima, quoted_by: raghavendra2020}
figures:
  - &own {key: raghavendra2020, citation: Raghavendra 2020, method: "forest, entropy backward", value: 84.1%, n_features: 7, protocol: "split, chosen on test", quoted_by: null}
  - {<<: *own, method: "forest, all features", value: 83.8%, n_features: 8, protocol: percentage split}
  - {key: raymer2003, citation: Raymer 2003, method: "evolutionary hybrid classifier with k-NN", value: 80%, protocol: "50 runs"}
  - {key: dowlatshahi2016, citation: Dowlatshahi 2016, method: "spiking neuron, gravitational search", value: 76.61%}
  - {key: tuba2016, citation: Tuba 2016, method: "SVM tuned by adjusted bat algorithm", value: 77.34%}
  - {key: bruni2015, citation: Bruni 2015, method: "statistical logical analysis of data", value: 72.87%, protocol: "5% and 10% training"}
  - {key: sykacek2002, citation: Sykacek 2002, method: "sequential variational inference", value: 80%}
  - {key: sykacek2002, citation: Sykacek 2002, method: "Kalman filter", value: 76%}
  - {key: li2015, citation: Li 2015, method: "Dempster-Shafer clustering ensemble", value: 69.27%}
  - {key: perantonis1999, citation: Perantonis 1999, method: "supervised PCA, neural network", value: 75.22%, protocol: "80/20 split"}
  - {key: ratanamahatana2003, citation: Ratanamahatana 2003, method: "selective Bayes", value: 79.94%, protocol: "5-fold"}
  - {key: divina2005, citation: Divina 2005, method: "evolutionary concept learner", value: 77%}
  - {key: hilda2015, citation: Hilda 2015, method: "parallel GA, k-NN", value: 80.51%}
  - {key: watkins2004, citation: Watkins 2004, method: "artificial immune recognition", value: 74.1%, protocol: "3 x 10-fold"}
  - {key: dora2015, citation: Dora 2015, method: "growing-pruning spiking network", value: 71.1%}
  - {key: raghavendra2014, citation: Raghavendra 2014, method: "neural network, entropy backward elimination", value: 78.90%, protocol: "percentage split"}
  - {key: raghavendra2015, citation: Raghavendra 2015, method: "logistic regression, selection by mean", value: 80.46%}
  - {key: raghavendra2017, citation: Raghavendra 2017, method: "logistic regression, backward elimination by threshold", value: 82.81%}
  - {key: woldemichael2018, citation: Woldemichael 2018, method: "back-propagation network", value: 83.11%, protocol: "5-fold"}
  - {key: choubey2017, citation: Choubey 2017, method: "naive Bayes, GA", value: 78.69%}
  - {key: wei2018, citation: Wei 2018, method: "deep network and SVM study", value: 77.86%, protocol: "cross-validation"}
