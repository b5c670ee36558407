name: radiology-graph-en
description: >-
  Anatomy and observations in English reports, with the three kinds of link that RadGraph uses (Jain et al. 2021).
  The definitions and terms are Goldread's own, not RadGraph's guidelines, and await a radiologist's review.
language: en
spans:
  - key: anatomy
    definition: A part of the body, or a word that narrows one down, such as "left" or "lower". Mark each apart.
    terms:
      - (left|right|bilateral|upper|middle|lower|anterior|posterior|medial|lateral|proximal|distal)
      - (lung|pulmonary|lobe|lingula|base|basilar|basal|bibasilar|apex|apical|fissure|airspace|interstitial)
      - (pleura|pleural|hemithorax|chest wall|costophrenic angle|diaphragm|hemidiaphragm)
      - (hilum|hila|hilar|perihilar|retrocardiac|mediastinum|mediastinal|cardiomediastinal|trachea|carina|bronchus)
      - (heart|cardiac|pericardium|pericardial|atrium|ventricle|aorta|aortic|vasculature|vascular|artery|vein)
      - (superior vena cava|SVC|lymph node|thyroid|esophagus|oesophagus|stomach|breast|axilla)
      - (rib|clavicle|sternum|scapula|humerus|shoulder|spine|vertebra|vertebral body|bone|bony|osseous|soft tissue)
      - (liver|hepatic|gallbladder|bile duct|spleen|splenic|pancreas|kidney|renal|adrenal|ureter|bladder)
      - (bowel|colon|appendix|abdomen|pelvis|uterus|ovary|prostate|brain|skull)
  - key: observation
    definition: >-
      Something seen or concluded, or a word that describes it, such as "small". Mark it even where the report
      denies or doubts it, and set its state.
    terms:
      - (opacity|opacification|consolidation|infiltrate|density|lucency|atelectasis|collapse|scarring|fibrosis)
      - (effusion|pneumothorax|edema|oedema|congestion|thickening|blunting|elevation|hyperinflation|emphysema)
      - (pneumonia|infection|aspiration|inflammation|abscess|malignancy|tumor|tumour|metastasis|heart failure)
      - (nodule|mass|lesion|cyst|granuloma|calcification|stone|lymphadenopathy|adenopathy|cardiomegaly)
      - (fracture|deformity|degenerative change|scoliosis|hernia|aneurysm|stenosis|embolism|thrombus)
      - (hemorrhage|haemorrhage|infarct|obstruction|dilatation|dilation|enlargement|ascites|free air|abnormality)
      - (catheter|tube|pacemaker|stent|clip|sternotomy wire)
      - (normal|clear|unremarkable|intact|enlarged|tortuous|widened|dilated)
      - (tiny|trace|minimal|small|mild|moderate|large|severe|marked|extensive)
      - (focal|diffuse|patchy|streaky|linear|calcified|displaced|acute|chronic|old|new|stable|unchanged)
relations:
  - key: located_at
    definition: From an observation to the part of the body where it is.
    from: [observation]
    to: [anatomy]
  - key: modifies
    definition: From a word that describes or narrows down, to what it describes.
    from: [anatomy, observation]
    to: [anatomy, observation]
    terms:
      - (left|right|bilateral|upper|middle|lower|anterior|posterior|medial|lateral|proximal|distal)
      - (tiny|trace|minimal|small|mild|moderate|large|severe|marked|extensive)
      - (focal|diffuse|patchy|streaky|linear|calcified|displaced|acute|chronic|old|new|stable|unchanged)
  - key: suggests
    definition: From what is seen to what the report concludes from it.
    from: [observation]
    to: [observation]
    terms:
      - (suggest|represent|reflect|indicate|favor|favour)
      - (consistent|compatible|in keeping) with
      - (suggestive|indicative) of
      - (concerning|worrisome|suspicious) for
      - (due|secondary) to
