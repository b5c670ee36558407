# README.md explains each field. <name> stands for one of the sets; [ and ] for round brackets.
format: 1
name: French
code_page: cp1252
open_list: 0
spellings: {oe: e}
homographs: {suspecté: soupçonné, suspectés: soupçonnés}
endings:
  {eaux: eau, aux: al|au, ales: al, ale: al, elles: el|eau, elle: el|eau, euses: eux, euse: eux, eux: eux|eu, ives: if, ive: if,
   ennes: en, enne: en, ieres: ier, iere: ier, ees: e, ee: e, es: e|, s: "", e: e|}
abbreviations: [vs, cf, ex, p.ex, dr, pr, mme, mlle, env, c.a.d, chir, atcd, sd, susp, prob, st, ste, réf, mat, pat, fam]
final_abbreviations:
  [etc, cm, mm, ml, dt, dte, dr, drt, g, d, gche, gch, bilat, unilat, sup, inf, ant, post, ext, int, lat, méd, op,
   perso, microcalc, mammo, écho, max, min]
connectors:
  - (le|la|les|un|une|de|du|des|au|aux|à|en|dans|sur|sous|par|pour|avec|sans|chez|entre|vers|après|avant|depuis)
  - (et|ou|ni|mais|ne|qui|que|dont|est|sont|été|ce|cet|cette|ces|sa|son|ses|votre|notre|il|elle|on|se|si|versus)
headings:
  indication:
    - (indication|motif)(|s)(| clinique| cliniques| de l'examen| de la demande| de consultation| d'examen)
    - (renseignement|information|donnée|contexte)(|s)(| clinique| cliniques)
    - (clinique|question|question posée|demande)
  history:
    - (antécédent|antécédents|atcd|atcds)(| personnel| personnels| perso| médicaux| chirurgicaux)
    - (anamnèse|historique|histoire|histoire clinique|histoire de la maladie|autres antécédents)
  family:
    - "(antécédent|antécédents|atcd|atcds|histoire|anamnèse|contexte) (fam|familial|familiale|familiaux)"
    - famille
    - hérédité
  comparison:
    - (comparaison|comparatif|examen de comparaison|examen antérieur|examens antérieurs|examen précédent|antériorité|antériorités)
  technique: [(technique|techniques|protocole|incidences|dosimétrie|méthode|technique d'examen)]
  findings: ["(résultat|description|constatation|observation|interprétation)(|s)", compte rendu]
  impression: [(conclusion|conclusions|en conclusion|au total|synthèse|impression|résumé|en résumé|avis)]
  recommendation: [(recommandation|recommandations|conduite à tenir|cat)]
heading_words:
  family: familia(l|le|ux|les)|fam|famille
  recommendation: recommandation*
  indication: >-
    indication*|motif*|demande|clinique*|question*|symptôme*|symptomatologie|justification|raison*|prescription|
    prescripteur|renseignement*|suspicion|hypothèse*|admission
  findings: résultat*|constatations
  impression: conclusion*
  history: antécédent*|atcd*|histoire|anamnèse
  comparison: comparaison*|comparatif*
  technique: technique*|protocole
paired_organs: [sein, poumon, côté, rein, aisselle, hémithorax, mammographie, mammo]
relatives: [mère, père, sœur, frère, tante, oncle, grand-mère, grand-père, cousine, cousin, nièce, neveu, maman, jumelle, demi-sœur, mari, épouse]
relative_sentences:
  - "Sa mère a eu : {term}."
  - "{term} chez la mère."
  - "Antécédent familial de {term}."
  - "Sa sœur a été traitée pour {term} à 45 ans."
  - "{term} chez une tante maternelle."
scale_cues:
  category: [(catégorie|catégories|cat|classe|classification|score|grade|niveau|type|évaluation|stade)]
  filler:
    - (final|finale|global|globale|acr|bi rads|birads|examen|bilan|mammographie|échographie|irm|scanner|compte rendu|résultat|l'|d'|côté|deux|lors|selon)
    - (classé<e>|coté<e>|catégorisé<e>|considéré<e>|rendu<e>|comme|correct<e>)
    - (normal|bénin|bénigne|probablement|suspect<e>|malin|maligne)
  past:
    - (précédemment|antérieurement|auparavant|initialement|anciennement|précédent<e>|antérieur<e>|initial|initiale|dernier|dernière|ex|ancien|ancienne)
    - (par erreur|à tort|erroné<e>)
  from: [(contre|au lieu (de|d')|à la place (de|d')|(passé<e>|passant|passe|passage|reclassé<e>|déclassé<e>) (de|d')|remplace|versus)]
  dated: [(était|étaient|il y a|l'an dernier|antécédent|adressée pour|reconvoquée), (en|du|de) (|<number>|<number> / <number>) (|/) (19*|20*)]
  now:
    - (est|sont|reste|restent|actuel|actuelle|nouveau|nouvelle|donc)
    - (précédemment|antérieurement) (décrit<e>|biopsié<e>|visualisé<e>|signalé<e>)
    - (par rapport|comparativement|depuis) (|à|au|aux) (|l'|le|la) (|examen|bilan|mammographie) (précédent<e>|antérieur<e>|dernier)
  same: [(inchangé<e>|stable|sans changement|comme précédemment|comme auparavant)]
  becomes:
    - (désormais|actuellement|maintenant|aujourd'hui|ce jour|devient|devenu<e>|à présent)
    - (reclassé<e>|déclassé<e>|surclassé<e>|requalifié<e>|corrigé<e>|modifié<e>|rétrogradé<e>) (|en)
    - (il faut|il fallait|) lire
  denial: [(pas|non|sans|ni|aucun|aucune)]
  supposed: ["(^|,|;|[|mais|et) (si|en cas)", (serait|deviendrait|sera) (|reclassé<e>|classé<e>)]
  correction: [(addendum|additif|rectificatif|rectification|correctif|correction|erratum|avenant)]
  original: ["^ compte rendu (initial|original|d'origine) (:|$)"]
  legend: [(légende|rappel|catégories|définitions|échelle)]
plan_cues:
  advice:
    - (|<be>|sera|serait) (recommandé<e>|conseillé<e>|préconisé<e>|souhaitable|nécessaire|indiqué<e>|prévu<e>|programmé<e>|proposé<e>|justifié<e>|requis<e>|demandé<e>)
    - (à (prévoir|programmer|réaliser|faire|organiser|contrôler|recontrôler|surveiller|compléter|poursuivre|refaire)|s'impose)
    - (sera|doit être|devra être) (réalisé<e>|effectué<e>)
  advice before:
    - (recommande|recommandons|conseille|conseillons|préconise|préconisons|propose|proposons|prévoir|programmer|poursuivre|poursuite|justifie|justifiant|nécessite|nécessitant|mérite|méritant|compléter|intérêt|indication (à|d')|nécessité|prochain|prochaine)
  doubt:
    - (pourrait|pourra|peut) (être (utile|envisagé<e>|discuté<e>|proposé<e>|réalisé<e>)|se discuter|s'envisager)
    - (à (discuter|envisager)|éventuel|éventuelle|éventuellement|optionnel|optionnelle|facultatif|facultative|serait utile)
  doubt before: [(envisager|discuter)]
  condition: [(si|en cas)]
  refusal:
    - (pas|non|plus) (nécessaire|indiqué<e>|recommandé<e>|justifié<e>|utile|requis<e>|prévu<e>)
    - (inutile|refusé<e>|annulé<e>)
    - ": (aucun|aucune|non) $"
  refusal before: [(pas (d'indication|lieu|besoin|de nécessité)|(nécessite|nécessitant|justifie|justifiant|recommandons) (pas|aucun|aucune))]
  denial: [(pas|sans|aucun|aucune|ni)]
  due:
    - (dans|à|d'ici|sous|après) (|environ) (<number>|un|une|deux|trois|quatre|six|douze) (|<number>|(à|ou) (<number>|six|douze)) (jours|semaine|semaines|mois|an|ans)
    - (annuel|annuelle|tous les|rapproché<e>|habituel|habituelle|après traitement|à distance)
  done before:
    - (précédent<e>|dernier|dernière|ce|cet|cette|sur|depuis|lors|par rapport|comparativement|comparaison|comparé<e>|antécédent|visible (au|en|à))
  done:
    - (précédent<e>|antérieur<e>|actuel|actuelle|initial|initiale|de ce jour|montre|montrait|retrouve|retrouvait|confirme|daté<e>|il y a|a été réalisé<e>|normal|normale)
    - (de|du|d') (|<number>) (|/) (|<number>|*bre|*ier|mars|avril|mai|juin|juillet|août) (|/) (19*|20*)
  break: [(mais|cependant|toutefois|sinon)]
  sequel: [(contrôle|surveillance|suivi|réévaluation)]
  study: [(scanner|tdm|irm|tep|échographie|radiographie|mammographie|biopsie)]
sets:
  start: "^|:"
  end: $|,|;|]
  de: de|d'|du|des
  e: "|e|s|es"
  be: est|sont|était|étaient|a été|ont été|avait été|semble|semblent|paraît|apparaît|reste|restent|fut
  ne: ne|n'
  aux: est|sont|était|étaient|a|ont|avait|avaient|semble|semblent|paraît|apparaît|s'est|se sont
  seen: >-
    visible|visibles|visualis*|retrouvé<e>|décelable|décelables|décelé<e>|objectivé<e>|identifié<e>|identifiable|identifiables|
    individualis*|vu<e>|observé<e>|noté<e>|constaté<e>|détecté<e>|détectable|détectables|perceptible|perceptibles|
    palpable|palpables|palpé<e>|présent<e>|confirmé<e>|démontré<e>|mis<e> en évidence|réalisé<e>|en place|retenu<e>|
    apparent<e>|rapporté<e>|signalé<e>
  quite: "|formellement|totalement|complètement|entièrement|clairement|nettement|actuellement|désormais|encore|toutefois|cependant|quant à lui"
  gone: disparu<e>|résolu<e>|résorbé<e>|retiré<e>|enlevé<e>|ôté<e>|ablaté<e>|déposé<e>|explanté<e>
  going: disparition|résolution|résorption|retrait
  excluded: exclu<e>|éliminé<e>|écarté<e>|infirmé<e>
  exclude: exclure|éliminer|écarter
  family: <relative>|sœurs|frères|tantes|cousines|nièces|parents|parente|apparentée|apparentées|amie|voisine|collègue
  child: fille|filles|fils
  change: >-
    modification|modifications|changement|changements|majoration|augmentation|aggravation|progression|évolution|
    évolutivité|diminution|régression|amélioration|variation|croissance|extension|déplacement|réduction|disparition|résolution
  degree: "|significative|significatif|significatives|notable|notables|nette|franche|majeure|évidente|*ble|*bles|en taille|de taille"
  number: 1*|2*|3*|4*|5*|6*|7*|8*|9*|0*
  distance: >-
    (de|d') (|environ) (|<number>|un|deux|trois|quelques|plusieurs) (*cm|*mm|centimètre*|millimètre*)
  back: >-
    reposé<e>|remis<e>|remplacé<e>|changé<e>|repositionné<e>|réinséré<e>|réintroduit<e>|réapparu<e>|récidivé|reconstitué<e>
word_classes:
  answer: oui|non|aucun|aucune|néant|présent|présente|absent|absente|positif|négatif|o|n
  filler: >-
    il|n'|y|en|a|est|sont|été|de|d'|signe|signes|argument|visible|visibles|décelable|décelables|retrouvé<e>|vu<e>|connu<e>|
    notable|notables|rapporté<e>|signalé<e>|ce|jour|à|actuellement|désormais|complètement|totalement|particulier|
    particuliers
  noun: >-
    *thorax|*tion|*tions|*sion|*sions|*ite|*asie|*mégalie|*pathie|*ectomie|épanchement|foyer|œdème|pneumonie|fracture|masse|
    nodule|nodules|pleural|pulmonaire|suspect<e>|anomalie|récidive|aigu
  opener: pas|absence|petit|petite|discret|discrète|présence
  continuation: ou|ni|et|de|d'|du|des|en|à|avec|notamment|particulièrement
  aspect: >-
    modification|changement|majoration|augmentation|progression|taille|portion|partie|composante|trajet|contour|contours|
    calcification|excavation|complication|complications|déplacement|plicature|coudure|migration|rupture|fuite|malposition|
    cause|extrémité|bout|pointe|plicatures|coque|dégonflement
  part: rompu<e>|déplacé<e>|coudé<e>
  novelty: nouveau|nouveaux|nouvel|nouvelle|nouvelles|supplémentaire|supplémentaires|nouvellement|autre|autres
  length: "*mm|*cm|millimètre*|centimètre*"
  threshold: supérieur<e>|plus
  procedure: >-
    scanner|tdm|irm|échographie|contrôle|*biopsie|chirurgi*|*ectomie|*otomie|*plastie|*scopie|*thérapie|pose|drainage|drain|
    retrait|exérèse|ablation|reconstruction|traitement|intervention|réduction
  limit: limit*|sensibilité|sensible|gên*|empêch*|difficile|rédui*|diminu*|insuffisant*
  within: de|d'|du|des|dans
  holds: contient|présente|montre|siège|on|il
  beside: >-
    projection|projet*|regard|dessus|dessous|contact|adjacent*|près|proximité|envahi*|refoul*|comprim*|vers|cancer|
    carcinome|primitif|origine|antécédent*|chirurgie
  reporting: note|retrouve|observe|existe|visible|visibles|silhouette|médiastin|persiste|absence|présence
  heading: >-
    examen|consultation|patient|patiente|médic(al|ale|aux|ales)|information*|donnée*|contexte|diagnostic|diagnostique|
    résumé|tableau|éléments|signes|personnel*|pertinent*|actuel*|radiologique*|principal*|l'|d'|posée|maladie
  request: diagnostic|information*|contexte|problème
  definite: ce|cette|connu<e>|droit<e>|gauche
cues:
  negation before:
    - (pas|sans|aucun|aucune|aucuns|aucunes|ni|jamais|nul|nulle|absence|zéro|nie|niait)
    - (pas|absence|jamais|indemne|indemnes|exempt<e>|dépourvu<e>|libre|libres) <de>
    - (pas|sans|absence|aucun|aucune|ni) (|de|d') (antécédent|antécédents|atcd|notion|histoire) (|personnel|personnels|connu) (|<de>)
    - (pas|sans|absence|aucun|aucune|ni) (|de|d') (signe|signes|argument|arguments|image|images|élément|éléments) (|en faveur|pour|évocateur|évocateurs) (|<de>)
    - <ne> (|y) (a|avait|existe|voit|retrouve|retrouvons|note|observe|visualise|montre|présente|persiste) plus
    - (^|,|:) plus <de>
    - (|<be>|est revenu<e>) (négatif|négative|négatifs|négatives) pour
    - <ne> <aux> (pas|plus) (|été) <seen> (de|d')
    - (permet|permettant|permis|permettent) d' <exclude>
    - (élimine|éliminant|éliminait|exclut|excluant|excluait|écarte|écartant|infirme|infirmant|plutôt que|plutôt qu'|au lieu de)
    - (a|ont|avait) <quite> (exclu|éliminé|écarté)
    - non (associé<e> à|accompagné<e> <de>|compliqué<e> <de>)
    - avec (absence|aucun|aucune)
    - (il|ce|on|elle) <ne> <aux> pas (|été) <seen>
    - <ne> (a|ont|avait|avons|ai) pas (retrouvé|objectivé|identifié|observé|noté|constaté|détecté|décelé|confirmé|mis en évidence)
    - (pas|sans|absence|aucun|aucune|ni) (|de|d') (visualisation|visibilité|individualisation|mise en évidence|récidive|réapparition|persistance|trace) <de>
    - rien (ne|n')
    - non encore
    - ": (négatif|négative) pour"
    - (vierge|vierges|naïve|naïf) <de>
    - (sans|pas de) composante (de|d')
  negation after:
    - <ne> <aux> <quite> (pas|plus|jamais) <quite> (|été|pu être) <seen>
    - <ne> se (voit|voient|retrouve|retrouvent|visualise|distingue) (pas|plus)
    - <ne> (a|ont) pas (récidivé|réapparu)
    - non (retrouvé<e>|visualisé<e>|objectivé<e>|identifié<e>|individualisé<e>|confirmé<e>|réalisé<e>|vu<e>|décelé<e>|visible|visibles|décelable|mis<e> en évidence)
    - <aux> <quite> (|été) <quite> (<gone>|<excluded>)
    - <aux> (complètement|totalement|entièrement) régressé
    - <aux> régressé (complètement|totalement|en totalité)
    - <be> absent<e>
    - (absent<e>|négatif|négative|négatifs|négatives|néant|<gone>|<excluded>) (<end>|et|ce jour|depuis|par|en|le|à droite|à gauche)
    - (peut|peuvent) être <quite> <excluded>
    - en (résolution|régression) (complète|totale)
    - ": (non|n|0|aucun|aucune|aucuns|aucunes|jamais|nul|nulle|ras|absence|pas) <end>"
    - ": (absent<e>|néant|négatif|négative)"
    - (non|aucun|aucune) $
    - ": (pas de|sans|absence de|aucun|aucune) (trait|signe|signes|image) (|<seen>) <end>"
    - "? non <end>"
    - (|<aux>) (|été) (complètement|totalement|entièrement) (drainé<e>|évacué<e>|asséché<e>|recollé<e>)
    - (n'existe plus|n'existent plus|n'est plus là|fait défaut) <end>
  removal before:
    - <going> (|complète|complet|totale|total) <de>
    - (régression|nettoyage|levée|assèchement) (complète|complet|totale|total) <de>
    - ablation <de> (|la|l'|ce|cette) (drain|drains|sonde|sondes|cathéter|cathéters|voie|chambre|matériel|tube|picc|fils|agrafes)
  negation next: [non]
  hedge before:
    - (possible|possibles|possiblement|probable|probables|probablement|vraisemblable|vraisemblables|vraisemblablement|peut être|sans doute)
    - (éventuel|éventuelle|éventuels|éventuelles|éventuellement|douteux|douteuse|présumé<e>|hypothétique|a priori)
    - (suspicion|hypothèse|possibilité|éventualité|présomption|doute) (|<de>|sur|quant à)
    - (suspect<e>|évocateur|évocatrice|évocateurs|évocatrices|suggestif|suggestive) <de>
    - (évoque|évoquent|évoquant|évoquait|évoquaient|évoquer|évoqué|suggère|suggèrent|suggérant|suggérait|suspecter|suspecte un|suspecte une|craindre)
    - (pouvant|peut|peuvent|pourrait|pourraient|pouvait|semble|semblant) (correspondre à|traduire|représenter|s'agir|être en rapport avec|être lié<e> à)
    - (pourrait|pourraient|compatible avec|compatibles avec)
    - (<ne>|sans) (|peut|pouvant|pouvons|pouvoir|permet|permettant|permettent|saurait) (|pas) (|de|d') <quite> <exclude>
    - <ne> (exclut|élimine|écarte|excluant|éliminant|excluent) pas
    - (difficile|impossible|pas possible) (de|d') <exclude>
    - diagnostic différentiel
    - (on discute|fait discuter|faisant discuter)
    - (n'est pas (certain|sûr|clair)|est (possible|probable|difficile de (dire|savoir))|se peut|ne peut (dire|affirmer)) (que|qu'|si|s') (|il (existe|y ait|y a|s'agisse d'|s'agit d'))
    - (soupçonné<e> (un|une)|(fait|faisant|font) penser à|autre (hypothèse|possibilité) :)
  hedge after:
    - <ne> (<aux>|peut|peuvent|pouvant|saurait) <quite> (|pas) <quite> (|pu) (|être|été) <quite> <excluded>
    - (non|pas) <quite> <excluded>
    - (|<be>|<ne> <aux> pas) à <exclude>
    - <be> (|très|fort|peu|plus|moins|le plus|également) (possible|probable|possibles|probables|vraisemblable|suspectée|suspectées|évoqué<e>|douteux|douteuse|incertain<e>|envisageable)
    - (|très|peu) (possible|possibles|probable|probables|vraisemblable|suspectée|suspectées|douteux|douteuse|incertain<e>|à confirmer|à discuter|à évoquer) (<end>|du|de la|des|à|au|dans|en|sur)
    - "? (|]) $"
    - (doit|doivent|devra|devrait) être <quite> <excluded>
    - (|<be>) (|fortement|cliniquement|également) (soupçonné<e>|suspectée|suspectées)
    - <be> (une|une autre|l'autre) (possibilité|hypothèse|éventualité)
  hedge either: [(versus|vs)]
  hedge beside: [ou, et/ou, "?", (possible|probable|possibles|probables)]
  hypothetical before:
    - (si|s' il|en cas|au cas où|dans l'éventualité|dans l'hypothèse)
    - (pour|afin de|afin d') (|mieux) (<exclude>|rechercher|dépister|prévenir|éviter)
    - (à la recherche|recherche|dépistage|risque|risques|prévention|prophylaxie|en vue|en prévision|dans l'attente|en attente) <de>
    - (projet|projets|discussion|décision|décider|proposition|demande|souhait|désir|perspective) (<de>|:)
    - (une|pose l'|posé l'|pas d'|:|,|^) indication (<de>|à)
    - (avant|préalable à|candidate à|candidat à|programmé<e> pour|prévu<e> pour|futur<e>|prochaine)
    - (envisageant|souhaitant|désirant|refusant|envisage|envisageons|souhaite|souhaiterait|désire|propose|proposons|proposer|recommande|recommandons|conseille|conseillons|préconise|préconisons|prévoir|programmer|refuse|refusé|refus)
    - (va|doit|devra|devrait) (subir|bénéficier|être|avoir)
    - (sera|seront|bénéficiera|subira|nécessitera)
    - indication (opératoire|chirurgicale)
    - si (|des|un|une) (signe|signes) <de>
    - (permettrait|permettra) (de|d') <exclude>
    - (justifiant|justifie|nécessite|nécessitant|relève d'|relevant d') (une|un)
    - "(prévu<e>|programmé<e>|envisagé<e>|proposé<e>) :"
    - (sensibilité|sensible) (|limitée|faible|réduite) (pour|dans) (|la détection <de>|détecter)
    - (peut|peuvent|pouvant) (masquer|méconnaître|cacher)
    - (normal|normale) <ne> (exclut|élimine|écarte) pas
    - (la veille|en amont|dans la perspective|dans l'optique) <de>
    - (autorise|autorisant|permettrait|permettra|impose|imposerait) (un|une)
    - (accessible|éligible|favorable|opposée) à (un|une|la|l')
    - (peut|peuvent) (simuler|mimer)
    - (hésite|hésitation|hésitant|choix|choisir) (entre|sur)
    - (réfléchit|réflexion|songe|consent|s'oriente|s'orienter|orientation) (à|sur|vers)
    - (option|alternative|éventualité|possibilité|opportunité) (d' (un|une)|:)
    - (attend|demande|prévoit|prévoyons|projette|a accepté) (un|une|sa|son)
    - (renonce|renoncé|renonçant) (à|au)
    - (|on|nous|il|je) (proposera|proposerons|proposerai|réalisera|réaliserons|envisagera|discutera|faudra|conviendra)
  hypothetical after:
    - (|<be>|sera|seront|serait|a été) (|donc|alors|fortement) (prévu<e>|programmé<e>|envisagé<e>|planifié<e>|proposé<e>|recommandé<e>|conseillé<e>|préconisé<e>|souhaitable|souhaité<e>|refusé<e>|récusé<e>|annulé<e>)
    - (<be>|sera|seront|serait) (nécessaire|nécessaires|indiqué<e>|discuté<e>|requis<e>)
    - (sera|seront|serait|devra être|doit être|pourra être|pourrait être) (|<seen>|effectué<e>|pratiqué<e>)
    - à (prévoir|programmer|organiser|réaliser|planifier|venir|faire|fixer)
    - (en réflexion|en discussion|en attente|en projet|s'impose|prochain|prochaine|prochainement)
    - (|<be>) en cours de (discussion|programmation|réflexion)
    - (|<be>) fixé<e> (au|le|pour)
    - (discuté<e>|évoqué<e>) mais
    - "(prévu<e>|programmé<e>|envisagé<e>|proposé<e>) :"
    - (aura|auront) lieu
    - ": (non (évalué<e>|évaluable|applicable|renseigné<e>|précisé<e>)|sans objet|n / a|nr)"
    - (|<be>) (réalisable|faisable|à l'étude|différé<e>|reporté<e>|décidé<e>)
    - (<ne> <aux> pas|non) (indiqué<e>|nécessaire|justifié<e>|envisagé<e>|prévu<e>)
    - (pourra|pourrait|devra|doit|va|peut) (|alors|donc) être (proposé<e>|discuté<e>|envisagé<e>|programmé<e>)
    - (peut|pourra|pourrait|devra|devrait|doit|va) (|alors|donc) (se|s') (discuter|envisager|justifier|concevoir|imposer|décider|faire)
    - (se discute|se discutera|se justifie|se justifierait|s'imposera|est à discuter|reste à (discuter|décider|définir))
    - (|<be>) (préférable|attendu<e>|inévitable|à considérer)
  relative before:
    - (<family>|(sa|ses|une de ses) <child>|<start> <child>)
    - (antécédent|antécédents|atcd|atcds|histoire|contexte|terrain|notion) (fam|familial|familiale|familiaux)
    - <start> (chez (la|le|sa|son|ses|une|un) <family>|dans (la|sa) famille)
  relative after:
    - chez (|la|le|les|sa|son|ses|une|un|deux|une de ses|plusieurs) (<family>|grand <family>)
    - chez (sa|son|ses|la) <child>
    - (de sa|de son) (<family>|<child>)
    - (dans (la|sa) famille|au premier degré)
    - "[ (|sa|la) (<family>|<child>) (]|,|à|maternelle|paternelle|et)"
  patient:
    - (votre|notre|cette|ce) (patiente|patient)
    - (elle même|lui même|personnel|personnels|personnelle|perso|quant à elle)
    - (,|et|chez) (la patiente|le patient|elle|patiente)
  historical before:
    - (antécédent|antécédents|atcd|notion|séquelle|séquelles|histoire|status) (|<de>)
    - (ancien|ancienne|anciens|anciennes|a subi|a bénéficié)
  historical after:
    - (en|[) (19*|20*)
    - (il y a|dans l'enfance|auparavant|l'an dernier|ancien|ancienne|anciens|anciennes|séquellaire|séquellaires|consolidé<e>)
  ongoing:
    - (grossit|augmente|persiste|progresse|s'aggrave|se majore)
  negative result:
    - (<be>|est revenu<e>|sont revenu<e>) (négatif|négative|négatifs|négatives)
  pseudo:
    - (non|pas) seulement
    - (non|pas) (modifié<e>|évolutif|évolutive|majoré<e>)
    - sans (|aucun) doute possible
    - (sans aucun doute|sans injection|sans contraste|sans préparation|sans particularité|sans difficulté|triple négatif|gram négatif|avant bras|en avant|même si)
    - <ne> <aux> pas <quite> (|été) <quite> (<gone>|régressé)
    - (|<aux>) (non|partiellement|incomplètement|presque|quasi|quasiment|pratiquement|en partie) <quite> <gone>
    - (quasi|presque) <going>
    - <going> (partielle|partiel|incomplète|quasi|presque|progressive)
    - (non|<ne> (était|étaient) pas) <seen> (auparavant|antérieurement|précédemment|sur (le|l'|les) (|cliché|examen|clichés) (précédent|antérieur|précédents|antérieurs))
    - ((accompagné<e>|adressé<e>|amené<e>) (de|par)|selon|d'après) (sa|son|ses|la) (<family>|<child>)
    - il y a (un|une|des)
    - (mère|père) (de famille|de (deux|trois|quatre|cinq|2|3|4|5) enfants|d' un enfant)
    - (doit|doivent|devra|devrait|peut|pourra) être (retiré<e>|enlevé<e>)
    - (|<aux>) (|été) retiré<e> de (quelques|1*|2*|3*|4*|5*)
    # Said of a test or a sample, which is there all the same.
    - (<be>|est revenu<e>|sont revenu<e>) (négatif|négative|négatifs|négatives)
    - "? oui"
    - (sa|son|ses|la|le) (<family>|<child>) (rapporte|signale|décrit|dit|a remarqué|a constaté)
    - (|[) (oui|o) / (non|n) (|])
    - (|<aux>) (|été) (retiré<e>|retrait) <distance>
    - (|<aux>) (|été) (légèrement|un peu) retiré<e>
    - (soupçonné<e>|suspectée|suspectées) de (malignité|récidive)
    - (soupçonné<e>|suspectée|suspectées) (hier|précédemment|initialement|antérieurement|auparavant)
  turn:
    - (mais|cependant|toutefois|néanmoins|en revanche|par contre|pourtant|sauf|hormis|excepté|à part|en dehors|à l'exception|alors que|alors qu'|tandis que|bien que|bien qu'|par ailleurs|si ce n'est)
    - (anomalie|anomalies|lésion|lésions|image|particularité) (que|qu')
  stop:
    - (pas|sans|absence|aucun|aucune|ni) (|de|d') (|signe de|signe d') <degree> <change> <degree> <de>
    - (pas|sans|absence|aucun|aucune|ni) (|de|d') (modification|changement)
    - (pour (lequel|laquelle|lesquels|lesquelles)|justifiant|nécessitant|associé<e> à|car|qui|en raison|à cause|du fait|secondaire à|dû à|due à|présence|persistance|stabilité|notons)
    - (on note|on retrouve|on observe|il existe|il persiste|suivi<e> pour|traité<e> pour|hospitalisé<e> pour|adressé<e> pour|consulte|consulté|admis<e> pour)
    - (et|,) (a (été|eu|présenté|montré|objectivé|révélé|subi|bénéficié)|avait|était|présente|présentait|il|on|montre|montrait)
    - malgré
    - (cause|origine|étiologie) (du|de la|de l'|de cette|de ce)
    - (expliquer|expliquant)
    - (est|a été) (adressé<e>|admis<e>|hospitalisé<e>|suivi<e>)
    - (justifiant|justifie|nécessite|nécessitant) (une|un)
    - (a|ont|ayant|avait) (nécessité|justifié)
    - (limité<e>|gêné<e>|masqué<e>) par
    - (et|avec|puis) (pose|mise en place) <de>
  with:
    - avec
    - puis
    - suivi<e> <de>
    - ", puis"
  shield:
    - (au sein|au niveau|en regard|autour|au contact|à distance|le long|à proximité|au voisinage|lors) <de>
    - (sur|dans) (le|la|l'|les|ce|cette)
    - (depuis|chez|sur|sous|autour)
    - (retirer|avancer|repositionner|remplacer|changer) (le|la|l')
    - (du|des|de (la|l'|ce|cet|cette|ces|sa|son|ses))
    - (site|lit|loge|paroi) (de|d')
    - (évaluation|analyse|appréciation|visualisation) de (la|l')
  or: [ou, ni, et/ou, ", (|notamment|en particulier) (de|d')", "et (de|d')", ", (ou|ni)", /]
  and:
    - et
    - ", et"
    - +
    - ainsi que
    - ainsi qu'
    - comme à
    - puis (à|en)
    - ", puis"
  affirmer:
    - (petit<e>|discret|discrète|discrets|discrètes|minime|léger|légère|modéré<e>|important<e>|volumineux|volumineuse|quelques|multiples)
    - (stable|stables|inchangé<e>|connu<e>|persistant<e>|toujours|seulement|simple|normal|normale)
  describer: [(un|une|le|la|les|l')]
  verb: [(est|sont|était|étaient|reste|restent|persiste|persistent|mesure|mesurant|existe)]
  arrival: [(apparition|réapparition|survenue|constitution|récidive|nouveau|nouvel|nouvelle|résiduel|résiduelle)]
  undoing:
    - (et|mais|,|puis) (|<aux>) (|été) (|ensuite|aussitôt|depuis) <back>
    - (et|avec|puis) (repose|remplacement|(pose|mise en place) d' (un|une) (nouveau|nouvel|nouvelle|autre))
  weighing before:
    - (envisager|discuter)
  weighing after:
    - (|<be>) à (envisager|considérer)
  looking:
    - (détection|évaluation|analyse|appréciation|visualisation) (de|d')
    - détection (du|des)
  link:
    - (en rapport avec|traduisant|correspondant à)
  occasion:
    - (après|post|suite à|pendant|au décours <de>|dans les suites <de>)
  caveat:
    - (peut|peuvent) (passer inaperçu<e>|être (méconnu<e>|masqué<e>|occulte|occultes|invisible|invisibles)|ne pas être <seen>)
  left: [(gauche|gauches|g|gche|gch|lingula|lingulaire|culmen|lsg|lig)]
  right: [(droit|droite|droits|droites|d|dt|dte|drt|lsd|lid|lobe moyen)]
  both:
    - (bilatéral|bilatérale|bilatéraux|bilatérales|bilatéralement|bilat)
    - de part et d'autre
    - (des|les|aux) (deux|2) (côtés|seins|poumons|bases|champs)
  other side: [(controlatéral|controlatérale|controlatéraux), (l'autre) (sein|côté|poumon), (côté|sein) opposé]
