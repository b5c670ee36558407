name: breast-surgery-fr
description: >-
  Earlier breast surgery and its side, in French mammography reports. History and indication sections count.
  The tree and the terms are Goldread's own and await a radiologist's review.
language: fr
ignore_sections: []
# Surgery on another organ is the main source of false alarms.
ignore_sentences:
  - >-
    (ovaire|ovarien|utérus|utérin|col|endomètre|fibrome|trompe|thyroïde|thyroïdien|goitre|côlon|colique|rectum|sigmoïde|estomac|
    gastrique|bariatrique|vésicule|foie|hépatique|pancréas|rein|rénal|vessie|prostate|poumon|pulmonaire|cœur|cardiaque|coronaire|
    valve|valvulaire|aorte|aortique|hanche|genou|épaule|coude|poignet|carpien|main|pied|cheville|jambe|bras|fémur|rachis|dos|lombaire|
    cervical|hernie|cerveau|cérébral|œil|cataracte|oreille|cochléaire|dentaire|parotide|larynx|orl|visage|nez|abdominal|abdomen|
    pelvien|pelvis|digestif|gynécologique|orthopédique|thoracique|varice|mélanome|appendicite|césarienne|contraceptif|lymphome|hodgkin|
    hystérectomie|ovariectomie|annexectomie|thyroïdectomie|*colectomie|néphrectomie|cholécystectomie|lobectomie|appendicectomie|
    myomectomie|gastrectomie|conisation|sternotomie|thoracotomie|pontage|pacemaker|sleeve|abdominoplastie|pth|ptg|
    amygdale|végétation|dent|sinus|auditif|ménisque|ligament|tendon|doigt|orteil|hallux|clavicule|humérus|tibia|vertèbre|vertébral|
    méningiome|hypophyse|surrénale|rate|intestin|intestinal|œsophage|hémorroïde|prolapsus|endométriose|carotide|vasculaire|
    paupière|joue|lèvre|cuisse|cuir chevelu|basocellulaire|naevus)
keep_sentences:
  - (sein|mammaire|mamelon|aréole|*aréolaire|quadrant|qse|qsi|qie|qii|adénofibrome|fibroadénome|axillaire|conservateur|conservatrice|sentinelle)
  - (mastectomie|mammectomie|tumorectomie|zonectomie|quadrantectomie|pyramidectomie|patey|mastopexie|mammoplastie)
labels:
  - key: surgery
    title: Chirurgie mammaire
    definition: >-
      Tout geste déjà réalisé sur le sein de la patiente et qui en modifie le tissu, y compris la radiothérapie, les
      implants et la chirurgie esthétique. Une biopsie à l'aiguille ou une chirurgie seulement prévue ne compte pas.
    kind: flag
    terms:
      - (*mastectomie|mammectomie|tumorectomie|zonectomie|quadrantectomie|pyramidectomie|segmentectomie|nodulectomie|kystectomie)
      - (patey|halsted|pamectomie|galactophorectomie|mastopexie|mammoplastie|mastoplastie|oncoplastie|oncoplastique|plastie)
      - (chirurgie|chir|opéré|réopéré|opération|exérèse|résection|excision|tumorectomisé|mastectomisé)
      - (intervention|biopsie|reprise|traitement|geste|cicatrice|clip|agrafe|remaniement|séquelle|antécédent|ablation|drainage|site) (chirurgical|chir)
      - (chirurgicalement|(voie|abord|cure|correction|prise en charge antérieure) chirurgical|réintervention|réexcision)
      - (cure|incision|mise à plat) (chirurgicale|d'un abcès|d'abcès)
      - traité (de (façon|manière) conservatrice|par rayons)
      - (remaniement|séquelle) cicatriciel
      - même (geste|intervention)
      - intervention (mammaire|(sur|du|au|des|aux) (|le|les) (|deux) sein)
      - (traitement|ttt|trt) (conservateur|radical|radio chirurgical|radiochirurgical)
      - (ablation|amputation) ... (sein|nodule|adénofibrome|fibroadénome|kyste|papillome|tumeur|lésion|mamelon|masse)
      - (radiothérapie|rte|rth|curiethérapie|irradié|irradiation (mammaire|du sein|des seins|pariétale|de la paroi)|post radique|postradique)
      - (post (op|opératoire|chirurgical|thérapeutique)|postopératoire|postchirurgical|séquelle thérapeutique)
      - (lit|site|cicatrice|clip|zone|loge|foyer) opératoire
      - (prothèse|implant|expandeur|lipofilling|lipomodelage|diep|lambeau|symétrisation)
      - (réduction|augmentation|reconstruction|lifting) (mammaire|du sein|des seins|des deux seins)
      - sein reconstruit
      - (prothèse|implant) ... (retiré|enlevé|explanté|déposé)
      - (retrait|ablation|explantation|dépose) ... (prothèse|implant)
      - (nodule|adénofibrome|fibroadénome|papillome|tumeur|kyste|sein|cancer|*carcinome|lésion|masse|boule) ... ... (retiré|enlevé|réséqué|extirpé)
      - (retiré|enlevé) (un|une|le|la|l') (nodule|adénofibrome|fibroadénome|papillome|tumeur|kyste|sein)
      - curage (|ganglionnaire) axillaire
      - (capsulectomie|hémimammectomie|amputé|pexie|round block|cure de ptôse|conservation mammaire|recoupe|reprise (des|de) berges)
      - (cryoablation|cryothérapie|radiofréquence|radique|*radiothérapique|boost|prothétique|périprothétique)
      - (antécédent|atcd|séquelle|remaniement|geste|suite|stigmate|pièce|cavité|modification|trajet|abord) (opératoire|chirurgical)
      - (injection|transfert|greffe) (de graisse|graisseux|adipeux)
      - (sein|abcès|hématome) ... (incisé|reconstruit|drainé au bloc|mis à plat)
      - (seins ... (une|de|d'une) réduction|réduction (bilatérale|esthétique)|augmentation (bilatérale|esthétique) par)
      - (l'|une|son|cette|première|dernière|précédente|ancienne|deux|plusieurs|d'|post) intervention
      - (irradiation|séances de rayons|cobalt|cobaltothérapie)
      - reconstruction (par|immédiate|différée|secondaire|autologue)
      # Only a treated breast can be free of these.
      - >-
        (pas|sans|absence|aucun|aucune) (|de|d') (|signe (de|d')) (rupture|complication|collection|épanchement|hématome|sérome|anomalie|fuite|récidive)
        (|de|d') (prothèse|implant|prothétique|périprothétique|péri prothétique|post opératoire|postopératoire|intracapsulaire|extracapsulaire)
    except:
      - (consultation|avis|service|équipe|rendez vous) (|de|en) (chirurgie|chir)
      - (adressé|orienté) (en|pour) chirurgie
      - (*mastectomie|tumorectomie|zonectomie|exérèse|chirurgie|reconstruction) ... à discuter
      - tumorectomie (rénale|hépatique|cérébrale|ovarienne|parotidienne|pulmonaire)
      - implanté*
      - (dose|douleur|mastodynie|exposition|faible|moindre) ... irradiation
      - irradiation (vers|au bras|dans le bras|à l'épaule|axillaire)
      - (oppose|obstacle|contre indication|prête|favorable) (à|pour) (l'|une|la) (intervention|chirurgie|opération)
      - (nodule|adénofibrome|fibroadénome|papillome|kyste|lésion|masse) ... ... (retiré|enlevé) ... (macrobiopsie|aspiration|mammotome)
      - (clip|harpon|drain|repère|marqueur) ... (retiré|enlevé)
      - (repérage|harpon|adressé|hospitalisé|convoqué|bilan) ... pour (|une) (*ectomie|chirurgie|exérèse|réduction|augmentation|reconstruction|plastie) (|mammaire)
      - (radiothérapie|irradiation) (médiastinale|pelvienne|cérébrale|cervicale|en mantelet)
      - reconstruction (tomographique|de tomosynthèse|2d|3d|synthétique)
      - (remaniement|séquelle) cicatriciel ... (*biopsie|biopsique|traumatisme|traumatique|abcès|mastite|brûlure)
      - (douleur|mastodynie) ... irradié
      - (macrobiopsie|microbiopsie) exérèse
      - implant (contraceptif|progestatif|dentaire|cochléaire)
      - (exérèse|ablation|résection) ... (macrobiopsie|aspiration|percutané|mammotome)
      - (chirurgie|chir|opéré|opération|exérèse|prothèse|radiothérapie|intervention|plastie|résection|kystectomie) (|totale) (|de|du|des|d'|au|pour|sur) (|la|l'|le|un|une) (|cancer|kyste|nodule|tumeur|canal) (|de|du) (|la|l') (ovaire|utérus|thyroïde|côlon|rein|poumon|hanche|genou|épaule|carpien|hernie|cardiaque|abdominal|pelvien|bariatrique|ovarien)
      - (ovaire|utérus|thyroïde|côlon|rein|poumon|hanche|genou|épaule|carpien|hernie|mélanome) (|droit|gauche) (opéré|irradié|traité par (chirurgie|radiothérapie))
  - key: side
    title: Côté
    definition: Le sein opéré. Un geste à droite et un autre à gauche donnent « both ».
    kind: choice
    parent: surgery
    options:
      left: [gauche, g, gche, gch, sg, qseg, qsig, qieg, qiig]
      right: [droit, d, dt, dte, drt, sd, qsed, qsid, qied, qiid]
      both:
        - bilatéral
        - bilatéralement
        - bilat
        - (deux|2) (seins|côtés|implants|prothèses)
        - (chaque|chacun des) (sein|côté)
        - de part et d'autre
        # The star keeps these from matching their singulars.
        - (prothèses*|implants*|(réduction|lifting|augmentation|plastie|reconstruction|irradiation|opération|opéré|chirurgie) des seins)
        - double (mastectomie|mammectomie)
    # "Cancer du sein droit. Traitement par tumorectomie." names the side only once.
    fallback:
      - (côté|latéralité|cicatrice|cicatriciel|remaniement)
      - (cancer|*carcinome|néoplasie|néo|k|tumeur|cci|cli|ccis|adénofibrome|fibroadénome|papillome|abcès)
      - (sein|lésion) traité
      - (séquelle|séquellaire|capsulaire|cytostéatonécrose|kyste huileux|sérome|lymphocèle|fibrose|rétraction)
      - "(sein|localisation|siège) (|concerné|atteint) :"
    except:
      - (mammographie|mammo|échographie|écho|irm|tomosynthèse|examen|incidence|cliché|bilan) (|mammaire|numérique|de dépistage|de contrôle|de surveillance) (|unilatérale|unilat) (bilatérale|bilat|gauche|droite|g|d)
      - (acr|birads|bi rads|acr1|acr2|acr3|acr4|acr5|acr6) (|1|2|3|4|5|6) (|à|des) (bilatéral|bilat|gauche|droite|g|d|deux côtés)
      - (prothèses*|implants*) (|mammaires) (:|(|à) (gauche|droite))
      - (densité|type) (|mammaire|de type) d
      - (ovaire|rein|poumon|pulmonaire|hanche|genou|épaule|carpien|ovariectomie|annexectomie|néphrectomie|*colectomie|lobectomie|pth|ptg) (|total|supérieur|inférieur) (droit|gauche|bilatéral|d|g)
