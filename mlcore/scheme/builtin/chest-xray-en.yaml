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
      - (widened|wide|broadened|enlarged|prominent) (|superior|upper) (mediastinum|mediastinal (silhouette|contour|shadow|outline)|cardiomediastinal (silhouette|contour))
      - (widening|broadening|enlargement|prominence) of (|the) (|superior|upper) (mediastinum|mediastinal|cardiomediastinal)
      - (mediastinal|cardiomediastinal) (widening|enlargement)
      - (mediastinum|(mediastinal|cardiomediastinal) (silhouette|contour|shadow|outline)) ... (widened|enlarged|wide|broad|broadened)
      - (mediastinal (width|diameter) (|is|has) increased|(increased mediastinal width|broad mediastinum))
    except: [(mediastinum|mediastinal|cardiomediastinal) ... (normal|unremarkable|heart) ... (widened|enlarged|wide|broad)]
    denied_by:
      - >-
        (mediastinum|mediastinal|cardiomediastinal|cardio mediastinal) (|and (hilar|hila|heart|cardiac|pulmonary vasculature))
        (|silhouette|contour|width|size|shadow|outline|structures) (|and (hila|hilar contour|heart size|pulmonary (vasculature|vascularity)))
        (|:|is|are|appear|remain|look|has) (|stable and|grossly|otherwise|again) (|within (|the)|of|a|within the limits of) (normal|unremarkable|wnl)
      - (normal|unremarkable) (|size|width|appearing|appearance of the) (|(heart|cardiac) (|size) and) (mediastinum|mediastinal|cardiomediastinal)
  - key: cardiomegaly
    title: Cardiomegaly
    definition: An enlarged heart or cardiac silhouette, of any degree. A heart at the upper limit of normal is not enlarged.
    parent: enlarged_cardiomediastinum
    propagate: [up]
    terms:
      - cardiomegaly
      - (enlarged|large|big|dilated|globular|widened) (heart|(cardiac|cardiopericardial) (silhouette|size|contour|shadow|outline|diameter|chamber))
      - (heart|cardiac) (|silhouette|size|shadow|chamber) enlargement
      - (heart|(cardiac|cardiopericardial) (silhouette|size|contour|shadow|outline|diameter|chamber)) ... enlarged
      - >-
        (heart|cardiac (size|silhouette|shadow|contour|diameter|outline)|cardiothoracic (ratio|index)|ctr) (|size|shadow)
        (|:|is|appear|remain|look|seem|has)
        (|*ly|somewhat|very|too|quite|again|still|a little)
        (large|big|increased|raised|elevated|dilated|(larger|bigger|greater) than (normal|expected)|(above|beyond|exceeds) (|the) (normal|upper limit))
      - (cardiac|biventricular|multichamber) (dilatation|dilation|enlargement)
      - (enlargement|dilatation|dilation) of (|the) (heart|cardiac|cardiopericardial)
      - (increased|increase in|raised|elevated) (|the) (|transverse|overall) ((heart|cardiac) (size|diameter|silhouette|shadow)|size of the heart|cardiothoracic (ratio|index)|ctr)
    except: [(heart|cardiac) ... normal ... enlarged, normal (heart|cardiac) (rate|rhythm|sounds|function|enzymes)]
    denied_by:
      - (heart|cardiac|cardiothoracic ratio) (|size|silhouette|shadow) (|:|is|does) (not|no longer) (|appear) (increased|large|raised|dilated)
      - >-
        (heart|cardiac|cardiomediastinal|cardio mediastinal|cardiothoracic ratio|ctr) (|size|silhouette|contour|shadow|outline|dimensions)
        (|, (|the) (hila|hilar|lungs|mediastinum|mediastinal|aorta) (|contour|,)) (|(,|and) (|the) (hila|aorta|mediastinal|mediastinum|cardiomediastinal|hilar|pulmonary|lungs|contour|shape|configuration|vascularity))
        (|silhouette|contour|vascularity|vasculature) (|:|is|are|appear|remain|look|has|measures) (|stable and|grossly|otherwise|again|still)
        (|within (|the)|of|a|top|high|(|at|in|within|near) (|the) upper (|limit|range) (|of)) (normal|unremarkable|wnl)
      - (normal|unremarkable) (|size|sized|appearing|(size|appearance) of the) (heart|cardiac|cardiomediastinal|cardiothoracic ratio|ctr)

  - key: lung_opacity
    title: Lung opacity
    definition: Any area of increased density in the lung, whatever its cause.
    parent: abnormal
    propagate: [up]
    terms:
      - (opacity|opacification)
      - (airspace|air space|alveolar) (disease|process)
      - (increased|prominent|coarse|coarsened|accentuated) (interstitial|lung|bronchovascular|reticular) markings
      - (interstitial|lung) markings (is|are|appear) (|*ly) (increased|prominent|coarse)
      - interstitial (prominence|lung disease|pattern)
      - (patchy|streaky|hazy|fluffy|strandy|linear|parenchymal|airspace|air space|reticular|bandlike|band like|confluent|ill defined) (density|shadow)
      - (increased|abnormal|vague|focal|basal|basilar|bibasilar|perihilar|apical|lobe|lung|pulmonary|interstitial) (density|radiodensity)
      - (interstitial|reticular|alveolar|airspace|air space) (change|abnormality|thickening|filling)
      - (ground glass|groundglass|ggo|haze|haziness|veiling|shadowing*|reticulation|reticulonodular|white out|whiteout|tree in bud|opacified)
    denied_by:
      - (lung|lung field) (|and pleural spaces) (|:|is|are|appear|remain) (|well (expanded|aerated|inflated) and|grossly|otherwise|both) (clear|normal|unremarkable) (|bilaterally)
      - (clear|normal) (lungs|lung field|lung parenchyma)
    except:
      - normal lung volume
      - (right|left) lung (|:|is|appear|remain) (|grossly|otherwise) (clear|normal|unremarkable)
    sites:
      - (chest|thorax|lung|pulmonary|intrapulmonary|hilar|hilum|perihilar|mediastinum|mediastinal|pleural)
      - ((upper|middle|lower) (lobe|zone)|lingula|lingular|basal|basilar|bibasilar|rul|rml|rll|lul|lll)
    other_sites:
      - (liver|hepatic|spleen|splenic|kidney|renal|adrenal|suprarenal|pancreas|pancreatic|gallbladder|stomach|gastric|bowel|colon|colonic)
      - (abdomen|abdominal|retroperitoneal|retroperitoneum|mesentery|mesenteric|peritoneal|pelvis|pelvic|ovary|ovarian|brain|cerebral)
      - (thyroid|parathyroid|neck|breast|axilla|axillary|skin|cutaneous|subcutaneous|muscle|marrow|myocardium|myocardial|leg|ankle|arm|bone)
  # "No opacity" denies a consolidation and an infiltrate, which are kinds of opacity. It denies no diagnosis.
  - key: atelectasis
    title: Atelectasis
    definition: Collapse or incomplete expansion of a lung, a lobe or a smaller part.
    parent: lung_opacity
    propagate: [up]
    terms:
      - atelecta*
      - microatelecta*
      - (lobar|lobe|lung|segmental|lingular) collapse
      - collapse (of|in|involving) (|the) ... (lobe|lung|lingula|rul|rml|rll|lul|lll)
      - collapsed (|right|left) (|upper|middle|lower) (lobe|lung|lingula)
      - (lobe|lung|lingula|rul|rml|rll|lul|lll) (|:|is|are|has|have|remain|appear) (|now|again|still) (|*ly) (collapsed|airless)
      - (basal|basilar|bibasal|bibasilar|subsegmental|rul|rml|rll|lul|lll) collapse
  - key: consolidation
    title: Consolidation
    definition: Airspaces filled with fluid or cells, described as consolidation.
    parent: lung_opacity
    terms: [consolidat*, air bronchogram]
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
    terms: ["*pneumonia", pneumonic, pneumonitis, pna, lrti, (lung|pulmonary|chest|lobe|lower respiratory tract) infection]
  - key: edema
    title: Pulmonary edema
    definition: Interstitial or alveolar edema. Vascular congestion alone is not edema.
    parent: lung_opacity
    propagate: [up]
    terms: [edema, kerley (|a|b) lines, septal lines, (interstitial|alveolar) (fluid|flooding)]
    except: [(soft tissue|subcutaneous|chest wall|extremity|leg|peripheral) edema]
  - key: fibrosis
    title: Fibrosis
    definition: Pulmonary fibrosis or fibrotic change. A small scar is not fibrosis unless the report says so.
    parent: lung_opacity
    propagate: [up]
    terms: [fibrosis, fibrotic, honeycomb*, uip, ipf]
    except: [cystic fibrosis]
  - key: lung_lesion
    title: Lung lesion
    definition: A nodule, a nodular opacity, a mass or a cavity in the lung.
    parent: lung_opacity
    propagate: [up]
    terms:
      - (lung|pulmonary|lobe|cavitary|cavitating|spiculated|parenchymal|coin) lesion
      - nodular (density|opacity|lesion)
      - (lung|pulmonary) (cancer|carcinoma|neoplasm|malignancy|metastasis|tumor|cavity|abscess)
      - (cavitation|cannonball|(thick|thin) walled cavity)
  - key: nodule
    title: Nodule
    definition: A rounded opacity of up to 3 cm, calcified or not. It counts only where the report calls it a nodule.
    parent: lung_lesion
    propagate: [up]
    terms: [nodule, micronodule, spn]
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
    sites: [(lung|pulmonary|lobe|apex|apical)]
    other_sites: [(soft tissue|subcutaneous|chest wall|neck|axilla|supraclavicular|muscle|mediastinum)]
    except: [(subcutaneous|soft tissue|mediastinal|surgical|chest wall) emphysema]
  - key: vascular_congestion
    title: Vascular congestion
    definition: Engorged or redistributed pulmonary vessels.
    parent: abnormal
    propagate: [up]
    terms:
      - (vascular|vasculature|venous|pulmonary|lung|hilar|perihilar|central) (congestion|engorgement|redistribution|plethora)
      - (cephalization|upper (lobe|zone) (|blood|venous) diversion|pulmonary venous hypertension)
      - (congested|engorged) (|pulmonary) (vessels|vasculature|lungs)
      - (congestive change|(congestion|engorgement|redistribution) of (|the) (pulmonary|lungs))
      - (vessels|vasculature|vascularity) (|is|are|appear) (|mildly|moderately) (congested|engorged)
    denied_by:
      - (vascularity|vasculature|pulmonary vessels) (|:|is|are|appear|remain) (|within) (normal|unremarkable|wnl)
      - normal pulmonary (vascularity|vasculature|vessels)

  - key: pleural_abnormality
    title: Pleural abnormality
    definition: Fluid, air or any other abnormality of the pleura.
    parent: abnormal
    propagate: [up]
    terms: [pleural (abnormality|disease)]
    denied_by: ["(pleura|pleural (space|surface)) (|:|is|are|appear|remain) (clear|normal|unremarkable)", (clear|normal) pleural (space|surface)]
  - key: effusion
    title: Pleural effusion
    definition: Fluid in the pleural space, of any size.
    parent: pleural_abnormality
    terms:
      - effusion
      - pleural (|space) (fluid|collection)
      - pleural (and|or) pericardial effusion
      - hydrothorax
      - hemothorax
      - hydropneumothorax
      - hemopneumothorax
      - (empyema|chylothorax|pyothorax|(subpulmonic|subpulmonary|layering|fissural) fluid)
      - fluid ... (in|within|along|into|at|blunting) ... (pleural (space|cavity)|fissure|costophrenic)
    denied_by:
      - (costophrenic|cp) (angle|sulcus|sulci|recess) (|:|is|are|appear|remain) (sharp|clear)
      - (sharp|clear) (costophrenic|cp) (angle|sulcus|sulci|recess)
    except: [(pericardial|joint) effusion]
    sites: [(pleura|pleural)]
    other_sites: [(pericardium|pericardial|joint|shoulder|glenohumeral|knee|elbow|hip|bursa|bursal|subdural|mastoid|gallbladder)]
  - key: pneumothorax
    title: Pneumothorax
    definition: Air in the pleural space, of any size.
    parent: pleural_abnormality
    terms: ["*pneumothorax", ptx, pleural (air|gas) (|collection), (air|gas) ... (in|within) ... pleural (space|cavity)]
  - key: pleural_other
    title: Other pleural abnormality
    definition: Pleural disease other than fluid or air, such as plaques, calcification, scarring or thickening.
    parent: pleural_abnormality
    terms: [pleural (plaque|calcification|scar|adhesion), calcified pleura, fibrothorax, pleuroparenchymal scar]
  - key: pleural_thickening
    title: Pleural thickening
    definition: Thickened pleura, at an apex, along the chest wall or in a fissure.
    parent: pleural_other
    propagate: [up]
    terms:
      - (pleural|fissural|fissure|pleuroparenchymal|apical|biapical) (|parenchymal) thickening
      - pleural ... thickening
      - thickening (of|along|in) ... (pleura|fissure)
      - thickened (|right|left) (|apical|basal|costal|lateral|minor|major) (pleura|fissure)
      - (pleura|fissure) ... thickened
      - (apical|pleural|biapical) cap

  - key: fracture
    title: Fracture
    definition: A broken bone, recent or healed.
    parent: abnormal
    propagate: [up]
    terms: [fracture, fx, broken ... (rib|bone|clavicle), cortical break, (rib|clavicle) (is|are) broken]
    denied_by: ["(bones|ribs|(bony|osseous|skeletal) (structures|thorax)) (|:|is|are|appear|remain) (|grossly) intact"]
    sites: [(rib|bone|clavicle|clavicular|sternum|scapula|humerus|humeral|vertebra|vertebral|spine)]
    other_sites: [(wire|lead|catheter|electrode|stent|screw|rod|hardware|tubing|cerclage|suture)]
    except: [(wire|lead|catheter) (|is|are) fracture]

  - key: support_devices
    title: Support devices
    definition: A tube, line, pacemaker or other device that is in place. One that has been removed is absent.
    terms:
      - (tube|catheter|picc|cvc|pacemaker|pacer|defibrillator|aicd|icd|stent|drain|tracheostomy|portacath|mediport|ett|lvad)
      - (ngt|ogt|njt|icc|cvl|ppm|ivc filter|iabp|crt|dobhoff|dobbhoff|broviac|pleurx|(ng|og|et) tip|hickman|permacath|vascath|pigtail|swan ganz|trach|intubated|neurostimulator|(ij|jugular|subclavian|venous|vascular) sheath|introducer|cannula|impella|powerport|tavr)
      - (pacing|pacer|epicardial|atrial|ventricular|rv|ra) (wire|lead|device|system|electrode)
      - (loop recorder|balloon pump|assist device|ecmo cannula|valve (prosthesis|replacement))
      - (central|venous|picc|jugular|ij|subclavian|arterial|dialysis|femoral|umbilical|tunneled|tunnelled|cvp) line
      - (chest|chest wall|infusion|venous|access|implanted|chemotherapy|subclavian|jugular) port
      - port a cath
      - (prosthetic|mechanical) (|aortic|mitral|heart) valve
      - (support|monitoring) (device|apparatus)
    denied_by: [extubated, extubation, decannulated]
