name: mammography-fr
description: >-
  BI-RADS, density, findings and follow-up in French mammography and breast ultrasound reports. The three mammography
  schemes share their keys. The labels and the terms are Goldread's own and await a radiologist's review.
language: fr
details:
  - key: test
    title: Examen
    definition: Ce qui est recommandé. Deux examens font deux lignes.
    except: [sous (|guidage|contrôle) (échographie|échographique|irm)]
    options:
      mammography: [(mammographie|mammographique|tomosynthèse|cliché)]
      ultrasound: [(échographie|échographique)]
      mri: [irm]
      biopsy: [(*biopsie|cytoponction|prélèvement|histologique)]
labels:
  - key: birads
    title: BI-RADS (ACR)
    definition: >-
      La plus haute catégorie actuelle, tous côtés confondus. 0 l'emporte sur 1 à 3. Ne la déduisez pas vous-même.
    kind: choice
    ordered: true
    terms: [BI-RADS, ACR, catégorie]
    except: ["densité (|mammaire) (|:) (|de) (|type|catégorie) (ACR|BI-RADS|catégorie)"]
    # An incomplete assessment of one breast outranks a benign one of the other.
    options: ["1", "2", "3", "0", "4", "4A", "4B", "4C", "5", "6"]
  - key: density
    title: Densité mammaire
    definition: >-
      a : presque entièrement graisseux. b : zones denses éparses. c : denses hétérogènes. d : extrêmement denses.
    kind: choice
    ordered: true
    terms: [(densité|densité mammaire|type|catégorie|ACR|BI-RADS)]
    options:
      a: [(entièrement|totalement|essentiellement) graisseux]
      b: [(fibroglandulaire|fibro glandulaire|densité) (épars|éparse|dispersé)]
      c: [(dense|densité) (|et|de façon|de manière) hétérogène]
      d: [extrêmement dense]
  - key: mass
    title: Masse
    definition: Masse, nodule ou opacité du sein, hors kyste simple et ganglion.
    details: [side, size, prior_size, change]
    terms: [(masse|nodule|opacité|tumeur), (formation|image|lésion) nodulaire]
    except: [effet de masse, non masse]
  - key: calcifications
    title: Calcifications
    definition: Toute calcification, même bénigne. La taille est leur étendue.
    details: [side, size, change]
    terms: [(calcification|microcalcification|macrocalcification)]
  - key: distortion
    title: Distorsion architecturale
    definition: Désorganisation du tissu sans masse, postopératoire ou non.
    details: [side, size, change]
    terms: [(distorsion|désorganisation), rupture (|d') (architecturale|architecture)]
  - key: asymmetry
    title: Asymétrie
    definition: >-
      Toute asymétrie de densité : focale, globale ou évolutive.
    details: [side, size, change]
    terms: [(asymétrie|surdensité)]
  - key: cyst
    title: Kyste
    definition: Kyste simple ou compliqué.
    details: [side, size, change]
    terms: [(kyste|microkyste), (formation|image) kystique]
  - key: lymphadenopathy
    title: Adénopathie
    definition: Ganglion axillaire ou intramammaire dit augmenté de taille ou suspect.
    details: [side, size]
    terms: [(adénopathie|adénomégalie), ganglion ... (suspect|pathologique|anormal)]
  - key: follow_up
    title: Suite à donner
    definition: >-
      Un examen que le compte rendu recommande, dépistage habituel compris. Incertain s'il est facultatif ; absent
      s'il est dit inutile.
    planned: true
    details: [test, interval]
    terms:
      - (contrôle|surveillance|suivi|dépistage)
      - (mammographie|tomosynthèse|échographie|irm|cliché)
      - (*biopsie|cytoponction|prélèvement|vérification histologique)
    except: [(contrôle|surveillance|suivi) clinique, sous (échographie|irm|contrôle)]
