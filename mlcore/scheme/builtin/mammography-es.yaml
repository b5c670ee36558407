name: mammography-es
description: >-
  BI-RADS, density, findings and follow-up in Spanish mammography and breast ultrasound reports. The three mammography
  schemes share their keys. The labels and the terms are Goldread's own and await a radiologist's review.
language: es
details:
  - key: test
    title: Prueba
    definition: Lo que se recomienda. Dos pruebas son dos filas.
    except: [(guiada|guiado) (por|con) (ecografía|rm)]
    options:
      mammography: [(mamografía|mamográfico|tomosíntesis|proyección)]
      ultrasound: [(ecografía|ecográfico|ultrasonido)]
      mri: [(rm|rmn|resonancia)]
      biopsy: [(biopsia|bag|bav|paaf|punción|histológico)]
labels:
  - key: birads
    title: BI-RADS
    definition: >-
      La categoría actual más alta, de cualquiera de las mamas. 0 prevalece sobre 1 a 3. No la deduzca usted.
    kind: choice
    ordered: true
    terms: [BI-RADS, categoría]
    except: ["(densidad|composición|patrón) (|mamaria|mamario) (|:) (|tipo) (BI-RADS|categoría)"]
    # An incomplete assessment of one breast outranks a benign one of the other.
    options: ["1", "2", "3", "0", "4", "4A", "4B", "4C", "5", "6"]
  - key: density
    title: Densidad mamaria
    definition: >-
      a: casi totalmente grasa. b: densidades dispersas. c: heterogéneamente densa. d: extremadamente densa.
    kind: choice
    ordered: true
    terms: [(densidad|densidad mamaria|composición|patrón|tipo|categoría|ACR|BI-RADS)]
    options:
      a: [((totalmente|completamente|predominantemente) (grasa|adiposa)|predominio (graso|adiposo))]
      b: [(fibroglandular|densidad) (disperso|dispersa)]
      c: [(heterogéneamente (densa|denso)|(densa|denso) (|y) (heterogénea|heterogéneo))]
      d: [(extremadamente|muy) (densa|denso)]
  - key: mass
    title: Nódulo o masa
    definition: Nódulo o masa de la mama, salvo quistes simples y ganglios.
    details: [side, size, prior_size, change]
    terms: [(nódulo|masa|tumor|tumoración), (imagen|lesión|formación) nodular]
    except: [efecto (|de) masa, no masa]
  - key: calcifications
    title: Calcificaciones
    definition: Cualquier calcificación, también las benignas. El tamaño es su extensión.
    details: [side, size, change]
    terms: [(calcificación|microcalcificación|macrocalcificación)]
  - key: distortion
    title: Distorsión de la arquitectura
    definition: Tejido distorsionado sin masa, posquirúrgico o no.
    details: [side, size, change]
    terms: [(distorsión|desestructuración)]
  - key: asymmetry
    title: Asimetría
    definition: >-
      Cualquier asimetría: focal, global o en desarrollo.
    details: [side, size, change]
    terms: [asimetría, densidad asimétrica]
  - key: cyst
    title: Quiste
    definition: Quiste simple o complicado.
    details: [side, size, change]
    terms: [(quiste|microquiste), (imagen|formación) quística]
  - key: lymphadenopathy
    title: Adenopatía
    definition: Ganglio axilar o intramamario que el informe llama aumentado o sospechoso.
    details: [side, size]
    terms: [(adenopatía|adenomegalia), ganglio ... (sospechoso|patológico|anormal)]
  - key: follow_up
    title: Seguimiento
    definition: >-
      Una prueba que el informe recomienda, incluido el cribado habitual. Incierto si es opcional; ausente si dice
      que no hace falta.
    planned: true
    details: [test, interval]
    terms:
      - (control|seguimiento|revisión|cribado)
      - (mamografía|tomosíntesis|ecografía|ultrasonido|rm|resonancia|proyección)
      - (biopsia|bag|bav|paaf|punción|estudio histológico)
    except: [(control|seguimiento) clínico, (guiada|guiado) (por|con) (ecografía|rm)]
