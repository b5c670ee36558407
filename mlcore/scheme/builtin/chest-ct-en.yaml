name: chest-ct-en
description: >-
  Lung nodules, Lung-RADS, follow-up and common findings in English chest CT reports. The labels and the terms are
  Goldread's own and await a radiologist's review.
language: en
details:
  - key: density
    definition: As the report gives it. "Subsolid" alone does not say which.
    options:
      solid: [solid, soft tissue (density|attenuation)]
      part_solid: [(part|partly|partially|semi) solid, (semisolid|partsolid), mixed (density|attenuation|solid and ground glass|ground glass and solid)]
      ground_glass: [(|pure) (ground glass|groundglass), (non solid|nonsolid|ggn|ggo)]
      calcified: [calcified]
  - key: test
    definition: What is recommended. Two tests are two findings.
    except: [(ct|ultrasound) guided]
    options:
      ct: [(ct|ldct|hrct|cta|computed tomography)]
      pet_ct: [pet (|/) (|ct)]
      mri: [(mri|mr|magnetic resonance)]
      ultrasound: [(ultrasound|sonography|sonogram|ultrasonography)]
      radiograph: [(radiograph|radiography|x ray|cxr)]
      biopsy: [(biopsy|tissue (sampling|diagnosis)|fna|bronchoscopy)]
labels:
  - key: nodule
    title: Lung nodule
    definition: >-
      A rounded opacity in the lung that the report calls a nodule. Give a row to each that it describes, and one row
      to a group that it describes together, with the largest size.
    details: [side, zone, size, prior_size, change, density]
    terms: [(nodule|micronodule|ggn|spn), nodular (opacity|density|focus|lesion)]
    sites: &lung
      - (lung|pulmonary|intrapulmonary|subpleural|perifissural|fissure|hilar|perihilar)
      - ((upper|middle|lower) lobe|lingula|lingular|rul|rml|rll|lul|lll)
    other_sites: &elsewhere
      - (thyroid|isthmus|neck|breast|axilla|axillary|skin|subcutaneous|chest wall|mediastinum|mediastinal|thymus|thymic)
      - (adrenal|liver|hepatic|spleen|splenic|kidney|renal|pancreas|pancreatic|abdomen|abdominal|peritoneal|omental)
  - key: mass
    title: Lung mass
    definition: A lesion in the lung that the report calls a mass or a tumour.
    details: [side, zone, size, prior_size, change]
    terms: [(mass|tumor)]
    except: [mass (effect|like), body mass]
    sites: *lung
    other_sites: *elsewhere
  - key: lung_rads
    title: Lung-RADS
    definition: The highest category that the report gives now, without the S modifier. Do not work one out yourself.
    kind: choice
    ordered: true
    terms: [Lung-RADS, L-RADS]
    options: ["0", "1", "2", "3", "4", "4A", "4B", "4X"]
  - key: follow_up
    title: Follow-up
    definition: >-
      A further test that the report recommends. Uncertain if it is optional or has a condition; absent if the report
      says that none is needed.
    planned: true
    details: [test, interval]
    terms:
      - (follow up|followup|f/u|surveillance|reimaging|screening)
      - (ct|ldct|hrct|cta|computed tomography|pet (|/) (|ct)|mri|ultrasound|sonography|radiograph|x ray|imaging|scan)
      - (biopsy|tissue (sampling|diagnosis)|fna|bronchoscopy)
    except: [clinical (follow up|followup), (ct|ultrasound|imaging) guided]

  - key: consolidation
    definition: Airspace filling that hides the vessels, or what the report calls pneumonia.
    details: [side, zone, change]
    terms: [(consolidation|consolidative|pneumonia|bronchopneumonia), (airspace|air space) (disease|opacity|opacification)]
    except: [interstitial pneumonia]
  - key: ground_glass
    title: Ground-glass opacity
    definition: Hazy lung in which the vessels stay visible. A ground-glass nodule is a nodule.
    terms:
      - (ground glass|groundglass) (opacity|opacification|change|infiltrate|attenuation|density)
      - (area of|patchy|diffuse|scattered|multifocal) (ground glass|groundglass)
      - ggo
    except:
      - (|patchy|diffuse|scattered|multifocal) (ground glass|groundglass) (|attenuation|density|opacity) (nodule|micronodule)
      - nodule ... (ground glass|groundglass) (attenuation|density)
  - key: atelectasis
    definition: Collapse of a lung or of any part of it.
    terms: [atelecta*, (lobar|lobe|lung|segmental) collapse, collapse of ... (lobe|lung|lingula)]
  - key: emphysema
    definition: Emphysema of the lungs, of any type.
    details: [degree]
    terms: [(emphysema|emphysematous)]
    except: [(subcutaneous|surgical|mediastinal|soft tissue|chest wall) emphysema]
  - key: fibrosis
    definition: Fibrosis or fibrotic interstitial lung disease. A focal scar does not count.
    terms: [(fibrosis|fibrotic|honeycombing|uip|nsip|ild), interstitial (lung disease|pneumonia)]
    except: [cystic fibrosis]
  - key: bronchiectasis
    definition: Dilated bronchi, from traction or any other cause.
    terms: [(bronchiecta*|bronchiolecta*), (dilated bronchus|bronchial (dilatation|dilation))]
  - key: effusion
    title: Pleural effusion
    definition: Fluid in the pleural space, in any amount.
    details: [side, degree, change]
    terms: [(effusion|hydrothorax|hemothorax|empyema|hydropneumothorax), pleural fluid, pleural (or|and|/) pericardial (effusion|fluid)]
    except: [(pericardial|joint) effusion]
  - key: pneumothorax
    definition: Gas in the pleural space.
    details: [side, degree]
    terms: [(pneumothorax|hydropneumothorax)]
  - key: lymphadenopathy
    title: Enlarged lymph nodes
    definition: Thoracic nodes that the report calls enlarged or abnormal. The size is the one that it gives.
    details: [side, size, prior_size, change]
    terms:
      - (lymphadenopathy|adenopathy)
      - (enlarged|enlarging|pathologic|pathological|bulky|necrotic|suspicious) ... node
      - node (|is|are|has|have|remain) (|not|*ly) enlarged
      - (node|nodal) enlargement
  - key: embolism
    title: Pulmonary embolism
    definition: Clot in a pulmonary artery, acute or chronic.
    terms: [(embolism|embolus|thromboembolism|thromboembolus|pe), (arterial|artery) filling defect]
  - key: coronary_calcification
    definition: Calcium in the coronary arteries, in any amount.
    details: [degree]
    terms:
      - coronary (|artery|arterial) (|atherosclerotic) (calcification|calcium|atherosclerosis)
      - (calcification|calcified|calcium) ... (coronary|lad)
      - coronary (and|or) aortic calcification
  - key: cardiomegaly
    definition: An enlarged heart.
    terms: [cardiomegaly, enlarged heart, heart (|size) (|is) (|not|*ly) enlarged, cardiac enlargement]
    denied_by: [heart (|size) (|:|is) (|of|within) normal, normal (heart|cardiac) size]
  - key: pericardial_effusion
    definition: More pericardial fluid than is physiological.
    terms: [pericardial (effusion|fluid), pericardial (or|and|/) pleural (effusion|fluid), pleural (or|and|/) pericardial (effusion|fluid)]
    except: [physiologic* pericardial fluid]
  - key: aortic_aneurysm
    definition: A thoracic aorta that the report calls aneurysmal, dilated or ectatic.
    details: [size, prior_size, change]
    terms:
      - (aneurysm|aneurysmal)
      - (dilated|ectatic|dilatation|dilation|ectasia) (|of) (|the) (|ascending|descending) (|thoracic) (aorta|aortic root)
      - (aorta|aortic root) (|is) (|not|*ly) (dilated|ectatic)
    other_sites: [(abdominal|splenic|renal|ventricle|ventricular)]
