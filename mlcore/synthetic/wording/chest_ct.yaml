# Chest CT in English. <words> name the finding that a phrase is about. A slot in a phrase is a detail that it
# gives: {side}, {lobe} (side and zone), {size}, {prior}, {density}, {degree}, {months}. Some wording is beyond
# the built-in scheme's terms.
sites:
  - name: Demo Lung Screening
    weight: 4
    screens: true
    joint: "\n"
    bullet: "- "
    layout: "LOW-DOSE CT CHEST\nINDICATION: Lung cancer screening.\nCOMPARISON: {comparison}\n\nFINDINGS:\n{findings}\n\nIMPRESSION:\n{impression}"
  - name: Example General Hospital
    weight: 4
    joint: " "
    layout: "CT CHEST\nHistory: {reason}\nComparison: {comparison}\n\nFindings: {findings}\n\nImpression: {impression}"
  - name: Sample Imaging Centre
    weight: 2
    joint: " "
    centimetres: true
    layout: "{findings}\n\nConclusion: {impression}"
reasons: [Cough., Weight loss. Smoker., Abnormal radiograph., Shortness of breath., Chest pain.]
later_reasons: [Nodule follow-up., Follow-up of a lung nodule., Surveillance.]
lobes:
  - {side: right, zone: upper, weight: 30, names: [right upper lobe, right upper lobe, RUL]}
  - {side: right, zone: middle, weight: 10, names: [right middle lobe, RML]}
  - {side: right, zone: lower, weight: 20, names: [right lower lobe, right lower lobe, RLL]}
  - {side: left, zone: upper, weight: 22, names: [left upper lobe, left upper lobe, LUL]}
  - {side: left, zone: lower, weight: 18, names: [left lower lobe, left lower lobe, LLL]}
densities:
  - {key: solid, weight: 62, name: solid}
  - {key: part_solid, weight: 12, name: part-solid}
  - {key: ground_glass, weight: 16, name: ground-glass}
  - {key: calcified, weight: 10, name: calcified}
nodule:
  first:
    - (There is a|A) {density} <nodule> in the {lobe}, measuring {size} ([series {series}, image {image}]|).
    - "{size} {density} <nodule> in the {lobe} ([image {image}]|)."
    - A {density} {lobe} <nodule> measures {size}.
    - In the {lobe}, {distance} from the pleura, is a {density} <nodule> of {size}.
    - A <nodule> is seen in the {lobe}. It is {density} and measures {size}.
    - "{lobe}: {density} <nodule>, {size}."
    - (Rounded|Well-defined) <(nodule|nodular opacity|opacity)> of {size} in the {lobe}.
  new:
    - (There is a new|New) {density} <nodule> in the {lobe}, {size} ([image {image}]|).
    - A {size} <nodule> in the {lobe} (is new|has appeared).
  stable:
    - The {size} {density} <nodule> in the {lobe} is (stable|unchanged).
    - (Stable|Unchanged) {lobe} <nodule>, {size} ([series {series}, image {image}]|).
    - The {lobe} <nodule> measures {size}, previously {prior}, and is unchanged.
    - No change in the {density} {lobe} <nodule> of {size}.
    - The {lobe} <nodule> looks just as it did, at {size}.
  larger:
    - The {density} <nodule> in the {lobe} has (grown|increased) from {prior} to {size}.
    - The {lobe} <nodule> now measures {size} [(was|previously) {prior}].
    - Enlarging {density} <nodule> in the {lobe}, {size} (vs|compared with) {prior}.
    - The {lobe} <nodule> is larger. It measures {size}, (previously|up from) {prior}.
  smaller:
    - The {lobe} <nodule> has (decreased|shrunk) from {prior} to {size}.
    - The {density} <nodule> in the {lobe} is smaller, {size} [previously {prior}].
  retold:
    first: ["{size} {lobe} <nodule>.", "Indeterminate <nodule> in the {lobe}."]
    new: ["New {size} <nodule> in the {lobe}."]
    stable: ["Stable ({size}|) {lobe} <nodule>."]
    larger: ["(Growing|Enlarging) {lobe} <nodule>, now {size}.", "Interval growth of the {lobe} <nodule>."]
    smaller: ["Smaller {lobe} <nodule>."]
  none: [No (pulmonary|lung|) nodules. => -nodule, No nodule or mass. => -nodule -mass, The lungs are clear.]
follow_up:
  ct:
    - Recommend (follow-up|low-dose|) <CT> in {months}.
    - (Follow-up|Repeat) chest <CT> in {months} is (recommended|advised).
    - Suggest a further <CT> scan in {months}.
  pet_ct: [<PET/CT> is recommended., Recommend <PET-CT> for further evaluation.]
  biopsy: [<Biopsy> is (recommended|advised)., Recommend <tissue sampling>.]
  none: [No follow-up is (needed|required). => -follow_up]
categories: ["Lung-RADS( |: | category |® ){category}."]
nothing: [No acute (abnormality|findings)., Nothing of concern in the chest.]
# `lasts`: a patient has it in every study or in none.
others:
  - label: emphysema
    share: 0.3
    lasts: true
    degrees: [mild, mild, moderate, severe]
    present: ["{degree} (centrilobular|paraseptal|) <emphysema>.", "There is {degree} <emphysema>."]
    otherwise: [No emphysema. => -emphysema]
  - label: consolidation
    share: 0.06
    present: ["<Consolidation> in the {lobe}.", "There is patchy {lobe} <consolidation>."]
    otherwise: [No (focal|) consolidation. => -consolidation]
  - label: atelectasis
    share: 0.15
    present: [(Dependent|Subsegmental|Linear) atelectasis., There is some volume loss with atelectatic bands.]
    otherwise: [The central airways are patent.]
  - label: bronchiectasis
    share: 0.06
    lasts: true
    present: [(Cylindrical|Scattered) bronchiectasis., The bronchi are wider than their arteries and do not taper.]
    otherwise: [No bronchiectasis. => -bronchiectasis]
  - label: effusion
    share: 0.08
    degrees: [small, small, moderate, large]
    present: ["{degree} {side} pleural <effusion>.", "There is a {degree} <effusion> on the {side}."]
    otherwise: [No pleural effusion. => -effusion, No effusion or pneumothorax. => -effusion -pneumothorax]
  - label: lymphadenopathy
    share: 0.07
    sizes: [11, 24]
    present: ["<Enlarged subcarinal node>, {size} in short axis.", "Mediastinal <lymphadenopathy> of up to {size}."]
    otherwise: [No (mediastinal|thoracic) lymphadenopathy. => -lymphadenopathy, No enlarged nodes. => -lymphadenopathy]
  - label: coronary_calcification
    share: 0.3
    lasts: true
    degrees: [mild, moderate, severe]
    present: ["{degree} <coronary (artery|) calcification>."]
    otherwise: [Heart size is normal. => -cardiomegaly, No pericardial effusion. => -pericardial_effusion]
asides:
  - The ascending aorta measures (31|33|35) mm.
  - Incidental (6|9|12) mm thyroid nodule.
  - A (12|15) mm adrenal nodule is in keeping with an adenoma.
  - Degenerative changes of the spine.
  - The upper abdomen is unremarkable.
