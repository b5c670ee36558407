# Fictional sites and their house styles. A template is a whole normal report, signed unchanged.
sites:
  - name: Hôpital Démo Central
    weight: 32
    layout: "INDICATION : {reason} {history}\nTECHNIQUE : {technique}\nRÉSULTATS : {density} {findings}\nCONCLUSION : {conclusion}"
    templates:
      - "INDICATION : Dépistage.\nRÉSULTATS : Aucune opacité suspecte, aucune microcalcification groupée.\nCONCLUSION : Examen normal, ACR 1 bilatéral."
  - name: Cabinet Exemple
    weight: 20
    layout: "Mammo bilat. {history}\n{density}\n{lines}\n{conclusion}"
    shorthand: {sein droit: sein D, sein gauche: sein G, Sein droit: Sein D, Sein gauche: Sein G, à droite: à D,
      à gauche: à G, Antécédent: ATCD, antécédent: ATCD, radiothérapie: RT, ganglion sentinelle: GS,
      microcalcifications: microcalcif., aspect sans anomalie: RAS, chirurgicaux: chir., quadrant supéro-externe: QSE,
      quadrant supéro-interne: QSI, quadrant inféro-externe: QIE, quadrant inféro-interne: QII}
    templates: ["Mammo bilat. de dépistage.\nRAS des deux côtés.\nACR 1."]
  - name: Clinique Fictive du Lac
    weight: 14
    layout: "Cher confrère,\n\nJ'ai reçu ce jour votre patiente, âgée de {age} ans. {reason} {history}\n\n{density} {findings}\n\n{conclusion}\n\nBien confraternellement."
    templates:
      - "Cher confrère,\n\nLa mammographie de votre patiente est normale, classée ACR 1.\n\nBien confraternellement."
  - name: Centre Modèle de Sénologie
    weight: 19
    layout: "Motif : {reason}\nAntécédents : {history}\nDensité : type {type}\nSein droit : {right}\nSein gauche : {left}\nSynthèse : {conclusion}"
    templates:
      - "Motif : dépistage\nChirurgie mammaire : non\nSein droit : normal\nSein gauche : normal\nSynthèse : ACR 1"
  - name: Imagerie Testville
    weight: 15
    capitals: true
    layout: "Mammographie numérique\n{reason} {history}\n{findings}\n{conclusion}"
    templates: ["MAMMOGRAPHIE NUMERIQUE\nAUCUNE IMAGE SUSPECTE. ACR 1."]

# What was done to the patient's breasts, and the trace that it leaves. `sides` is one or both; none, no surgery.
stories:
  - weight: 38
    history:
      - (Pas d'antécédent|Aucun antécédent) (personnel|mammaire|notable|personnel ni familial).
      - (Pas de|Aucune) (chirurgie|intervention) mammaire( antérieure|).
      - (Patiente jamais opérée des seins|Ménopause sans traitement hormonal|Seins indemnes de tout geste chirurgical).
  - weight: 10
    history:
      - (Mère|Sœur|Tante paternelle|Cousine|Grand-mère) (opérée|traitée) (d'un cancer|pour une tumeur) du sein {side}( à {relative_age} ans|).
      - (Mastectomie|Tumorectomie) {side_f} chez (sa mère|sa sœur|une tante)( à {relative_age} ans|).
      - Patiente inquiète depuis la (mastectomie|tumorectomie) de sa (jumelle|nièce|voisine).
  - weight: 6
    history:
      - (Microbiopsie|Macrobiopsie) du sein {side} en {year}, (bénigne|sans atypie).
    trace: ["Clip de (biopsie|repérage) (dans le|au niveau du) {quadrant}(, sans lésion associée|)."]
  - weight: 6
    history:
      - (Hystérectomie|Thyroïdectomie|Cholécystectomie|Chirurgie de la hanche) en {year}.
      - Opérée (de l'épaule|du genou|du poignet) à {side_f} en {year}.
      - (Exérèse d'un mélanome du dos|Radiothérapie pelvienne) en {year}.
  - weight: 3
    lesion: proven
    reasons: ["Bilan (préopératoire|d'extension locale)."]
    history:
      - (Tumorectomie|Mastectomie) {side_f} (prévue|programmée|envisagée) (le mois prochain|après chimiothérapie).
      - Carcinome du sein {side} récemment biopsié ; la patiente (sera opérée|attend sa chirurgie).
  - weight: 17
    sides: one
    reasons: &watch ["(Surveillance annuelle|Contrôle annuel|Suivi après traitement)."]
    history:
      - Antécédent de (tumorectomie|zonectomie|quadrantectomie) du sein {side} en {year}(, puis radiothérapie|, avec ganglion sentinelle|).
      - (Carcinome|Cancer) (canalaire|lobulaire|) du sein {side}, (opéré|opéré puis irradié|traité par chirurgie conservatrice) en {year}.
      - Tumorectomie {side_f} en {year} ; microbiopsie bénigne à {other_f} depuis.
      - (Traitement conservateur|Geste conservateur|Mastectomie partielle) à {side_f} en {year}.
    trace:
      - (Remaniements cicatriciels|(Remaniements|Séquelles) (post-opératoires|post-thérapeutiques)) du {quadrant}(, stables|, sans signe de récidive|).
      - Clips chirurgicaux (dans le|au niveau du) {quadrant}(, avec cytostéatonécrose|).
      - Épaississement cutané post-radique et distorsion cicatricielle du {quadrant}.
  - weight: 4
    sides: one
    removed: true
    reasons: *watch
    history:
      - (Mastectomie|Mammectomie) (totale|) {side_f} en {year}(, avec curage axillaire|, sans reconstruction|).
      - (Ablation du sein {side}|Intervention de Patey à {side_f}) en {year}.
    trace: ["(Sein absent, paroi souple|Paroi d'aspect habituel|Cicatrice pariétale fine), sans nodule."]
  - weight: 6
    sides: one
    history:
      - (Exérèse|Ablation) d'un (adénofibrome|papillome|nodule bénin) du sein {side} en {year}.
      - (On lui a retiré|Elle s'est fait enlever) (une boule|un adénofibrome) du sein {side} en {year}.
      - (Pyramidectomie|Mise à plat d'un abcès) à {side_f} en {year}.
    trace: ["(Fine|Discrète|Petite) (cicatrice|rétraction) (péri-aréolaire|du {quadrant})(, ancienne|)."]
  - weight: 4
    sides: both
    history:
      - (Plastie de réduction|Réduction mammaire|Mastopexie) bilatérale en {year}.
      - Les deux seins ont été (réduits|remodelés) en {year}.
    trace: ["(Remaniements cicatriciels|Kystes huileux) des quadrants inférieurs(, d'aspect habituel|)."]
  - weight: 4
    sides: both
    history: ["(Prothèses mammaires bilatérales|Implants bilatéraux|Augmentation mammaire bilatérale) (depuis|en) {year}."]
    trace: ["(Implant|Prothèse) en position rétro-pectorale, (de contours réguliers|sans signe de rupture)."]
  - weight: 2
    sides: both
    reasons: *watch
    history: ["(Tumorectomie|Zonectomie) {side_f} en {year}, puis (tumorectomie|zonectomie|même geste) à {other_f} deux ans plus tard."]
    trace: ["(Cicatrice stable|Clips chirurgicaux|Remaniements post-opératoires)(, sans récidive|)."]

# What the study shows in one breast, with its ACR class.
lesions:
  - {weight: 66, acr: 1, says: []}
  - weight: 24
    acr: 2
    says:
      - (Kyste simple|Ganglion intramammaire|Adénofibrome calcifié) de {mm} mm (dans le|du) {quadrant}.
      - (Quelques|Rares) calcifications (vasculaires|rondes éparses), (bénignes|sans caractère suspect).
  - weight: 6
    acr: 3
    says: ["(Masse ovale circonscrite|Asymétrie focale) de {mm} mm (dans le|du) {quadrant}, probablement bénigne."]
  - weight: 4
    acr: 4
    says:
      - (Foyer|Amas) de microcalcifications (polymorphes|amorphes) sur {mm} mm (dans le|du) {quadrant}.
      - Distorsion architecturale du {quadrant}, (évoquant une cicatrice radiaire|sans explication).
proven: {acr: 6, says: ["Masse (spiculée|irrégulière) de {mm} mm (dans le|du) {quadrant}, déjà biopsiée."]}
advice:
  1: ["(Prochain dépistage|Contrôle) dans {interval}.", "Pas d'anomalie suspecte."]
  2: ["(Prochain examen|Contrôle) dans {interval}.", "Aspect (bénin|rassurant)."]
  3: ["Contrôle (rapproché|) (à|dans) six mois."]
  4: ["(Biopsie|Prélèvement percutané) à (programmer|organiser)( ; une exérèse sera discutée selon le résultat|)."]
  6: ["(Repérage à prévoir avant l'intervention|Dossier présenté en réunion de concertation)."]

reasons: ["(Dépistage organisé|Dépistage individuel|Mastodynies|Contrôle systématique|Bilan de routine)."]
technique: ["(Incidences de face et obliques|Face et oblique externe|Mammographie numérique)(, avec tomosynthèse|, complétées par une échographie|)."]
density: ["(Densité mammaire de type|Glande de densité|Trame de type) {type}."]
clear:
  - (Aspect|Examen|Parenchyme) sans anomalie.
  - (Pas de|Absence de) (masse|surcroît d'opacité|distorsion)(, ni de microcalcifications suspectes|).
  - Aucune (image|lésion|opacité) (suspecte|décelable).
closing:
  - (Aires|Creux) axillaires libres.
  - (Plans cutanés fins|Revêtement cutané régulier)(, mamelons en place|).
measurements: ["(Dose glandulaire moyenne|DGM) : {dose} mGy, (épaisseur comprimée|épaisseur sous compression) {thickness} mm."]
quadrants: [quadrant supéro-externe, quadrant supéro-externe, quadrant supéro-interne, quadrant inféro-externe,
  quadrant inféro-interne]
