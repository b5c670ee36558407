name: sizes-fr
language: fr
labels:
  - key: nodule
    terms: [nodule, micronodule]
    details: [side, size, prior_size, change]
  - key: mass
    terms: [masse, tumeur]
    details: [side, size, prior_size, change]
  - key: lesion
    terms: [lésion, métastase]
    details: [side, size, prior_size, change]
  - key: cyst
    terms: [kyste]
    details: [side, size, prior_size, change]
  - key: node
    terms: [ganglion, adénopathie, adénomégalie]
    details: [side, size, prior_size, change]
  - key: calculus
    terms: [calcul, lithiase]
    details: [side, size, prior_size, change]
  - key: aneurysm
    terms: [anévrisme, anévrysme]
    details: [side, size, prior_size, change]
  - key: collection
    terms: [collection, hématome, abcès]
    details: [side, size, prior_size, change]
  - key: effusion
    terms: [épanchement]
    details: [side, size, prior_size, change]
  - key: fibroid
    terms: [myome, fibrome]
    details: [side, size, prior_size, change]
  - key: polyp
    terms: [polype]
    details: [side, size, prior_size, change]
