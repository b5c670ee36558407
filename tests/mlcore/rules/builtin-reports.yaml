# Invented and model-labelled. `labels` holds every label that is not unmentioned or absent, and some that are absent.
# `findings` lists, for some labels, the details of each finding that the test checks.
chest-ct-en:
  - text: |
      LOW DOSE CT LUNG SCREENING
      COMPARISON: 4/2/2021
      FINDINGS:
      Lung nodules: 7 mm solid nodule in the right upper lobe (3:45), previously 5 mm. Stable 4 mm ground-glass nodule in the left lower lobe.
      Lungs: Moderate centrilobular emphysema. No consolidation.
      Pleura: No effusion.
      Heart: Normal size. Severe coronary artery calcifications.
      IMPRESSION: Growing right upper lobe nodule. Lung-RADS v2022 category 4A-S.
      RECOMMENDATION: LDCT in 3 months.
    labels: {nodule: present, emphysema: present, coronary_calcification: present, lung_rads: 4A, follow_up: present, effusion: absent}
    findings:
      nodule:
        - {side: right, zone: upper, size: 7, prior_size: 5, change: larger, density: solid}
        - {side: left, zone: lower, size: 4, change: stable, density: ground_glass}
      follow_up: [{test: ct, interval: 3}]
  - text: >-
      CT pulmonary angiogram. Filling defects in the right lower lobe segmental arteries in keeping with acute pulmonary
      emboli. Small bilateral pleural effusions with adjacent atelectasis. No pericardial effusion. A 12 mm hypodense
      nodule in the left lobe of the thyroid; nonemergent thyroid ultrasound could be considered.
    labels: {embolism: present, effusion: present, atelectasis: present, pericardial_effusion: absent, follow_up: uncertain}
    findings:
      effusion: [{side: both, degree: small}]
      follow_up: [{test: ultrasound}]
  - text: |
      Findings: Compared with the CT of March 2020, the 3.4 x 2.8 cm spiculated mass in the left upper lobe is new. Enlarged left hilar lymph nodes measure up to 15 mm. Adrenal glands: 14 mm right nodule. Trace pericardial fluid.
      Impression: New left upper lobe mass, suspicious for lung cancer. PET/CT and tissue sampling are recommended.
    labels: {mass: present, lymphadenopathy: present, pericardial_effusion: present, follow_up: present}
    findings:
      mass: [{side: left, zone: upper, size: 34, change: new}]
      follow_up: [{test: pet_ct}, {test: biopsy}]
  - text: >-
      A 3 mm calcified nodule in the lingula needs no follow-up. Basal subpleural reticulation with honeycombing and
      traction bronchiectasis. No ground-glass opacities. The ascending aorta is dilated at 4.4 cm. The heart is enlarged.
    labels: {nodule: present, follow_up: absent, fibrosis: present, bronchiectasis: present, aortic_aneurysm: present, cardiomegaly: present}
    findings:
      nodule: [{zone: lingula, size: 3, density: calcified}]
      aortic_aneurysm: [{size: 44}]
  - text: |
      No suspicious pulmonary nodules. No pleural or pericardial effusion.
      IMPRESSION:
      1. LungRADS Category: 1 - Negative.
      2. Continue annual screening with low-dose CT in 12 months.
    labels: {nodule: absent, lung_rads: "1", follow_up: present, effusion: absent, pericardial_effusion: absent}
    findings:
      follow_up: [{test: ct, interval: 12}]
  - text: >-
      There is a 9 mm part-solid nodule in the right middle lobe. Patchy consolidation in the left lower lobe. Per
      Fleischner Society guidelines, a follow-up chest CT in 3-6 months is recommended to confirm persistence.
    labels: {nodule: present, consolidation: present, follow_up: present}
    findings:
      nodule: [{side: right, zone: middle, size: 9, density: part_solid}]
      follow_up: [{test: ct}]
  - text: |
      CT THORAX
      Follow-up examination. The right lower lobe nodule seen on the previous CT is unchanged at 5 mm, and has been stable on CT for two years.
      Lung-RADS 2 (previously 3). No further follow-up is required.
    labels: {nodule: present, lung_rads: "2", follow_up: absent}
mammography-en:
  - text: |
      BILATERAL SCREENING MAMMOGRAM WITH TOMOSYNTHESIS
      The breasts are heterogeneously dense, which may obscure small masses.
      RIGHT: No suspicious mass, calcifications or distortion.
      LEFT: There is a focal asymmetry in the upper outer quadrant.
      ASSESSMENT: BI-RADS Category 0: Incomplete - Need additional imaging evaluation.
      RECOMMENDATION: Diagnostic mammogram and ultrasound of the left breast.
    labels: {density: c, asymmetry: present, birads: "0", follow_up: present, mass: absent}
    findings:
      asymmetry: [{side: left}]
      follow_up: [{test: mammography}, {test: ultrasound}]
  - text: |
      Breast density: Category B. In the right breast at 10 o'clock is an irregular mass of 1.4 cm, new since 2020. Ultrasound shows a 6 mm cyst in the left breast. No axillary adenopathy.
      Right: BI-RADS 4C. Left: BI-RADS 2. Ultrasound-guided core biopsy is recommended.
    labels: {density: b, mass: present, cyst: present, birads: 4C, follow_up: present}
    findings:
      mass: [{side: right, size: 14, change: new}]
      cyst: [{side: left, size: 6}]
      follow_up: [{test: biopsy}]
  - text: |
      There are scattered areas of fibroglandular density. Benign calcifications in both breasts are stable.
      IMPRESSION: No mammographic evidence of malignancy. Routine screening mammography in 1 year.
      Final assessment: Category 2, benign.
    labels: {density: b, calcifications: present, birads: "2", follow_up: present}
    findings:
      follow_up: [{test: mammography, interval: 12}]
  - text: Breast composition is BI-RADS category 4 (extremely dense). Nothing suspicious. BI-RADS 1.
    labels: {density: d, birads: "1"}
mammography-fr:
  - text: |
      MAMMOGRAPHIE BILATÉRALE
      Seins de densité type C.
      À droite : masse spiculée du quadrant supéro-externe de 15 mm.
      À gauche : pas de masse ni de foyer de microcalcifications.
      CONCLUSION : Examen classé ACR 5 à droite et ACR 1 à gauche. Une microbiopsie sous échographie est à prévoir.
    labels: {density: c, mass: present, birads: "5", follow_up: present, calcifications: absent}
    findings:
      mass: [{side: right, size: 15}]
      follow_up: [{test: biopsy}]
  - text: >-
      Densité mammaire : B. Stabilité du nodule du sein gauche de 8 mm par rapport à la mammographie de 2019. Kyste de
      5 mm du sein droit. Aires ganglionnaires libres. ACR 3 reclassé ACR 2. Contrôle mammographique dans 2 ans.
    labels: {density: b, mass: present, cyst: present, birads: "2", follow_up: present}
    findings:
      mass: [{side: left, size: 8, change: stable}]
      follow_up: [{test: mammography, interval: 24}]
  - text: >-
      Seins presque entièrement graisseux. Foyer de microcalcifications du sein gauche étendu sur 12 mm. Absence de
      distorsion architecturale. Classification BI-RADS de l'ACR : 4a. Macrobiopsie conseillée.
    labels: {density: a, calcifications: present, birads: 4A, follow_up: present, distortion: absent}
  - text: Seins de densité ACR 3, sans anomalie. Mammographie normale, ACR1 bilatéral.
    labels: {birads: "1"}
mammography-es:
  - text: |
      MAMOGRAFÍA BILATERAL
      Mamas heterogéneamente densas (ACR C). En mama izquierda se observa un nódulo de 12 mm, de nueva aparición. No se identifican microcalcificaciones sospechosas ni distorsiones.
      CONCLUSIÓN: Categoría BI-RADS 4B. Se recomienda BAG guiada por ecografía.
    labels: {density: c, mass: present, birads: 4B, follow_up: present, distortion: absent}
    findings:
      mass: [{side: left, size: 12, change: new}]
      follow_up: [{test: biopsy}]
  - text: >-
      Patrón mamario tipo B. Asimetría focal en mama derecha, sin cambios respecto a la mamografía previa. Quistes simples
      bilaterales. MD: BIRADS 3. MI: BIRADS 2. Control ecográfico en 6 meses.
    labels: {density: b, asymmetry: present, cyst: present, birads: "3", follow_up: present}
    findings:
      asymmetry: [{side: right, change: stable}]
      follow_up: [{test: ultrasound, interval: 6}]
  - text: "Mamas de predominio graso. Sin nódulos ni adenopatías. BI-RADS® 1: negativo. Controles habituales."
    labels: {density: a, birads: "1", mass: absent, follow_up: present}
