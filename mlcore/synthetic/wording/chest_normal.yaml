# For each part: `normal` where it has no finding, `otherwise` beside one, and `asides` that name a finding
# without the patient having it.
parts:
  lungs:
    chance: 1
    normal:
      - (There is no|No) (focal|lobar|airspace|) consolidation( in either lung|). => -consolidation
      - (The lungs|Both lungs) are (well|fully|normally) (expanded|aerated|inflated), (without|with no) (consolidation or edema|edema or consolidation). => -consolidation -edema
      - No (focal|acute|) infiltrate (is seen|is identified|is present|). => -infiltration
      - (No evidence of|No sign of|Nothing to suggest) pneumonia( on this study|). => -pneumonia
      - No (suspicious|pulmonary|discrete) (nodule or mass|mass or nodule)( is seen| is identified|). => -nodule -mass
      - (Lung volumes|The lung markings|The pulmonary vessels) are (normal|within normal limits|unremarkable).
      - (The lungs|Both lungs) are clear, (without|with no) (focal|airspace|) opacity. => -lung_opacity
      - (Consolidation, atelectasis and edema|Edema, atelectasis and consolidation) are (all|) absent. => -consolidation -atelectasis -edema
    otherwise:
      - No other (focal|) (lung|parenchymal) abnormality is (seen|identified).
      - (There is no|No) (overt|frank|) pulmonary edema. => -edema
      - No (superimposed|focal) consolidation( is seen|). => -consolidation
      - No (discrete|underlying) mass( is seen|). => -mass
    asides:
      - A (round|small) density at the {side} base is the nipple, (not|rather than) a nodule. => -nodule
      - The (apparent|supposed) nodule in the {zone} is (a vessel seen end-on|a button on the gown|an ECG sticker). => -nodule
      - Overlying (breast tissue|soft tissue) (mimics|simulates) an infiltrate at the {side} base. => -infiltration
      - There is no mass effect on the trachea.
      - The consolidation (suspected|heard) on examination is not (confirmed|borne out). => -consolidation
  pleura:
    chance: 1
    normal:
      - (There is no|No) (pleural|) effusion or pneumothorax. => -effusion -pneumothorax
      - No pneumothorax or (pleural|) effusion (is seen|is identified|is evident|on either side). => -effusion -pneumothorax
      - Neither (pleural fluid|an effusion) nor a pneumothorax is (present|seen|visible). => -effusion -pneumothorax
      - (The|Both) costophrenic (angles|recesses) are (sharp|clear), (without|with no) effusion. => -effusion
      - (Negative for|No visible|No appreciable) pneumothorax. => -pneumothorax
      - The pleural (surfaces|contours) are (smooth|unremarkable).
    otherwise:
      - (There is no pneumothorax|No pneumothorax( is seen|)). => -pneumothorax
      - No (pleural|associated) effusion. => -effusion
    asides:
      - A skin fold over the {side} (apex|chest) (mimics|simulates|should not be mistaken for) a pneumothorax. => -pneumothorax
      - What looks like pleural thickening (laterally|on the {side}) is extrapleural fat. => -pleural_thickening
  heart:
    chance: 1
    normal:
      - (Heart size|The cardiac silhouette|The heart size) is (normal|within normal limits). => -cardiomegaly
      - The heart is (not enlarged|of normal size|normal in size). => -cardiomegaly
      - The heart is normal in size, and the mediastinum is not widened. => -cardiomegaly -enlarged_cardiomediastinum
      - (There is no|No) cardiomegaly. => -cardiomegaly
      - The (mediastinal and hilar|mediastinal|hilar) contours are (normal|unremarkable|preserved).
    otherwise:
      - The (trachea is central|hila are unremarkable).
      - Heart size is normal. => -cardiomegaly
    asides:
      - (An epicardial fat pad|A shallow breath) gives a false impression of cardiomegaly. => -cardiomegaly
      - The outline does not suggest a pericardial effusion.
  bones:
    chance: 0.6
    normal:
      - The (bones|ribs and spine|bones and soft tissues|visible bones) (are|appear) (intact|unremarkable|normal for age).
      - No (acute|displaced|rib) fracture( is seen| is identified|). => -fracture
    otherwise: ["No (destructive|aggressive|lytic) bone lesion( is seen|)."]
    asides: ["(Soft-tissue|Subcutaneous) edema of the chest wall is noted.", "No subcutaneous emphysema."]

normal:
  - No (acute|active) (cardiopulmonary|intrathoracic) (abnormality|disease|process).
  - (Normal|Unremarkable) (chest radiograph|study|examination).
  - No (radiographic|) evidence of pneumonia. => -pneumonia
  - No significant abnormality is (seen|shown).
nothing_acute: ["No acute (cardiopulmonary|intrathoracic|) (abnormality|finding|process)."]
improved: ["(Interval improvement|Improved since {prior}), with no (new|acute) (abnormality|finding)."]
unchanged: ["(No significant change|Little change|Similar appearances) since {prior}."]
advice:
  - If (pneumonia|a pneumothorax|a rib fracture) is still (suspected|a concern), (consider CT|repeat the study).
  - Radiographs (can miss|are insensitive to) (small nodules|early fibrosis|mild emphysema).
  - Given the (mother's|father's|brother's) (pulmonary fibrosis|emphysema), lung function tests may be worthwhile.
measurements:
  - The (cardiac|transverse cardiac) diameter (is|measures) {heart_mm} mm, (against|within) a thoracic width of {chest_mm} mm.
  - (Cardiothoracic ratio|CTR) {heart_mm}/{chest_mm} mm.
