name: radiology-entities-es
description: >-
  The ten entity types of the SpRadIE task on Spanish ultrasound reports, as Fabregat et al. (CLEF 2021) list them.
  The definitions and terms are Goldread's own, not the task's guidelines, and await a radiologist's review.
language: es
spans:
  - key: anatomical_entity
    title: Entidad anatómica
    definition: Un órgano, tejido o vaso, con su lado si lo lleva. Por ejemplo, «riñón derecho».
    terms:
      - (|ambos|ambas) (riñón|ovario|testículo|epidídimo|uréter|pulmón|mama|cadera|anexo|hemidiafragma) (|derecho|izquierdo)
      - (|glándula) (suprarrenal|parótida|submaxilar) (|derecha|izquierda)
      - (|glándula) tiroides
      - (hígado|bazo|páncreas|vejiga|útero|endometrio|próstata|píloro|estómago|timo|corazón|diafragma|pleura|colédoco)
      - (colon|íleon|duodeno|recto|mesenterio|peritoneo|retroperitoneo|encéfalo|cerebelo)
      - vesícula (|biliar)
      - vía biliar (|intrahepática|extrahepática)
      - apéndice (|cecal)
      - asas intestinales
      - pelvis renal (|derecha|izquierda)
      - parénquima (|hepático|renal|esplénico|pulmonar)
      - (|arteria) aorta (|abdominal|torácica)
      - vena (porta|cava|cava inferior|cava superior|esplénica|yugular|femoral)
      - arteria (hepática|renal|carótida|femoral|mesentérica)
      - músculo (|pilórico|psoas)
      - ventrículos laterales
      - ganglio (|linfático)
  - key: finding
    title: Hallazgo
    definition: Algo anormal, tanto si el informe lo afirma como si lo niega o lo pone en duda.
    terms:
      - (hepatomegalia|esplenomegalia|hepatoesplenomegalia|adenomegalia|adenopatía|cardiomegalia)
      - (hidronefrosis|ureterohidronefrosis|pielectasia|ectasia|dilatación|engrosamiento|hipertrofia|atrofia|estenosis)
      - (litiasis|colelitiasis|nefrolitiasis|cálculo|calcificación|nefrocalcinosis|barro biliar)
      - (ascitis|líquido libre|colección|absceso|hematoma|edema|hidrocele|varicocele)
      - (esteatosis|cirrosis|apendicitis|colecistitis|pancreatitis|pielonefritis|invaginación|trombosis|hernia)
      - (tumor|masa|nódulo|pólipo|mioma|hemangioma|metástasis|aneurisma|neumotórax|neumonía|atelectasia|fractura)
      - quiste (|simple|complejo)
      - derrame (|pleural|pericárdico|articular)
      - lesión (|focal|sólida|quística)
      - (imagen|formación) (anecoica|hipoecoica|hiperecoica|ecogénica|quística|nodular|heterogénea)
      - (aumento|disminución) de (|la) ecogenicidad
      - (aumentado|disminuido) de tamaño
      - (dilatado|engrosado)
  - key: location
    title: Localización
    definition: Una región del cuerpo, o la parte de un órgano, donde se sitúa algo.
    terms:
      - (hipocondrio|flanco|fosa ilíaca|fosa lumbar|fosa renal|hemitórax|lóbulo) (derecho|izquierdo)
      - (polo|tercio|lóbulo) (superior|medio|inferior)
      - (epigastrio|mesogastrio|hipogastrio|abdomen)
      - cavidad (|abdominal|pelviana|peritoneal|pleural)
      - región (inguinal|cervical|axilar|lumbar|umbilical) (|derecha|izquierda)
      - fondo de saco (|de Douglas)
      - espacio de Morison
  - key: measure
    title: Medida
    definition: Una cantidad con su unidad. Varias dimensiones son una sola medida, como «12 x 8 mm».
    finds: measurements
  - key: type_of_measure
    title: Tipo de medida
    definition: Lo que se mide.
    terms:
      - (|diámetro|eje) (longitudinal|transverso|transversal|anteroposterior)
      - (diámetro|eje) (mayor|menor)
      - (diámetro|espesor|grosor|longitud|calibre|volumen|velocidad)
      - índice de resistencia
  - key: degree
    title: Grado
    definition: La intensidad o la cuantía de un hallazgo, dicha con palabras.
    terms:
      - (leve|ligero|discreto|mínimo|escaso|moderado|marcado|severo|grave|abundante)
      - (levemente|ligeramente|discretamente|moderadamente|marcadamente)
      - grado (I|II|III|IV|1|2|3|4)
  - key: abbreviation
    title: Abreviatura
    definition: Una sigla o una palabra acortada. La unidad de una medida también lo es.
    finds: units
    terms: [(RD|RI|VB|VCI|FID|FII|LHD|LHI|AP|TC|TAC|RM|RMN|Rx|aprox|izq|der|diám)]
  - key: negation
    title: Negación
    definition: Las palabras que niegan, sin lo negado. Por ejemplo, «no se observa».
    finds: negations
  - key: uncertainty
    title: Incertidumbre
    definition: Las palabras que expresan una duda, sin aquello de lo que se duda. Por ejemplo, «compatible con».
    finds: hedges
  - key: conditional_temporal
    title: Condicional o temporal
    definition: Las palabras que sitúan un hallazgo en el pasado o lo supeditan a una condición.
    terms:
      - (antecedente|historia) de
      - (estudio|control|ecografía) (previo|anterior)
      - (previamente|anteriormente|en caso de|si persiste)
