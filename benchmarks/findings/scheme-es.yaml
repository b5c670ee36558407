name: sizes-es
language: es
labels:
  - key: nodule
    terms: [nódulo, micronódulo]
    details: [side, size, prior_size, change]
  - key: mass
    terms: [masa, tumor, tumoración]
    details: [side, size, prior_size, change]
  - key: lesion
    terms: [lesión, metástasis]
    details: [side, size, prior_size, change]
  - key: cyst
    terms: [quiste]
    details: [side, size, prior_size, change]
  - key: node
    terms: [ganglio, adenopatía]
    details: [side, size, prior_size, change]
  - key: calculus
    terms: [cálculo, litiasis]
    details: [side, size, prior_size, change]
  - key: aneurysm
    terms: [aneurisma]
    details: [side, size, prior_size, change]
  - key: collection
    terms: [colección, hematoma, absceso]
    details: [side, size, prior_size, change]
  - key: effusion
    terms: [derrame]
    details: [side, size, prior_size, change]
  - key: fibroid
    terms: [mioma]
    details: [side, size, prior_size, change]
  - key: polyp
    terms: [pólipo]
    details: [side, size, prior_size, change]
