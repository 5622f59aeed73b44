# A fingerprint is Dataset.fingerprint: a hash of the values, the classes and the row order.
heart:
  about: "Statlog (Heart): 270 patients, 13 features, healthy or ill."
  credit: >-
    Statlog (Heart), the StatLog project, from the data of Janosi, Steinbrunn, Pfisterer and
    Detrano. UCI Machine Learning Repository, CC BY 4.0, DOI 10.24432/C57303.
  positive: ill
  shape: [270, 13]
  fingerprint: "a4490560fe47f9ae"
pima:
  about: "Pima diabetes: 768 patients, 8 features. Not shipped."
  credit: >-
    Pima Indians Diabetes, collected by the National Institute of Diabetes and Digestive and
    Kidney Diseases (NIDDK).
  positive: positive
  shipped: false
  shape: [768, 8]
  fingerprint: "360eebc8ceaa3113"
sonar:
  about: "Sonar returns: 208 rows, 60 features, mine or rock."
  credit: >-
    Connectionist Bench (Sonar), Sejnowski and Gorman. UCI Machine Learning Repository, CC BY 4.0.
  positive: mine
  shape: [208, 60]
  fingerprint: "d90af6cb35f9e82b"
ionosphere:
  about: "Radar returns: 351 rows, 34 features, good or bad."
  credit: >-
    Ionosphere, Sigillito and the Space Physics Group, Johns Hopkins University. UCI Machine
    Learning Repository, CC BY 4.0.
  positive: bad
  shape: [351, 34]
  fingerprint: "fb3dd540c5a86081"
breast_w:
  about: "Wisconsin breast cancer (original): 699 rows, 9 features, 16 missing cells."
  credit: >-
    Breast Cancer Wisconsin (Original), Wolberg, University of Wisconsin Hospitals. UCI Machine
    Learning Repository, CC BY 4.0.
  positive: malignant
  shape: [699, 9]
  fingerprint: "e713a34f9e09f436"
wdbc:
  about: "Wisconsin breast cancer (diagnostic): 569 rows, 30 features."
  credit: >-
    Breast Cancer Wisconsin (Diagnostic), Wolberg, Street and Mangasarian. UCI Machine Learning
    Repository, CC BY 4.0.
  positive: malignant
  shape: [569, 30]
  fingerprint: "3658734065e799b6"
vehicle:
  about: "Vehicle silhouettes: 846 rows, 18 features, 4 classes."
  credit: >-
    Statlog (Vehicle Silhouettes), Mowforth and Shepherd; from the Turing Institute, Glasgow,
    Scotland. UCI Machine Learning Repository, CC BY 4.0.
  shape: [846, 18]
  fingerprint: "c42ff8a34858b9f3"
glass:
  about: "Glass fragments: 214 rows, 9 features, 6 classes."
  credit: >-
    Glass Identification, German, Home Office Forensic Science Service. UCI Machine Learning
    Repository, CC BY 4.0.
  shape: [214, 9]
  fingerprint: "3b04b46723a16fdb"
wine:
  about: "Wine cultivars: 178 rows, 13 features, 3 classes."
  credit: >-
    Wine, Forina and others, donated by Aeberhard. UCI Machine Learning Repository, CC BY 4.0.
  shape: [178, 13]
  fingerprint: "139a9d96b4a3e2d8"
spambase:
  about: "Spam e-mail: 4,601 rows, 57 features."
  credit: >-
    Spambase, Hopkins, Reeber, Forman and Suermondt, Hewlett-Packard Labs. UCI Machine Learning
    Repository, CC BY 4.0.
  positive: spam
  shape: [4601, 57]
  fingerprint: "1774f9261d8c8078"
