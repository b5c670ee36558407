# ../README.md explains each field. <n> stands for a number with its unit, and <date> for a date.
format: 1
adjectives_follow: true
plurals: [s, x]
singulars: [abcès, us, is, ax]
units:
  mm: [millimètre(|s)]
  cm: [centimètre(|s)]
  days: [jour(|s)]
  weeks: [semaine(|s)]
  months: [mois]
  years: [an(|s), année(|s)]
  HU: [UH, unités Hounsfield]
  "%": [pour cent]
times: [par, sur]
numbers: {un: 1, une: 1, deux: 2, trois: 3, quatre: 4, cinq: 5, six: 6, sept: 7, huit: 8, neuf: 9, dix: 10, douze: 12, dix-huit: 18, vingt-quatre: 24}
periods: {12: [annuel*, tous les ans], 6: [semestriel*], 3: [trimestriel*]}
sets:
  e: "|e|s|es"
  de: de|d'|du|des
  about: "|environ|près de|jusqu' à|approximativement|seulement"
  study: examen|scanner|tdm|irm|échographie|contrôle|bilan|imagerie|mammographie|étude|radiographie
  prior: précédent<e>|antérieur<e>|dernier|dernière|initial<e>
  before: précédemment|auparavant|antérieurement|initialement|avant|anciennement
  month: janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre
  bit: légère|légèrement|discrète|discrètement|nette|nettement|minime|franche|modérée
  lesion: lésion|lésions|image|images|formation|formations|opacité|opacités|foyer|foyers|structure|plage|anomalie|élément
  axis: longueur|largeur|hauteur|épaisseur|grand axe|petit axe|long|large|haut
  region: "lobe|lobes|poumon|poumons|sein|seins|aisselle|côté"
values:
  side left: [gauche, gauches, gche, lsg, lig, rg, lingula, lingulaire*, culmen, culminal*, (sein|rein|poumon|lobe|supérieur|inférieur) g]
  side right: [droit<e>, dt, dte, rd, lsd, lid, lm, (lobe|lobaire) moyen* (|droit<e>), (sein|rein|poumon|lobe|supérieur|inférieur) d]
  side both:
    - (bilatéral*|bilatéraux|bibasal*|bibasaux|bi (basal*|basaux|apical*)|biapical*)
    - deux (côtés|poumons|seins|reins|lobes|champs|ovaires|bases|sommets|apex|surrénales)
    - (prédominant*|plus (marqué<e>|abondant<e>|important<e>)) à (droite|gauche) (|qu' à (droite|gauche))
  zone upper: [supérieur<e>, lsd, lsg, culmen, culminal*, qse, qsi, supéro (externe|interne), supérieur (d|g)]
  zone middle: [lm, (lobe|lobaire) moyen* (|droit<e>), (tiers|champ|et) moyen, médio rénal*]
  zone lower: [inférieur<e>, lid, lig, qie, qii, inféro (externe|interne), inférieur (d|g)]
  zone lingula: [lingula, lingulaire*]
  zone base: [base, bases, basal<e>, basaux, bibasal*, bibasaux, bi (basal*|basaux), deux bases, (*basal)]
  zone apex: [apex, sommet, sommets, apical<e>, apicaux, biapical*, bi apical*, deux (sommets|apex)]
  degree borderline: [limite, limite supérieure de la normale]
  degree mild: [léger, légers, légère, légères, légèrement, discret, discrets, discrète*, minime, minimes]
  degree small: [petit<e>, (faible|petite|minime) abondance, lame, peu abondant<e>]
  degree moderate: [modéré<e>, modérément, moyenne abondance, abondance (moyenne|modérée)]
  degree large: [volumineux, volumineuse*, gros, grosse*, abondant<e>, grande (abondance|taille), massif*, massive*]
  degree severe: [sévère*, majeur<e>, important<e>, marqué<e>]
  change new:
    - (nouveau|nouveaux|nouvel|nouvelle|nouvelles|nouvellement|apparition|apparu<e>|de novo)
    - (non (visible*|présent<e>|retrouvé<e>|décrit<e>)|absent<e>) (<before>|(sur|lors de|lors du) (|le|la|l') (|<study>) <prior>)
  change larger:
    - (|<bit>) (augmentation|augmenté<e>|augmente|augmentent|majoration|majoré<e>|progression|progressé|croissance|grossi|aggravation|doublé)
  change smaller:
    - (|<bit>) (diminution|diminué<e>|diminue|diminuent|régression|régressé|réduction|réduit<e>|amélioration)
    - en (voie de|cours de) (résolution|résorption|disparition)
    - (résolution|disparition|régression) (partielle|quasi complète|presque complète)
  change stable: [stable*, stabilité, inchangé<e>, identique*, superposable*, même taille]
  change resolved: [disparition, disparu<e>, résolution, résolu<e>, résorbé<e>, régression (complète|totale), (complètement|totalement) régressé, plus (visible*|retrouvé<e>|visualisé<e>)]
  changed: [modification*, modifié<e>, changement*, changé, évolution, évolué, évolutivité, évolutif*, variation]
  denial: [pas, sans, ni, aucun<e>, absence]
  denial next: [non]
  nothing:
    - (supérieur<e>|inférieur<e>) (à|ou égal*)
    - (segment|limite|bord|membre|membres|cave|mésentérique) (supérieur<e>|inférieur<e>)
    - (ventricule|oreillette|atrium) (droit<e>|gauche)
    - (au droit|à nouveau|de nouveau|base du crâne|base d' implantation|petit axe|petit bassin|gros (tronc|troncs|vaisseaux)|petites cellules)
    - (augmentation|diminution|majoration) (de|du) (|la) (densité|signal|nombre|rehaussement)
    - (vérifier|confirmer|contrôler|évaluer|juger de|assurer de|en cas de|en cas d'|si) (|la|sa|leur|l') (stabilité|croissance|évolution|augmentation|progression|disparition|stable)
amounts:
  earlier:
    - (contre|pour|vs|versus|<before>|précédent<e>|(taille|mesure|dimensions|diamètre|valeur) <prior>|mesurait|mesuraient|était|étaient|au lieu de) (|:) (|<before>|mesuré<e>) (|à|de) <about> <n>
    - (<prior> <study>|<study> <prior>) [ <n> ]
    - "<n> <before> ($|,|;|]|et|à|sur|contre)"
    - <n> (sur|lors de|lors du|au|à) (|le|la|l') (|<study>) (<prior>|(de|du|d') (<date>|<month>))
    - <n> (en|le) (<date>|(|<n>) <month>)
    - <n> il y a
    - (<prior> <study>|<study> <prior>|<date>) (|:|,) <about> <n>
  past: [(mesuré<e> à|connu<e> de) <n>]
  now: [(actuellement|aujourd' hui|désormais|maintenant|ce jour) (|à|de|mesuré<e> à) <n>, <n> (actuellement|aujourd' hui|ce jour)]
  axis: [<n> (de|d'|en) <axis>, <axis> (|de|:) <n>]
  mean: [<n> (de diamètre moyen|en moyenne), (diamètre moyen|moyenne) (|de|à|:) <n>]
  bound: [(moins|plus) de <n>, (supérieur<e>|inférieur<e>) (|ou égal*) à <n>, (dépassant|au delà de|au moins) <n>, <n> ou (plus|moins)]
  aside:
    - <n> (au dessus|au dessous|en dessous|en amont|en aval|en arrière|en avant|en dehors|en dedans|sous|de profondeur|de distance)
    - à <about> <n> (du|des|de la|de l')
    - (coupe|coupes|distance|distant<e>|déviation|marge|marges) (|fines|jointives|axiales) (|de|:) <n>
    - (depuis|il y a|âgé<e> de|normale|normal|norme|seuil|n) (|:|de|à|inférieure à|supérieure à) <n>
    - (augmenté|diminué|augmentation|diminution|majoration|progression) de <n> ($|,|]|;|et|en|depuis|par)
    - (et non|non pas) (|de) <n>
    - (série|image|images|coupe|segment|niveau|station|grade|type|rads|acr|rayon|rayon de|loge) <n>
    - <n> (h|heures)
  kept: [(mesuré<e>|mesurant|estimé<e>|évalué<e>|stable*) à <about> <n>, jusqu' à <n>]
marks:
  and: [et, ainsi (que|qu'), +]
  or: [ou, /, versus, vs]
  with: [avec, contenant, contient, comportant, associé<e> à, siège (de|d'), responsable (de|d'), présente, présentant]
  turn: [mais, tandis (que|qu'), alors (que|qu')]
  means:
    - (compatible*|en rapport) avec
    - (évoquant|évoque|évocateur*|évocatrice*|en faveur|correspondant à|correspond à|suspect<e> (de|d')|typique (de|d')|il s' agit)
    - ", (probable|probablement|vraisemblablement)"
  at: [dans, de, d', du, des, au, aux, à, sur, sous, en, contre, envahissant, refoulant, comprimant]
  to: [à]
  ranging: [allant, variant, entre, compris<e>]
  moving: [passant, passé<e>, passe, passent]
  measures: [mesure, mesurent, est, sont, fait, mesurait]
  same:
    - (il|elle|ils|elles|celui ci|celle ci|qui|dont|sa|son|ses|leur)
    - (cette|ces|cet|la) (<lesion>|dernière)
    - ce dernier
  article: [un, une]
  definite: [le, la, les, l', ce, cet, cette, ces, du, connu<e>]
  another: [autre, autres, deuxième, second, seconde, troisième, supplémentaire*, également, satellite*]
  member: [(le|la|les) plus (volumineux|volumineuse*|gros|grosse*|grand<e>|large|petit<e>), principal, principale, dominant, dominante, l' (un|une), dont (un|une), (le premier|la première), celui, celle]
  all: [tous, toutes, chacun, chacune]
  respectively: [respectivement, respectifs, respectives]
  lesion: [lésion, lésions, formation, formations, opacité, opacités, foyer, foyers, structure, plage, une image]
  part: [dilatation, déviation, engagement, composante, composant, contingent, portion, paroi, parois, cloison, cloisons, collet, halo, chenal, lumière, excavation]
  thing:
    - (ganglion*|adénopathie*|*mégalie*|kyste*|masse|masses|nodule*|*ome|*omes|épanchement*|pneumothorax|condensation*|atélectasie*|emphysème|hernie)
    - (fracture*|calcul|calculs|lithiase*|polype*|anévrisme*|anévrysme*|collection*|bulle*|sonde|cathéter|drain|épaississement|follicule*|métastase*|tumeur*|sténose)
  organ:
    - (rein|reins|rd|rg|foie|rate|aorte|artère|tronc|veine|cholédoque|voie biliaire|vésicule|pancréas|utérus|endomètre|ovaire|ovaires|prostate|testicule)
    - (thyroïde|isthme|appendice|vessie|coeur|ventricule|uretère|surrénale|flèche hépatique|<region>)
  site: [(hépatique*|splénique*|pancréatique*|ovarien*|utérin*|pleural*|pulmonaire*|médiastinal*|pelvien*|aortique*|biliaire*)]
  region: [<region>]
  earlier: [précédent<e>, dernier, dernière, <before>, par rapport (à|au), depuis]
  guideline: [fleischner, recommandations, critères]
  plain:
    - (localisation|mesures|atteint|mesurant|mesuré<e>|taille|diamètre|dimensions|axe|grand|maximal|environ|actuellement|aujourd'|hui|jour|désormais|reste|restent|situé<e>|siège|série|image|coupe|segment|pôle|quadrant|externe|interne|lobaire|contre|densité|sous|pleural|n'|a|ont|volume|<study>|<axis>|<month>|<prior>)
fillers: de|d'|significative|significatif|significativement|notable|franche|nette|signe|signes|ni|ou|taille|en|été|sensiblement|véritable
