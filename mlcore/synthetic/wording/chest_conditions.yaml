# Why a patient comes, and the chance of each finding. `a|b` is one of the two.
# An acute finding may have resolved by the next study; a lasting one stays.
# In a shifting archive, `times` multiplies a weight in some years and at some sites.
conditions:
  - weight: 47
    reasons:
      - (Cough|Chest pain|Shortness of breath|Fever and cough|Wheeze|Palpitations)( for {days} days|).
      - (Cough|Fever|Dyspnea). (Evaluate for|Rule out|Query) (pneumonia|infiltrate|effusion).
      - Pleuritic chest pain. (Rule out|Exclude) pneumothorax.
      - (Preoperative assessment|Pre-employment screening|Baseline before immunosuppression|Syncope).
  - weight: 10
    times: {2019: 0.5, 2020: 5, 2021: 9, 2022: 1.5, Testville Emergency Center: 3, Placeholder Imaging Clinic: 0.3}
    reasons: ["(Fever|Productive cough|Fever and raised CRP|Cough and rigors)( for {days} days|).( Pneumonia?|)"]
    returns: ["(Follow-up|Check) after (antibiotics|treatment for pneumonia)."]
    acute: {"pneumonia|pneumonia|possible_pneumonia|consolidation|infiltrate|infiltrate": 1, "effusion|possible_effusion": 0.22}
  - weight: 9
    times: {Example University Hospital: 4, Placeholder Imaging Clinic: 0.3}
    reasons: ["(Worsening dyspnea|Orthopnea|Leg swelling and breathlessness|Known heart failure, weight gain).( Evaluate for edema.|)"]
    returns: ["(Follow-up|Reassessment) (after diuresis|of heart failure)."]
    acute: {"edema|edema|possible_edema": 0.75, "effusions|effusions|possible_effusion": 0.55}
    lasting: {cardiomegaly: 0.9, pacemaker: 0.2}
  - weight: 6
    reasons: ["(Hypertension|Atrial fibrillation|Chest tightness|Heart murmur|Exertional dyspnea)."]
    lasting: {"cardiomegaly|cardiomegaly|possible_cardiomegaly": 1, pacemaker: 0.15}
  - weight: 6
    reasons: ["(Smoker with|Long-standing|Increasing) (cough|breathlessness|wheeze)."]
    lasting: {"emphysema|emphysema|emphysema|possible_emphysema": 1, "nodule|possible_nodule": 0.12}
  - weight: 7
    reasons: ["(Hypoxia|Low-grade fever|Desaturation|Reduced air entry) after (abdominal|hip|spinal) surgery."]
    returns: ["(Progress|Reassessment) after surgery."]
    acute: {"atelectasis|atelectasis|atelectasis_or_infection": 1, effusion: 0.25, "central_line|feeding_tube": 0.45}
  - weight: 3
    reasons: ["(Sudden chest pain|Acute breathlessness|Pain after lung biopsy).( Pneumothorax?|)"]
    returns: ["Follow-up of pneumothorax."]
    acute: {"pneumothorax|pneumothorax|pneumothorax|possible_pneumothorax": 1}
  - weight: 2
    reasons: ["(Fall|Road accident|Blow to the chest), {side}-sided pain."]
    returns: ["(Persistent pain|Reassessment) after trauma."]
    acute: {pneumothorax: 0.3, effusion: 0.25, atelectasis: 0.25}
    lasting: {fracture: 0.9}
  - weight: 4
    reasons: ["(Persistent cough|Smoker, chest pain|Preoperative assessment|Staging)."]
    returns: ["(Surveillance|Follow-up) of a lung lesion."]
    lasting: {"nodule|nodule|possible_nodule": 1}
  - weight: 2.5
    reasons: ["(Weight loss|Hemoptysis|Hoarseness and cough)(, heavy smoker|)."]
    returns: ["(Restaging|Increasing breathlessness)."]
    lasting: {"mass|mass|mass|possible_mass": 1, effusion: 0.25, emphysema: 0.25}
  - weight: 2.5
    reasons: ["(Dry cough|Progressive dyspnea|Basal crackles|Rheumatoid arthritis, breathless)."]
    lasting: {"fibrosis|fibrosis|possible_fibrosis": 1}
  - weight: 2
    reasons: ["(Asbestos exposure|Retired shipyard worker|Previous empyema), (dyspnea|chest discomfort)."]
    lasting: {pleural_thickening: 1, fibrosis: 0.15}
  - weight: 2.5
    reasons: ["(Dullness at the {side} base|Breathlessness|Pleuritic pain)."]
    returns: ["(Check|Follow-up) after thoracentesis."]
    acute: {effusion: 1, atelectasis: 0.4}
returns: ["(Recurrent cough|Chest pain|Ongoing breathlessness|Routine review|Fatigue)."]
incidental: {degeneration: 0.14, aorta: 0.08, hernia: 0.02}
