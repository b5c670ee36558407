name: chest-xray-es
description: >-
  Findings in Spanish chest X-ray reports, under the keys of chest-xray-en. The tree and the terms are Goldread's
  own and await a radiologist's review.
language: es
labels:
  - key: abnormal
    title: Alguna alteración
    definition: Cualquiera de los hallazgos de abajo. Un dispositivo por sí solo no cuenta.
    kind: flag

  - key: enlarged_cardiomediastinum
    title: Ensanchamiento cardiomediastínico
    definition: Mediastino o silueta cardiomediastínica ensanchados, incluida la cardiomegalia.
    parent: abnormal
    propagate: [up]
    terms:
      - ensanchamiento (|del|de la silueta) (mediastínico|mediastino|mediastinal|cardiomediastínico)
      - (mediastino|silueta cardiomediastínica) ... (ensanchado|aumentado|ancho|agrandado)
      - (aumento|agrandamiento) (|de la anchura|de tamaño) del mediastino
    except: [(mediastino|cardiomediastínica) ... normal ... (ensanchado|aumentado)]
    denied_by:
      - >-
        (mediastino|mediastínico|cardiomediastínico) (|e hilios|y hilios) (|:|es|son) (|centrado (|y))
        (|de (|tamaño|anchura|morfología|aspecto|contornos|características)|dentro de (|la|los) (|límites) (|de la))
        (normal|normalidad|conservado|sin (alteraciones|hallazgos))
  - key: cardiomegaly
    title: Cardiomegalia
    definition: Corazón o silueta cardíaca aumentados, en cualquier grado. El límite alto de la normalidad no cuenta.
    parent: enlarged_cardiomediastinum
    propagate: [up]
    terms:
      - cardiomegalia
      - (corazón|(silueta|área|sombra|tamaño) cardíaca|índice cardiotorácico|ict) ... (aumentado|agrandado|elevado|incrementado|dilatado|ensanchado|crecido|(mayor|por encima) de lo normal)
      - (corazón|silueta cardíaca|índice cardiotorácico|ict) (|es) (grande|globoso|alto|de gran tamaño)
      - (crecimiento|agrandamiento) cardíaco
      - >-
        (aumento|incremento|crecimiento|agrandamiento|dilatación|elevación) (de|del) (|tamaño (de|del)) (|la)
        ((silueta|área|sombra|tamaño|cavidades) cardíacas|corazón|índice cardiotorácico|ict)
    except: [(corazón|cardíaca|cardiotorácico|ict) ... normal ... (aumentado|elevado)]
    denied_by:
      - >-
        (corazón|silueta (cardíaca|cardiomediastínica|cardiovascular)|tamaño cardíaco|área cardíaca|índice cardiotorácico|ict)
        (|y (mediastino|mediastínica|hilios)) (|:|es|son|está|se encuentra)
        (|de (|tamaño|morfología|aspecto|dimensiones|características) (|y (tamaño|morfología|forma))|(dentro de|en) (|la|el|los) (|límite) (|alto|superior) (|de la))
        (normal|normalidad|conservado|sin (alteraciones|hallazgos))

  - key: lung_opacity
    title: Opacidad pulmonar
    definition: Cualquier aumento de densidad del pulmón, sea cual sea su causa.
    parent: abnormal
    propagate: [up]
    terms:
      - opacidad
      - opacificación
      - radiopacidad
      - (aumento|incremento) de (|la) (densidad|atenuación|trama intersticial)
      - patrón (alveolar|intersticial|reticular|reticulonodular)
      - vidrio (deslustrado|esmerilado)
      - (velamiento|veladura|velado|opacificado|imagen radiopaca|hiperdensidad|radiodensidad|reticulación)
      - (ocupación|afectación) (alveolar|intersticial|del espacio aéreo)
    denied_by:
      - (pulmones|(campo|parénquima) pulmonar) (|:|es|son|están) (|bien (ventilado|aireado|expandido) y) (claro|limpio|libre|normal|sin (alteraciones|hallazgos))
    sites: [(tórax|pulmón|pulmonar|basal|língula|hiliar|parahiliar|mediastino|mediastínico|pleural|lsd|lid|lsi|lii), lóbulo (superior|medio|inferior)]
    other_sites:
      - (hígado|hepático|bazo|esplénico|riñón|renal|suprarrenal|adrenal|páncreas|pancreático|vesícula|estómago|gástrico|colon)
      - (abdomen|abdominal|retroperitoneal|mesentérico|peritoneal|pelvis|pélvico|ovario|cerebral)
      - (tiroides|tiroideo|cuello|cervical|mama|mamario|axila|axilar|piel|cutáneo|subcutáneo|músculo|muscular|médula ósea|miocardio)
  - key: atelectasis
    title: Atelectasia
    definition: Colapso o expansión incompleta de un pulmón, un lóbulo o una parte menor.
    parent: lung_opacity
    propagate: [up]
    terms: [atelect*, colapso (|parcial|completo|total) (pulmonar|lobar|segmentario|del lóbulo|del pulmón), (lóbulo|pulmón) ... colapsado]
  - key: consolidation
    title: Consolidación
    definition: Ocupación del espacio aéreo descrita como consolidación o condensación.
    parent: lung_opacity
    terms: [consolidación, condensación, consolidativo, condensativo, consolidado, broncograma aéreo]
    except: [consolidación (ósea|de la fractura), (vías|proceso) de consolidación, (fractura|callo) ... ... (consolidado|consolidación)]
  - key: infiltration
    title: Infiltrado
    definition: Una opacidad que el informe llama infiltrado.
    parent: lung_opacity
    terms: [infiltrado, infiltración]
  - key: pneumonia
    title: Neumonía
    definition: Infección del pulmón, nombrada como diagnóstico.
    parent: lung_opacity
    propagate: [up]
    terms: ["*neumonía", "*neumónico", neumonitis, pulmonía, nac, foco infeccioso, proceso infeccioso, infección (pulmonar|respiratoria)]
  - key: edema
    title: Edema pulmonar
    definition: Edema intersticial o alveolar. La congestión vascular sola no cuenta.
    parent: lung_opacity
    propagate: [up]
    terms: [edema, eap, líneas (|b) de kerley]
    except: [edema (subcutáneo|de partes blandas|periférico)]
  - key: fibrosis
    title: Fibrosis
    definition: Fibrosis pulmonar o cambios fibróticos.
    parent: lung_opacity
    propagate: [up]
    terms: [fibrosis, fibrótico, fibrocicatricial, panalización, (tracto|tractos) fibroso]
  - key: lung_lesion
    title: Lesión pulmonar
    definition: Un nódulo, una masa o una cavidad en el pulmón.
    parent: lung_opacity
    propagate: [up]
    terms:
      - lesión (pulmonar|cavitada|espiculada)
      - (neoplasia|carcinoma|metástasis|tumor) pulmonar
      - cáncer de pulmón
      - cavitación
  - key: nodule
    title: Nódulo
    definition: Opacidad redondeada de hasta 3 cm, calcificada o no.
    parent: lung_lesion
    propagate: [up]
    terms: [nódulo, micronódulo, (imagen|opacidad|lesión|densidad) (nodular|pseudonodular)]
    except: [nódulo tiroideo]
  - key: mass
    title: Masa
    definition: Opacidad de más de 3 cm, o lo que el informe llama masa en el tórax.
    parent: lung_lesion
    propagate: [up]
    terms: [masa, tumoración]
    except: [efecto (|de) masa, masa (ósea|corporal|muscular)]

  - key: emphysema
    title: Enfisema
    definition: Enfisema pulmonar, con o sin bullas. No cuentan la hiperinsuflación sola ni el aire en partes blandas.
    parent: abnormal
    propagate: [up]
    terms: [enfisema*]
    sites: [(pulmón|pulmonar|lóbulo|vértice)]
    other_sites: [(partes blandas|tejidos blandos|subcutáneo|pared torácica|cuello|axila)]
    except: [enfisema (subcutáneo|mediastínico|de partes blandas)]
  - key: vascular_congestion
    title: Congestión vascular
    definition: Vasos pulmonares ingurgitados o con redistribución.
    parent: abnormal
    propagate: [up]
    terms: [(congestión|redistribución|ingurgitación) (vascular|hiliar|pulmonar|venosa), hilios congestivos, cefalización]
    denied_by: ["(vascularización|vasculatura|trama vascular) (|pulmonar) (|:|es) (normal|conservada)"]

  - key: pleural_abnormality
    title: Alteración pleural
    definition: Líquido, aire o cualquier otra alteración de la pleura.
    parent: abnormal
    propagate: [up]
    terms: [(alteración|patología|afectación) pleural]
  - key: effusion
    title: Derrame pleural
    definition: Líquido en el espacio pleural, en cualquier cuantía.
    parent: pleural_abnormality
    terms: [derrame, (líquido|colección) pleural, líquido ... (espacio pleural|cavidad pleural|cisura), hidrotórax, hemotórax, hidroneumotórax, empiema]
    denied_by: ["(seno|ángulo|receso) (costofrénico|costodiafragmático) (|:|están) (libre|agudo|despejado)", espacio pleural libre]
    sites: [(pleura|pleural)]
    other_sites: [(pericardio|pericárdico|articular|articulación|hombro|glenohumeral|rodilla|codo|cadera|cerebral)]
  - key: pneumothorax
    title: Neumotórax
    definition: Aire en el espacio pleural, en cualquier cuantía.
    parent: pleural_abnormality
    terms: ["*neumotórax", aire ... (espacio|cavidad) pleural]
  - key: pleural_other
    title: Otra alteración pleural
    definition: Enfermedad pleural distinta del líquido y del aire, como placas, calcificación o engrosamiento.
    parent: pleural_abnormality
    terms: [(placa|calcificación) pleural, fibrotórax]
  - key: pleural_thickening
    title: Engrosamiento pleural
    definition: Pleura engrosada en un vértice, en la pared torácica o en una cisura.
    parent: pleural_other
    propagate: [up]
    terms: [engrosamiento (pleural|pleuroapical|cisural|de la (pleura|cisura)), (pleura|cisura) ... engrosada, paquipleuritis, casquete (apical|pleural)]

  - key: fracture
    title: Fractura
    definition: Un hueso roto, reciente o consolidado.
    parent: abnormal
    propagate: [up]
    terms: [fractura, fracturado, fx, costilla rota, callo óseo]
    denied_by: ["(estructuras óseas|arcos costales|parrilla costal|costillas) (|:) (íntegro|intacto)"]
    sites: [(costilla|costal|hueso|clavícula|esternón|escápula|húmero|vértebra|vertebral)]
    other_sites: [(alambre|cerclaje|cable|electrodo|catéter|stent|tornillo|sutura)]

  - key: support_devices
    title: Dispositivos
    definition: Un tubo, una vía, un marcapasos u otro dispositivo colocado. El que se ha retirado está ausente.
    terms:
      - (catéter|sonda|marcapasos|desfibrilador|dai|picc|cvc|sng|tet|reservorio|stent|traqueostomía|port a cath)
      - tubo (endotraqueal|orotraqueal|torácico|pleural|de (tórax|drenaje))
      - (vía (|venosa) central|drenaje (pleural|torácico)|prótesis valvular)
      - (tot|intubado|cánula|swan ganz|hickman|pigtail|electrocatéter|neuroestimulador|vía (yugular|subclavia))
    denied_by: [extubado, extubación, decanulado]
