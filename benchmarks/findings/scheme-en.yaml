name: sizes-en
language: en
labels:
  - key: nodule
    terms: [nodule, micronodule]
    details: [side, size, prior_size, change]
  - key: mass
    terms: [mass, tumor, carcinoma]
    details: [side, size, prior_size, change]
  - key: lesion
    terms: [lesion, metastasis, focus]
    details: [side, size, prior_size, change]
  - key: cyst
    terms: [cyst]
    details: [side, size, prior_size, change]
  - key: node
    terms: [(lymph|) node]
    details: [side, size, prior_size, change]
  - key: calculus
    terms: [calculus, stone]
    details: [side, size, prior_size, change]
  - key: aneurysm
    terms: [aneurysm]
    details: [side, size, prior_size, change]
  - key: collection
    terms: [collection, hematoma, abscess]
    details: [side, size, prior_size, change]
  - key: effusion
    terms: [effusion]
    details: [side, size, prior_size, change]
  - key: fibroid
    terms: [fibroid]
    details: [side, size, prior_size, change]
  - key: polyp
    terms: [polyp]
    details: [side, size, prior_size, change]
