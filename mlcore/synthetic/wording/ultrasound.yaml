# Abdominal ultrasound in Spanish. <type words> marks an entity, and marks may nest. Words between two ~ are
# left out of the entity around them. Many findings have wording that the built-in scheme's terms lack.
types: {A: anatomical_entity, F: finding, L: location, M: measure, T: type_of_measure, D: degree,
  B: abbreviation, N: negation, U: uncertainty, C: conditional_temporal}
sites:
  - {name: Hospital Demo del Norte, weight: 5, joint: "\n", layout: "ECOGRAFÍA ABDOMINAL\nHallazgos:\n{findings}"}
  - {name: Clínica Ejemplo, weight: 3, joint: " ", layout: "{findings}"}
  - {name: Centro Ficticio de Imagen, weight: 2, joint: " ", layout: "Motivo: {reason}\nInforme: {findings}"}
reasons:
  - Control (anual|programado).
  - <F Dolor> en <L (hipocondrio derecho|epigastrio|flanco izquierdo)>.
  - <C Antecedente de> <F (litiasis|infección urinaria|traumatismo)>.
  - <U Sospecha de> <F (colecistitis|apendicitis|cólico renal)>.
organs:
  - normal:
      - <A Hígado> de (forma y tamaño normales|contornos lisos y ecoestructura homogénea).
      - <A Hígado> homogéneo, <N sin> <F lesiones focales>.
      - <A Hígado> con <T diámetro longitudinal> de {long}.
    abnormal:
      - <A Hígado> con <D (leve|moderado|marcado)> <F aumento de la ecogenicidad>, <U (compatible con|sugestivo de)> <F (esteatosis|infiltración grasa)>.
      - <F Imagen (hiperecoica|hipoecoica|isoecoica)> de {size} en <L (lóbulo derecho|lóbulo izquierdo|segmento VI)>, <U (probable|posible)> <F (hemangioma|adenoma)>.
      - <D (Leve|Discreta|Importante)> <F hepatomegalia>, ya descrita en (el <C estudio previo>|la <C ecografía anterior>).
  - normal:
      - <A Vesícula( biliar|)> de paredes finas, <N sin> <F (litiasis|cálculos|ecos internos)>.
      - <A Vía biliar~ intra y ~extrahepática> <N no> <F dilatada>.
      - <A Colédoco> de {thin} de <T calibre>.
    abnormal:
      - <A Vesícula> con <F (cálculo|pólipo|lito)> de {size} en el <L (fondo|infundíbulo)>.
      - <A Vesícula> con <D (escaso|abundante)> <F (barro biliar|sedimento)>. <T Espesor> de la <A pared vesicular> de {thin}.
      - <A <B VB>> <F (sobredistendida|colapsada)>. <U No se puede descartar> <F colecistitis>.
  - normal:
      - <A Páncreas> y <A bazo> de aspecto habitual.
      - <A Bazo> homogéneo de {long}.
    abnormal:
      - <A Bazo> <F aumentado de tamaño>, con <T eje mayor> de {long}.
      - <F Bazo accesorio> de {size} junto al <L (hilio|polo inferior)>.
  - normal:
      - <A Ambos riñones> de tamaño conservado, <N sin> <F (hidronefrosis|dilatación|ectasia)> <N ni> <F litiasis>.
      - "<A <B RD>>: {long}. <A <B RI>>: {other_long}."
      - <A Riñón derecho> de {long} y <A riñón izquierdo> de {other_long}.
    abnormal:
      - <F Quiste (simple|cortical|parapiélico)> de {size} en <L (polo superior|polo inferior|tercio medio)> del <A riñón (derecho|izquierdo)>.
      - <D (Leve|Moderada|Incipiente)> <F (dilatación|ectasia)> de la <A pelvis renal (derecha|izquierda)>, con <T diámetro anteroposterior> de {thin}.
      - <F Foco ecogénico> de <B aprox> {thin} en <A riñón (derecho|izquierdo)>, que <U podría corresponder> a <F (litiasis|angiomiolipoma)>.
  - normal:
      - <A Vejiga> de paredes lisas, con <T volumen> de {volume}.
      - <A Vejiga> poco distendida.
    abnormal:
      - <A Vejiga> con <F (engrosamiento parietal|divertículo|ecos en suspensión)>. <T Residuo posmiccional> de {volume}.
  - normal:
      - <N No se (observa|identifica)> <F líquido libre> en <L cavidad( abdominal|)>.
      - <N No se (detectan|visualizan)> <F (adenomegalias|colecciones|masas)>.
    abnormal:
      - <D (Escaso|Moderado)> <F líquido libre> en <L (fosa ilíaca derecha|fondo de saco de Douglas|pelvis)>.
      - <A Apéndice cecal> <F (engrosado|no compresible)> en <L <B FID>>. Repetir <C (en caso de|si hay)> <F (fiebre|dolor)>.
