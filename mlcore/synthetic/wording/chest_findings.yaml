# Each finding: where it is described, how, how the impression puts it, and how its going is noted.
# The later phrases of a list are on purpose those that terms tend to miss, typing errors included.
pneumonia:
  part: lungs
  says:
    - There is (dense|patchy|confluent|focal) consolidation in the {lobe}(, with air bronchograms|). => +consolidation
    - (Patchy|Confluent|Ill-defined) (airspace|alveolar) (opacity|shadowing) (is seen in|occupies|involves) the {lobe}. => +lung_opacity
    - The {lobe} is (partly|largely) consolidated. => +consolidation
  concludes:
    - "{lobe} pneumonia.( Repeat radiograph in six weeks.|) => +pneumonia"
    - (Appearances|Findings) (are those of|indicate) pneumonia in the {lobe}. => +pneumonia
    - (Bronchopneumonia|Acute infection|Infective change) in the {lobe}. => +pneumonia
    - No (doubt|question) that this is pneumonia. => +pneumonia
  resolved:
    - The {lobe} (consolidation|pneumonia) has (resolved|cleared|cleared completely). => -consolidation -pneumonia
    - The pneumonia (reported|seen) on {prior} (is no longer visible|has gone). => -pneumonia
possible_pneumonia:
  part: lungs
  says:
    - (Faint|Subtle|Hazy|Vague) (opacity|opacification) (projects over|is seen in) the {zone}. => +lung_opacity
    - There (may be|is possibly) early consolidation in the {lobe}. => ?consolidation
  concludes:
    - (Possible|Suspected|Questionable) (early|developing|) {lobe} pneumonia. => ?pneumonia
    - (Early|Developing|) pneumonia (cannot be excluded|is not ruled out|is a consideration). => ?pneumonia
    - In the right clinical setting this would (do for|fit with) (pneumonia|infection). => ?pneumonia
  resolved: ["The {zone} has cleared, with nothing to suggest pneumonia. => -pneumonia"]
consolidation:
  part: lungs
  says:
    - (Segmental|Dense|Patchy) consolidation (is present in|involves|is seen in) the {lobe}. => +consolidation
    - There is (dense|patchy) (consoldation|consolidaton) in the {zone}. => +consolidation
  concludes:
    - "{lobe} consolidation.( Follow-up to resolution is advised.|) => +consolidation"
    - Airspace filling in the {lobe}. => +consolidation
  resolved: ["(Interval resolution|Complete clearing) of the {lobe} consolidation. => -consolidation"]
infiltrate:
  part: lungs
  says:
    - (A patchy|A hazy|An ill-defined|A streaky) infiltrate (is present|is seen|is noted) in the {lobe}. => +infiltration
    - There are (patchy|scattered) infiltrates in the {zone}. => +infiltration
    - Infiltrative (change|shadowing) in the {zone}. => +infiltration
  concludes:
    - "{lobe} infiltrate. => +infiltration"
    - "{lobe} infiltrate, (possibly|which may represent|concerning for) pneumonia. => +infiltration ?pneumonia"
  resolved: ["The {lobe} infiltrate (has cleared|has resolved|is no longer seen|has disappeared). => -infiltration"]
atelectasis:
  part: lungs
  says:
    - There is (mild|linear|plate-like|subsegmental) atelectasis at the {side} (base|lung base). => +atelectasis
    - Lung volumes are low, with (bibasilar|{side} basilar) (atelectasis|atelectatic change). => +atelectasis
    - (Partial collapse|Volume loss) of the {side} lower lobe(, with a raised hemidiaphragm|). => +atelectasis
    - A (band|wedge) of airless lung lies at the {side} base. => +atelectasis
  concludes:
    - (Basal|{side} basilar) atelectasis. => +atelectasis
    - (Incomplete expansion|Underaeration) of the {side} lung base. => +atelectasis
  resolved: ["The {side} basal atelectasis has (resolved|re-expanded|opened up). => -atelectasis"]
atelectasis_or_infection:
  part: lungs
  says: ["(Streaky|Patchy|Band-like) opacity (is seen|is present|) at the {side} base. => +lung_opacity"]
  concludes:
    - "{side} basal opacity, (atelectasis versus pneumonia|either atelectasis or pneumonia). => ?atelectasis ?pneumonia"
    - This (may|could) (be|reflect) atelectasis or (early|developing) consolidation. => ?atelectasis ?consolidation
  resolved: ["The {side} base is better aerated, with no residual atelectasis. => -atelectasis"]
edema:
  part: lungs
  says:
    - There is {degree} (interstitial|pulmonary|perihilar) (edema|oedema). => +edema
    - (Septal lines|Kerley B lines) and (peribronchial cuffing|perihilar haze) are present. => +edema
    - Fluid thickens the (interlobular septa|interstitium) in both lungs. => +edema
    - There is (vascular congestion|upper lobe diversion), with (perihilar|interstitial) edema. => +edema +vascular_congestion
  concludes:
    - "{degree} pulmonary edema. => +edema"
    - (Heart failure|Cardiac decompensation) with (interstitial|pulmonary) edema. => +edema
    - (Interstitial fluid|Excess lung water), from (fluid overload|decompensated heart failure). => +edema
  resolved: ["The (pulmonary|interstitial) edema has (resolved|cleared|dried up). => -edema"]
possible_edema:
  part: lungs
  says: ["The (interstitial markings|hilar vessels) are (slightly|mildly|somewhat) (prominent|indistinct)."]
  concludes:
    - (Possible|Questionable) (early|mild) (interstitial|pulmonary) edema. => ?edema
    - (Hard|Difficult) to say whether there is (early|mild) edema. => ?edema
  resolved: ["The vessels are now sharp, without edema. => -edema"]
emphysema:
  part: lungs
  says:
    - The lungs are (hyperinflated|hyperexpanded), with (upper lobe|apical|bullous) emphysema. => +emphysema
    - (Emphysematous changes are|Emphysema is) (present|seen|evident) in both upper (lobes|zones). => +emphysema
    - The diaphragms are flat, and (bullae|thin-walled air spaces) replace much of the upper lobes. => +emphysema
  concludes:
    - "{degree} emphysema. => +emphysema"
    - (Bullous|Smoking-related destructive) lung disease. => +emphysema
possible_emphysema:
  part: lungs
  says: ["The lungs are (large|overinflated), and the upper zones (are|look) (lucent|oligemic)."]
  concludes:
    - (Possible|Suspected) emphysema.( Spirometry would help.|) => ?emphysema
    - Emphysema (or a deep breath could account for this|would be one explanation). => ?emphysema
fibrosis:
  part: lungs
  says:
    - (Coarse|Peripheral) reticulation at both bases (is due to|represents) (fibrosis|fibrotic change). => +fibrosis
    - The bases are not spared by the (subpleural|peripheral) fibrosis. => +fibrosis
    - (Honeycombing|Honeycomb change) and traction bronchiectasis are present at both bases. => +fibrosis
  concludes:
    - (Pulmonary|Basal|Established) fibrosis. => +fibrosis
    - (Chronic|End-stage) scarring of the interstitium, in a UIP pattern. => +fibrosis
possible_fibrosis:
  part: lungs
  says: ["There is (fine|faint|subtle) reticulation at (both bases|the lung periphery). => +lung_opacity"]
  concludes: ["(Possible early fibrosis|Early fibrosis is not excluded|I wonder about early fibrosis); consider CT. => ?fibrosis"]
nodule:
  part: lungs
  says:
    - A (well-defined|smooth|solitary|noncalcified) nodule of {mm} mm (lies in|is seen in|projects over) the {lobe}. => +nodule
    - There is a nodular (opacity|density) in the {zone}, (measuring|about) {mm} mm. => +nodule
    - A (round spot|coin lesion|rounded focus) of {mm} mm (lies in|projects over) the {zone}. => +nodule
  concludes:
    - "{lobe} nodule, {mm} mm.( CT is recommended.|) => +nodule"
    - (Small|Solitary) round lesion in the {lobe}, for CT. => +nodule
possible_nodule:
  part: lungs
  says: ["A (faint|vague) density of {mm} mm (overlies|projects over) the {side} {rib} rib."]
  concludes:
    - (Possible|Questionable) {side} lung nodule.( Oblique views would help.|) => ?nodule
    - (Nodule versus|A true nodule or just) (summation shadow|bone island). => ?nodule
mass:
  part: lungs
  says:
    - A (spiculated|lobulated|cavitating) mass of {cm} cm (is present in|lies in|occupies) the {lobe}. => +mass
    - A (bulky|lobulated|irregular-edged) (tumor|soft-tissue lesion) in the {lobe} measures {cm} cm. => +mass
  concludes:
    - "{lobe} mass, (suspicious for|concerning for) malignancy. (Urgent CT is advised|The referrer was telephoned). => +mass"
    - (Bronchogenic carcinoma|Primary lung cancer) until proven otherwise. => +mass
possible_mass:
  part: lungs
  says: ["The {side} hilum is (full|dense|bulky)(, with a convex border|)."]
  concludes: ["(A hilar mass cannot be excluded|Possible hilar mass|Overlapping vessels or a mass); CT is advised. => ?mass"]
effusion:
  part: pleura
  says:
    - There is a {size} {side} pleural effusion(, with a meniscus|). => +effusion
    - A {size} (effusion|amount of pleural fluid) (is present|is seen|layers) on the {side}. => +effusion
    - No effusion on the {other}, {size} effusion on the {side}. => +effusion
    - Fluid (blunts|fills|obscures) the {side} costophrenic (angle|recess). => +effusion
  concludes:
    - "{size} {side} (pleural|) effusion. => +effusion"
    - Fluid (at the {side} base|in the {side} hemithorax). => +effusion
  resolved: ["The {side} (pleural|) effusion (has resolved|is no longer seen|has been drained to dryness|has gone). => -effusion"]
effusions:
  part: pleura
  says:
    - There are {size} bilateral (pleural|) effusions(, larger on the {side}|). => +effusion
    - Fluid (blunts|fills) both costophrenic angles( and tracks into the fissures|). => +effusion
  concludes: ["Bilateral (pleural|) effusions. => +effusion", "Fluid at both bases. => +effusion"]
  resolved: ["The (pleural|bilateral) effusions have (resolved|cleared|been reabsorbed). => -effusion"]
possible_effusion:
  part: pleura
  says: ["The {side} costophrenic angle is (slightly|minimally) (indistinct|hazy)."]
  concludes:
    - (Possible|Questionable) (trace|tiny) {side} effusion. => ?effusion
    - A (trace|tiny) {side} effusion (cannot be excluded|may be present|could be hiding here). => ?effusion
    - Trace fluid or pleural thickening at the {side} base. => ?effusion ?pleural_thickening
  resolved: ["The {side} costophrenic angle is now sharp. => -effusion"]
pneumothorax:
  part: pleura
  says:
    - There is a {size} {side} pneumothorax(, without mediastinal shift|). => +pneumothorax
    - A {side} pneumothorax measures {mm} mm at the (apex|level of the hilum). => +pneumothorax
    - A pleural line is (visible|seen) on the {side}, with no lung markings beyond it. => +pneumothorax
  concludes:
    - "{size} {side} pneumothorax.( The ward was telephoned.| No tension.|) => +pneumothorax"
    - (Free air|Air) in the {side} pleural space. => +pneumothorax
    - "{side} PTX, {size}. => +pneumothorax"
  resolved: ["The {side} pneumothorax (has resolved|is no longer visible|has been fully evacuated). => -pneumothorax"]
possible_pneumothorax:
  part: pleura
  says: ["A (faint|thin) line (crosses|projects over) the {side} apex."]
  concludes: ["(Possible tiny pneumothorax|Skin fold versus pneumothorax|A tiny pneumothorax is hard to dismiss); repeat in expiration. => ?pneumothorax"]
  resolved: ["The apical line is no longer seen, and there is no pneumothorax. => -pneumothorax"]
pleural_thickening:
  part: pleura
  says:
    - There is (smooth|nodular|diffuse) pleural thickening (along the {side} chest wall|at the {side} base). => +pleural_thickening
    - The {side} (lateral|basal) pleura is thickened(, to {mm} mm|). => +pleural_thickening
    - A (rind|peel) of soft tissue lines the {side} chest wall. => +pleural_thickening
  concludes: ["{side} pleural thickening. => +pleural_thickening", "Chronic {side} pleural scarring. => +pleural_thickening"]
cardiomegaly:
  part: heart
  says:
    - There is {degree} cardiomegaly. => +cardiomegaly
    - The (heart|cardiac silhouette) is enlarged(, with a globular outline|, even allowing for the projection|). => +cardiomegaly
    - (Heart size|The cardiothoracic ratio) is (increased|above normal). => +cardiomegaly
    - The heart (spans|takes up) (well over|more than) half the width of the chest. => +cardiomegaly
  concludes:
    - "{degree} cardiomegaly. => +cardiomegaly"
    - (Enlarged|Dilated) heart.( Echocardiography may help.|) => +cardiomegaly
possible_cardiomegaly:
  part: heart
  says: ["The heart (may be|is possibly|is perhaps) (slightly|mildly) enlarged. => ?cardiomegaly"]
  concludes: ["(Borderline|Possible|Equivocal) cardiomegaly. => ?cardiomegaly"]
aorta:
  part: heart
  says: ["The (thoracic|) aorta is (tortuous|unfolded|elongated)(, with a calcified arch|)."]
hernia:
  part: heart
  says: ["A (small|moderate) (hiatal|hiatus) hernia (lies|is seen) behind the heart."]
fracture:
  part: bones
  says:
    - There is a (minimally displaced|nondisplaced|displaced) fracture of the {side} {rib} rib. => +fracture
    - The cortex of the {side} {rib} rib (shows a step|is broken) laterally. => +fracture
  concludes: ["{side} {rib} rib fracture. => +fracture", "Broken {side} {rib} rib. => +fracture"]
degeneration:
  part: bones
  says: ["(Mild|Moderate|Multilevel) degenerative (changes are|change is) (seen|present|noted) in the (thoracic spine|spine|shoulders)."]
pacemaker:
  part: devices
  says: ["A (dual-lead|single-lead) pacemaker (is in place|overlies the left chest)(, with intact wiring|). => +support_devices"]
central_line:
  part: devices
  says: ["A {side} (jugular|subclavian) (central line|central venous catheter) ends (in the SVC|at the cavoatrial junction). => +support_devices"]
  resolved: ["The central line has been removed. => -support_devices"]
feeding_tube:
  part: devices
  says: ["(A nasogastric|An enteric|A feeding) tube (ends in the stomach|passes below the diaphragm). => +support_devices"]
  resolved: ["The nasogastric tube has been (removed|withdrawn). => -support_devices"]
