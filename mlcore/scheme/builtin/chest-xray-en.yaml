name: chest-xray-en
description: >-
  Findings in English chest X-ray reports. It covers the 14 CheXpert observations; "No Finding" is `abnormal`
  not being present. The tree and the terms are Goldread's own and await a radiologist's review.
language: en
labels:
  - key: abnormal
    title: Any abnormality
    definition: Any finding below. Support devices alone do not count. A report without it is CheXpert's "No Finding".
    kind: flag

  - key: enlarged_cardiomediastinum
    title: Enlarged cardiomediastinum
    definition: A wide or enlarged mediastinum or cardiomediastinal silhouette, an enlarged heart included.
    parent: abnormal
    # A mediastinum that is not wide says nothing about the heart.
    propagate: [up]
    terms:
      - (widened|wide|enlarged|prominent) (|superior|upper) (mediastinum|mediastinal (silhouette|contour)|cardiomediastinal (silhouette|contour))
      - (widening|enlargement|prominence) of (|the) (|superior|upper) (mediastinum|mediastinal|cardiomediastinal)
      - (mediastinal|cardiomediastinal) (widening|enlargement)
      - (mediastinum|(mediastinal|cardiomediastinal) (silhouette|contour)) ... (widened|enlarged)
    except: [(mediastinum|mediastinal|cardiomediastinal) ... (normal|unremarkable|heart) ... (widened|enlarged)]
  - key: cardiomegaly
    title: Cardiomegaly
    definition: An enlarged heart or cardiac silhouette, of any degree. A heart at the upper limit of normal is not enlarged.
    parent: enlarged_cardiomediastinum
    propagate: [up]
    terms:
      - cardiomegaly
      - (enlarged|large) (heart|cardiac (silhouette|size|contour|shadow))
      - (heart|cardiac) (|silhouette|size) enlargement
      - (heart|cardiac (silhouette|size|contour|shadow)) ... enlarged
      - heart (|size) (|is) (|mildly|slightly|moderately) (large|increased)
      - enlargement of (|the) (heart|cardiac)
      - (increased|increase in) (heart size|cardiac size|cardiothoracic ratio)
    except: [(heart|cardiac) ... normal ... enlarged]

  - key: lung_opacity
    title: Lung opacity
    definition: Any area of increased density in the lung, whatever its cause.
    parent: abnormal
    propagate: [up]
    terms:
      - (opacity|opacification)
      - (airspace|air space|alveolar) (disease|process)
      - (increased|prominent|coarse|coarsened) (interstitial|lung|bronchovascular) markings
      - interstitial (prominence|lung disease|pattern)
      - (patchy|streaky|hazy|linear|parenchymal) density
  # "No opacity" denies a consolidation and an infiltrate, which are kinds of opacity. It denies no diagnosis.
  - key: atelectasis
    title: Atelectasis
    definition: Collapse or incomplete expansion of a lung, a lobe or a smaller part. "Atelectasis or scarring" counts.
    parent: lung_opacity
    propagate: [up]
    terms:
      - atelecta*
      - microatelecta*
      - atelecta* (or|and/or|versus|vs) ... scar
      - scar (or|and/or|versus|vs) ... atelecta*
      - (lobar|lobe|lung|segmental|lingular) collapse
      - collapse of (|the) ... (lobe|lung)
      - collapsed (lobe|lung)
  - key: consolidation
    title: Consolidation
    definition: Airspaces filled with fluid or cells, described as consolidation.
    parent: lung_opacity
    terms: [consolidat*]
  - key: infiltration
    title: Infiltrate
    definition: An opacity that the report calls an infiltrate.
    parent: lung_opacity
    terms: [infiltrat*]
  - key: pneumonia
    title: Pneumonia
    definition: Infection of the lung, named as the diagnosis.
    parent: lung_opacity
    propagate: [up]
    terms: ["*pneumonia", pneumonic, pneumonitis, (lung|pulmonary) infection]
  - key: edema
    title: Pulmonary edema
    definition: Interstitial or alveolar edema. Vascular congestion alone is not edema.
    parent: lung_opacity
    propagate: [up]
    terms: [edema, kerley (|b) lines]
    except: [(soft tissue|subcutaneous|chest wall|extremity|leg|peripheral) edema]
  - key: fibrosis
    title: Fibrosis
    definition: Pulmonary fibrosis or fibrotic change. A small scar is not fibrosis unless the report says so.
    parent: lung_opacity
    propagate: [up]
    terms: [fibrosis, fibrotic, honeycombing]
    except: [cystic fibrosis]
  - key: lung_lesion
    title: Lung lesion
    definition: A nodule, a nodular opacity, a mass or a cavity in the lung.
    parent: lung_opacity
    propagate: [up]
    terms:
      - (lung|pulmonary|cavitary|spiculated|parenchymal) lesion
      - nodular (density|opacity|lesion)
      - (lung|pulmonary) (cancer|carcinoma|neoplasm|metastasis|tumor)
      - cavitation
  - key: nodule
    title: Nodule
    definition: A rounded opacity of up to 3 cm, calcified or not. It counts only where the report calls it a nodule.
    parent: lung_lesion
    propagate: [up]
    terms: [nodule, micronodule]
    except: [thyroid nodule]
  - key: mass
    title: Mass
    definition: An opacity over 3 cm, or anything in the chest that the report calls a mass.
    parent: lung_lesion
    propagate: [up]
    terms: [mass, masslike]
    except: [mass effect, (breast|neck|abdominal|thyroid|body|bone) mass]

  - key: emphysema
    title: Emphysema
    definition: Pulmonary emphysema, bullous or not. Hyperinflation alone and air in the soft tissues do not count.
    parent: abnormal
    propagate: [up]
    terms: [emphysema*]
    except: [(subcutaneous|soft tissue|mediastinal|surgical|chest wall) emphysema]
  - key: vascular_congestion
    title: Vascular congestion
    definition: Engorged or redistributed pulmonary vessels.
    parent: abnormal
    propagate: [up]
    terms: [(vascular|venous|pulmonary) (congestion|engorgement|redistribution), cephalization]

  - key: pleural_abnormality
    title: Pleural abnormality
    definition: Fluid, air or any other abnormality of the pleura.
    parent: abnormal
    propagate: [up]
    terms: [pleural (abnormality|disease)]
  - key: effusion
    title: Pleural effusion
    definition: Fluid in the pleural space, of any size.
    parent: pleural_abnormality
    terms:
      - effusion
      - pleural (|space) (fluid|collection)
      - hydrothorax
      - hemothorax
      - hydropneumothorax
      - hemopneumothorax
      - empyema
    except: [(pericardial|joint) effusion]
  - key: pneumothorax
    title: Pneumothorax
    definition: Air in the pleural space, of any size.
    parent: pleural_abnormality
    terms: ["*pneumothorax", ptx, pleural air (|collection)]
  - key: pleural_other
    title: Other pleural abnormality
    definition: Pleural disease other than fluid or air, such as plaques, calcification, scarring or thickening.
    parent: pleural_abnormality
    terms: [pleural (plaque|calcification|scar), fibrothorax, pleuroparenchymal scar]
  - key: pleural_thickening
    title: Pleural thickening
    definition: Thickened pleura, at an apex, along the chest wall or in a fissure.
    parent: pleural_other
    propagate: [up]
    terms:
      - (pleural|fissural|pleuroparenchymal) (|parenchymal) thickening
      - pleural ... thickening
      - thickening (of|along|in) ... (pleura|fissure)
      - thickened (pleura|fissure)
      - (apical|pleural|biapical) cap

  - key: fracture
    title: Fracture
    definition: A broken bone, recent or healed.
    parent: abnormal
    propagate: [up]
    terms: [fracture, fx]
    except: [fractured ... (wire|lead|catheter), (wire|lead|catheter) (|is|are) fracture]

  - key: support_devices
    title: Support devices
    definition: A tube, line, pacemaker or other device that is in place. One that has been removed is absent.
    terms:
      - (tube|catheter|picc|cvc|pacemaker|pacer|defibrillator|aicd|icd|stent|drain|tracheostomy|portacath|mediport|ett|lvad)
      - (central|venous|picc|jugular|ij|subclavian|arterial|dialysis) line
      - (chest|infusion|venous) port
      - port a cath
      - (prosthetic|mechanical) (|aortic|mitral|heart) valve
      - (support|monitoring) (device|apparatus)
