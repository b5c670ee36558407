cues:
  title: [mme., mlle., melle., madame, mademoiselle, monsieur, docteur, docteure, dre., professeur, professeure,
    docteurs, mmes., mesdames, messieurs]
  name field: [nom, noms, prénom, prénoms, nom du patient, nom de la patiente, nom patient, nom de naissance,
    nom de famille, nom d'usage, nom usuel, nom marital, nom de jeune fille, identité, personne à prévenir,
    personne de confiance]
  signer: [signé par, validé par, dicté par, interprété par, relu par, rédigé par, réalisé par, demandé par,
    prescrit par, adressé par, adressée par, signé électroniquement par, signataire, tapé par, saisi par, transcrit par,
    vérifié par, vu par, lu par, effectué par]
  staff: [signé, radiologue, médecin, médecin traitant, prescripteur, demandeur, correspondant, manipulateur,
    manipulatrice, opérateur, chirurgien, infirmier, infirmière, transmis à, communiqué à, discuté avec, accompagné de,
    accompagnée de, copie à, secrétaire, secrétariat,
    manip, sage-femme, sénologue, gynécologue, oncologue, technicien, technicienne,
    lecteur, relecteur, destinataire, confraternellement, cordialement]
  person: [patiente, concerne, enfant, épouse, époux, veuve, mari, fille, fils, mère, père]
  person or place: [interne]
  birth: [né, née, né(e), né le, née le, né(e) le, né en, née en, date de naissance, naissance, ddn, d.n., naiss.,
    année de naissance]
  number: [ipp, nip, nir, ins, nda, nss, iep, niss, avs, identifiant, dossier, séjour, matricule, sécurité sociale,
    sécu, "# ss", "# patient", "# de patient", "# d'examen", "# d'accession", rpps, carte vitale, mutuelle, ramq]
  phone: [tél, téléphone, portable, télécopie, poste, gsm]
  address: [adresse, domicile, ville, code postal, lieu de naissance, commune, localité, c.p., lieu-dit]
  home: [domicilié, domiciliée, demeurant, résidant, habite, habitant, réside, originaire de, domicilié(e)]
  other field: [nom de l'examen, nom examen, nom du protocole, nom du fichier, nom du service]
doubtful titles: [M., M, Pr, Pr., PR.]
after a name: [', (?i:agee? de \d|\d{1,3} ans\b)', '(?:,|,? -|\n) ?(?i:radiologue|interne)\b']
shapes:
  id: ['[12] ?\d\d ?\d\d ?(?:\d\d|2[AB]) ?\d{3} ?\d{3}(?:[ /]{0,3}\d\d)?', '756\.\d{4}\.\d{4}\.\d\d',
    '[12](?:\.\d\d){3}(?:\.\d{3}){2}(?:\.\d\d)?', '\d\d\.\d\d\.\d\d-\d{3}\.\d\d']
  phone: ['0[1-9](?: \d\d){4}', '0[1-9](?:\.\d\d){4}', '0[1-9](?:-\d\d){4}']
  address:
    - '\d{1,4}(?i: ?(?:bis|ter))?,? (?i:rue|avenue|boulevard|impasse|allée|quai) (?:<particle>){0,3}(?:\d{1,2} )?<word><Words><town>?'
    - '\d{1,4}(?i: ?(?:bis|ter))?,? (?i:av\.?|bd\.?|chemin|route|place|square|résidence) (?:<particle>){0,3}<Word><Words><town>?'
    - '(?i:rue|avenue|boulevard|lieu-dit) (?:<particle>){0,3}<Word><Words><town>?'
months: janvier février mars avril mai juin juillet août septembre octobre novembre décembre
name columns: nom prénom médecin radiologue prescripteur demandeur signataire
particles: de du des la le d' l' ben saint
eponym before: [maladie de, syndrome de, signe de, kyste de, fracture de, ligne de, lignes de, sonde de, névrome de,
  lymphome de, diverticule de, classification de, intervention de, opération de, ligament de, tendon d', angle de, selon,
  stade, type]
eponyms: crohn paget hodgkin parkinson alzheimer basedow cushing addison
grammar: le la les un une et ou pas sans avec pour par sur sous dans au aux du des de en est il elle nous ce cette ces
  qui que son sa ses aucun aucune absence homme femme âge âgé âgée sexe inconnu
clinical: examen compte rendu résultat résultats conclusion indication antécédent antécédents renseignements
  comparaison radiologie imagerie service urgences hôpital clinique chu scanner irm tdm échographie mammographie
  radiographie sein seins poumon foie rein droit droite gauche bilatéral normale masse épanchement douleur contrôle
  bilan suivi maladie fumeur fumeuse tabagique asymptomatique bpco présence aspect
clinical endings: ologie graphie scopie ectomie otomie plastie pathie
first names: jean pierre michel andré philippe rené louis alain jacques bernard marcel claude henri françois nicolas
  christophe laurent frédéric stéphane julien sébastien thierry pascal olivier antoine guillaume marie jeanne françoise
  monique nathalie isabelle sylvie jacqueline martine madeleine suzanne hélène christine sophie valérie céline chantal
  nicole brigitte camille julie claire aurélie
weekdays: lundi mardi mercredi jeudi vendredi samedi dimanche
and: et
towards: à au avec par
other name: [ép., épouse, née, vve, veuve, dite, dit]
a person does: a est était présente consulte revient signale
messages: communiqu transmis téléphon prévenu (?:été|est|sont).informé averti discut appel relu relecture signé dicté remis
  contacté accompagn merci
dwelling: habit(?:e|ant)\b vit\b vivant domicilié demeur résid(?:e|ant)\b originaire
calling: appel rappel joign joindre téléphon contact
cards: numéro carte assur\w{1,5} adhérent
word endings: ique ée aire eux euse ement ite tion sion ale ive ante able forme ienne isme
medical: pourquoi comment plusieurs toujours jamais notamment poids abcès décès accès rachis processus
  quadrant quadrants interne internes externe externes supérieur inférieur kyste nodule ganglion clip halo foyer
  surcroît distorsion asymétrie opacité cicatrice nullipare multipare
medical stems: kyst mammair galacto aréol biops
medical endings: iose nome iome tome lome pome rose nose tose lose dose émie algie mégalie plasie trophie ectasie pnée
  ostomie
