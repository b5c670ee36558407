# README.md explains each field. <name> stands for one of the sets; [ and ] for round brackets.
format: 1
name: Spanish
code_page: cp1252
open_list: 0
endings: {ces: z|ce, ones: on, les: l|le, res: r|re, des: d|de, sis: sis, tis: tis, as: o|a, a: o, s: "", es: ""}
abbreviations: [vs, dr, dra, sr, sra, ej, p.ej, p.e, aprox, dx, tto, sd, sdr, prob, pos, enf, insuf]
final_abbreviations: [etc, cm, mm, ml, mg, izq, izda, izdo, dcha, dcho, der, dch, bilat, sup, inf, ant, post, lat, máx, mín, h]
connectors:
  - (el|la|los|las|un|una|unos|unas|de|del|al|a|en|con|sin|por|para|sobre|entre|tras|desde|hacia|hasta)
  - (y|e|o|u|ni|pero|se|que|es|son|hay|ha|han|su|sus|este|esta|versus)
headings:
  indication:
    - (indicación|indicaciones|motivo)(| clínica| de consulta| del estudio| de la exploración| de solicitud| de ingreso| del examen)
    - (información clínica|datos clínicos|clínica|justificación|sospecha clínica|sospecha diagnóstica|diagnóstico presuntivo)
  history:
    - (historia|historia clínica|historial|anamnesis|enfermedad actual|ap)
    - antecedentes(| personales| médicos| quirúrgicos| clínicos)
  family: [(antecedentes familiares|historia familiar|af)]
  comparison: [(comparación|comparativa|estudio previo|estudios previos|estudio comparativo)]
  technique: [(técnica|protocolo|proyecciones|método|procedimiento|técnica de estudio)]
  findings: [(hallazgos|hallazgo|resultado|resultados|descripción|informe|comentario|hallazgos radiológicos)]
  impression:
    - (conclusión|conclusiones|impresión|impresión diagnóstica|diagnóstico|juicio clínico|juicio diagnóstico|resumen|opinión)
  recommendation: [(recomendación|recomendaciones|plan)]
heading_words:
  family: familiar|familiares
  recommendation: recomendaci*
  indication: >-
    indicaci*|motivo*|petición|solicitud|clínic(o|a|os|as)|sospecha|pregunta|síntomas|sintomatología|justificación|
    derivación|presuntivo|presunción|ingreso|envío|remisión|razón
  findings: hallazgos
  impression: conclusi*|impresión
  history: antecedente*|historia|historial|anamnesis
  comparison: comparaci*|comparativ*
  technique: técnica|protocolo
paired_organs: [mama, pulmón, lado, riñón, axila, hemitórax]
relatives: [madre, padre, hermana, hermano, hija, hijo, tía, tío, abuela, abuelo, prima, primo, sobrina, sobrino, esposa, esposo, marido]
relative_sentences:
  - Su madre tuvo {term}.
  - Padre con {term}.
  - Antecedentes familiares de {term}.
  - Su hermana fue diagnosticada de {term} a los 45 años.
  - "{term} en una tía materna."
scale_cues:
  category: [(categoría|categorías|cat|clase|clasificación|puntuación|grado|nivel|tipo|valoración|evaluación)]
  filler:
    - (final|global|acr|estudio|examen|exploración|mamografía|ecografía|rm|tc|informe|resultado|control|lado|ambas|según|md|mi)
    - (clasificad<o>|categorizad<o>|catalogad<o>|informad<o>|considerad<o>|asignad<o>|como|correct<o>|se)
    - (negativ<o>|benign<o>|probablemente|sospechos<o>|malign<o>|hallazgo|hallazgos)
  past:
    - (previamente|anteriormente|antes|inicialmente|previ<o>|anterior|inicial|últim<o>)
    - (por error|erróneamente|erróne<o>)
  from: [(desde|frente a|en (lugar|vez) de|donde (dice|decía)|(pasa|pasó|pasando|baja|sube|cambia|reclasifica|recategoriza|reclasificad<o>) de)]
  dated: [(era|fue|hace|el año pasado|antecedente|remitida por|derivada por), (en|de|del) (|<number>|<number> / <number>) (|/) (19*|20*)]
  now:
    - (es|son|sigue|permanece|actual|nuev<o>)
    - (previamente|anteriormente) (descrit<o>|biopsiad<o>|visualizad<o>)
    - (respecto|comparación|comparad<o>) (a|al|con|del) (|el|la) (|estudio|mamografía|control) (previ<o>|anterior)
  same: [(sin cambios|estable|igual que antes)]
  becomes:
    - (ahora|actualmente|hoy|pasa a)
    - (reclasifica|recategoriza|reclasificad<o>|recategorizad<o>|corrige|corregid<o>|modifica|cambia|rebaja|eleva) (|a|como)
    - (debe|debería|debía) (decir|ser|leerse)
  denial: [(no|sin|ni)]
  supposed: ["(^|,|;|[|pero|y) (si|en caso)", (sería|pasaría)]
  correction: [(adenda|addendum|adendum|addenda|apéndice al informe|corrección|rectificación|fe de erratas)]
  original: ["^ informe (original|inicial) (:|$)"]
  legend: [(leyenda|categorías|definiciones|escala)]
plan_cues:
  advice:
    - (|<be>|sería|está) (recomendad<o>|recomendable|aconsejable|aconsejad<o>|necesari<o>|indicad<o>|programad<o>|previst<o>|conveniente|pendiente)
    - (debe|debería|deberá) (realizarse|repetirse|completarse|hacerse)
  advice before:
    - (recomienda|recomiendan|recomendamos|recomiendo|aconseja|aconsejamos|aconsejo|se sugiere|sugerimos|sugiero|se propone|se programa|se cita|se solicita|precisa|requiere|conviene|completar|continuar|realizar|repetir|próxim<o>)
  doubt:
    - (podría|puede|debería) (ser (útil|de utilidad|de ayuda)|considerarse|plantearse|valorarse|realizarse)
    - (opcional|a (valorar|considerar)|sería útil)
  doubt before: [(considerar|plantear), "(^|,|:|;|recomienda|sugiere|aconseja) valorar", se (podría|puede) (realizar|hacer)]
  condition: [(si|en caso)]
  refusal: [no (|es|está|se considera|parece) (necesari<o>|indicad<o>|recomendad<o>), (innecesari<o>|rechazad<o>)]
  refusal before: [no (|se) (precisa|precisan|requiere|requieren|necesita|recomienda|aconseja), sin necesidad]
  denial: [(sin|no|ni|ningún|ninguna)]
  due:
    - (en|a los|a las|dentro de|tras) (|unos) (<number>|un|una|dos|tres|cuatro|seis|doce) (|<number>|(a|o) (<number>|seis|doce)) (días|semana|semanas|mes|meses|año|años)
    - (anual|bienal|al año|cada|a corto plazo|habitual|rutinari<o>|de rutina|tras (|el) tratamiento)
  done before:
    - (este|esta|últim<o>|anterior|presente|actual|desde|respecto|comparación|comparad<o>|compara|en (el|la)|visible en|antecedente)
  done:
    - (previ<o>|anterior|actual|de hoy|muestra|mostró|mostraba|demuestra|confirma|hace|realizad<o>|normal|con fecha)
    - (de|del) (|<number>) (|/|de) (|<number>|*bre|*ero|marzo|abril|mayo|junio|julio|agosto) (|/|de) (19*|20*)
  break: [(pero|aunque|sin embargo)]
  sequel: [(control|controles|seguimiento|vigilancia|revisión)]
  study: [(tc|tac|rm|pet|ecografía|radiografía|mamografía|biopsia)]
sets:
  start: "^|:"
  end: $|,|;|]
  de: de|del
  o: o|a|os|as
  be: es|son|era|eran|fue|fueron|está|están|ha sido|han sido|resulta|resultan|resultó|resultaron|queda|quedan|quedó|parece|siendo
  sees: >-
    observa|observan|observó|aprecia|aprecian|identifica|identifican|visualiza|visualizan|ve|ven|evidencia|evidencian|
    objetiva|objetivan|detecta|detectan|demuestra|demuestran|confirma|confirman|confirmó|reconoce|reconocen|palpa|palpan|define|definen|
    advierte|advierten|constata|constatan|distingue|distinguen|delimita|delimitan|encuentra|encuentran|percibe|perciben
  seen: >-
    visible|visibles|visualizad<o>|identificad<o>|observad<o>|evidente|evidentes|presente|presentes|apreciable|apreciables|
    identificable|identificables|detectable|detectad<o>|objetivad<o>|confirmad<o>|demostrad<o>|palpable|palpables|realizad<o>
  quite: "|completamente|totalmente|por completo|del todo|ya|actualmente|claramente|definitivamente|razonablemente|con seguridad"
  gone: desaparecid<o>|resuelt<o>|retirad<o>|reabsorbid<o>|extraíd<o>|evacuad<o>|remitido|cedido
  going: desaparición|resolución|retirada|retiro|reabsorción|extracción|evacuación
  excluded: descartad<o>|excluid<o>
  exclude: descartar|excluir|descartarse|excluirse
  can: puede|pueden|podemos|pudo|podía|podría|pudiendo|pudiéndose|poder|poderse|permite|permiten|es posible|siendo posible
  family: <relative>|hermanas|hermanos|tías|tíos|abuelos|padres|primas
  change: cambio|cambios|aumento|incremento|progresión|empeoramiento|mejoría|disminución|reducción|crecimiento|variación|variaciones|modificación|modificaciones|resolución
  degree: "|significativo|significativos|significativa|significativas|relevantes|valorables|claro|clara|evidente|de tamaño|grandes|sustanciales|*ble|*bles"
  see: >-
    demostrar|identificar|observar|apreciar|visualizar|objetivar|evidenciar|detectar|ver|reconocer|definir|confirmar|
    delimitar
  signs: evidencia|evidencias|signos|imagen|imágenes|datos|hallazgos|indicios|focos|áreas
  number: 1*|2*|3*|4*|5*|6*|7*|8*|9*|0*
  distance: >-
    (|unos|aproximadamente|aprox) (|<number>|un|dos|tres|cuatro|varios|algunos|pocos) (*cm|*mm|centímetro*|milímetro*)
  back: >-
    recolocad<o>|reintroducid<o>|reinsertad<o>|sustituid<o>|reemplazad<o>|recambiad<o>|cambiad<o>|recoloca|reintroduce|
    sustituye|reemplaza|vuelto a (colocar|aparecer)|reaparecido|reaparece|recidivado|
    colocad<o> (de nuevo|nuevamente|otr<o>)|coloca (de nuevo|otr<o>)
word_classes:
  answer: sí|no|ninguno|ninguna|presente|ausente|positivo|negativo|s|n
  filler: >-
    se|hay|existe|existen|ya|ha|han|sido|está|actualmente|hoy|signos|evidencia|datos|imágenes|claros|clara|<sees>|visible|
    visibles|presente|evidente|significativo|completamente|totalmente
  noun: >-
    *tórax|*ción|*ciones|*sión|*itis|*osis|*asia|*asias|*megalia|*patía|*ema|neumonía|derrame|derrames|fractura|fracturas|
    masa|masas|nódulo|nódulos|infiltrado|infiltrados|pleural|pleurales|pulmonar|pulmonares|agud(o|a|os|as)|
    significativ(o|a|os|as)|hallazgos
  opener: persiste|persisten|existe
  continuation: o|u|ni|y|e|de|del|en|a|con|concretamente|especialmente|como
  aspect: >-
    cambio|aumento|crecimiento|progresión|tamaño|porción|parte|componente|trayecto|borde|bordes|contorno|calcificación|
    cavitación|loculación|complicación|complicaciones|desplazamiento|acodamiento|acodadura*|migración|rotura|malposición|
    causa|orificio|punta|extremo
  part: acodad(o|a)|desplazad(o|a)|malposicionad(o|a)
  novelty: nuev(o|a|os|as)|adicional|adicionales|otr(o|a|os|as)
  length: "*mm|*cm|milímetro*|centímetro*"
  threshold: mayor|mayores|superior|superiores|más
  procedure: >-
    tc|tac|rm|ecografía|control|biopsia|cirugía|*ectomía|*otomía|*ostomía|*plastia|*scopia|*centesis|*terapia|colocación|
    colocar|drenaje|retirada|retirar|tubo|catéter|sonda|tratamiento|recolocación|marcapasos
  limit: limita*|sensibilidad|sensible|subóptim*|impid*|dificult*|difícil|reduc*|insuficiente|inadecuad*
  within: de|del|en|dependiente
  holds: contiene*|presenta*|muestra*|se|hay|existe*
  beside: >-
    sobre|superpuest*|proyect*|encima|debajo|adyacente*|junto|próxim*|cerca|contact*|invad*|desplaz*|comprim*|hacia|cáncer|
    carcinoma|primario|origen|antecedente*|cirugía|insuficiencia|fallo|enfermedad|trasplant*|paciente*|contexto|región|zona
  reporting: <sees>|silueta|mediastino|senos|hilios|campos|índice|persiste
  heading: >-
    estudio|exploración|examen|prueba|consulta|paciente|médic(o|a|os|as)|información|datos|contexto|diagnóstic(o|a|os|as)|
    juicio|resumen|cuadro|personales|relevantes|interés|actual|radiológic(o|a|os|as)|tórax|principal
  request: diagnóstico|información|datos|contexto|problema|cuadro
  definite: el|este|esta|conocid<o>|derech<o>|izquierd<o>
cues:
  negation before:
    - (no|sin|ni|nunca|jamás|tampoco|ningún|ninguna|ninguno|ausencia|niega|niegan|negaba|negó|negando|nada de)
    - (no|tampoco) se <sees>
    - (no|sin|ni) (|hay|presenta|tiene|refiere) (|otros) (antecedente|antecedentes|historia) (|personales|previos|previa) (|de)
    - (ausencia|libre|libres|exent<o>|falta) <de>
    - (|<be>) negativ<o> (para|a)
    - (descarta|descartan|descartó|descartaron|descartando|descartándose|descartamos|cediendo|desapareciendo|resolviéndose|retirándose|excluye|excluyen|en lugar de|en vez de)
    - (permite|permiten) <exclude>
    - no (asociad<o> (a|con)|acompañad<o> de)
    - (con|y) (ausencia|ningún|ninguna)
    - (imposibilidad (de|para)|incapacidad para|impide)
    - (no|sin) (identificándose|observándose|apreciándose|objetivándose|evidenciándose|presentando|presencia de|con)
    - (sin|no hay|no se <sees>|ni) (evidencia|signos|restos|recidiva|reaparición|visualización|persistencia) <de>
    - nada (sugiere|indica|hace pensar)
    - no (|se) (logra|logran|logró|consigue|consiguen|llega a|llegan a|alcanza a|ha logrado|ha podido|<can>) <see> (|la) (|presencia de|existencia de)
    - (no|sin) (|se) (|<sees>|hay|existe|existen) (|claros|claras|clara|otros|otras) <signs> (|radiológic<o>|claros|claras) de
    - (sin|no hay) componente de
  negation after:
    - (|ya) no se <sees> (|actualmente|ahora) <end>
    - no (visible|visibles|visualizad<o>|identificad<o>|confirmad<o>|objetivad<o>|presente|presentes|realizad<o>)
    - (<be>|ha|han) <quite> (<gone>|<excluded>|ausente|ausentes|negativ<o>)
    - (ausente|ausentes|negativ<o>|neg|<gone>|<excluded>)
    - (se resolvió|se resolvieron|se resuelve|nul<o>)
    - (se descarta|se descartan|se descartó|desaparece|desaparecen) <end>
    - ": (no|n|0|ningún|ninguna|ninguno|nunca|no hay|sin evidencia|niega) <end>"
    - no $
    - ": (no se <sees>|no hay|sin) (trazo|línea|signos|imagen|imágenes) <end>"
    - "? no <end>"
    - no (|se) (logra|logran|consigue|consiguen|llega a|<can>) <see> <quite> <end>
    - (|se) (ha|han) (|sido) (drenad<o>|reexpandid<o>) (completamente|totalmente|por completo|del todo|en su totalidad)
    - (completamente|totalmente) (drenad<o>|reexpandid<o>)
    - ya no (existe|existen|está|están|persiste) <end>
  negation either:
    - (|ya) no se <sees> (en|actualmente|hoy|con|tras)
    - ya no se <sees>
    - (|ya) no <be> <quite> <seen>
    - se (ha|han) (retirado|resuelto|descartado|extraído)
    - (se retira|se retiran|se retiró|(ha|han) (desaparecido|descartado|cedido))
    - (desaparece|desaparecen|desapareció|desaparecieron|cede|ceden|cedió|cedieron|remite|remitió)
    - (se ha quitado|se quita|se extrae|ya no (porta|lleva))
  hedge before:
    - (posible|posibles|posiblemente|probable|probables|probablemente|dudos<o>|quizá|quizás|tal vez|presunt<o>|presumible|presumiblemente|aparente|aparentes|aparentemente|supuest<o>|eventual)
    - (sospecha|sospechas|sospechando|sospechándose|sospechar|sospechó|posibilidad|duda|dudas) (|de|sobre)
    - (sugestiv<o>|sugerente|sugerentes|sospechos<o>|indicativ<o>) de
    - (sugiere|sugieren|sugería|sugerían|sugiriendo|sugiera|sugieran|sugerir|parece|parecen|parecía|impresiona|impresionan|impresionaba|impresionando)
    - (compatible|compatibles) con
    - (orienta|orientan|orientando) (a|hacia)
    - (podría|podrían|pudiera|pudieran|pudiese) (|estar en relación con|deberse a)
    - (puede|pueden|pudiendo) (corresponder|representar|tratarse|ser|deberse|estar en relación con)
    - (probable|posible|probablemente|posiblemente) (|en) (relación con|relacionad<o> con|secundari<o> a|debid<o> a)
    - (no|sin|ni) (|se|que se) (|<can>|pueda|puedan) <quite> <exclude>
    - no (|se) (descarta|descartan|descartándose|descartamos|excluye|excluyen)
    - (difícil|imposible) (|de) <exclude>
    - (a descartar|diagnóstico diferencial)
    - (|debe|se debe|conviene|habría que|hay que) <exclude>
    - por (posible|probable|sospecha)
    - (dudosamente|potencial|probabilidad de|indicios de|orientación diagnóstica)
    - (puede|pueden|pudo|pudiendo) (estar en|guardar) relación
    - (a valorar|sospechos<o> para)
    - no (|se) <can> <exclude> <quite> (en|con|mediante)
    - no (está claro|queda claro|es seguro|se puede (asegurar|precisar|determinar)|sabemos|es posible (asegurar|precisar|determinar)) (si|que) (|hay|haya|existe|exista|se trata de|se trate de)
    - (es posible|es probable|puede) que (|haya|exista|se trate de)
    - (otra|como) (posibilidad|opción|alternativa) (|es|sería)
    - ((plantea|plantean) (la posibilidad|el diagnóstico) de|hace pensar en|hacen pensar en)
  hedge after:
    - no (|se) <can> (|ser) (<exclude>|<excluded>) <quite> <end>
    - no (puede|pueden) ser <quite> <excluded>
    - no (|se) (descarta|excluye) <end>
    - no (|<be>|se ha) <quite> (<excluded>|descartable|descartables)
    - <be> (|muy|poco|más|menos) (posible|probable|dudos<o>|improbable|inciert<o>) <end>
    - (|muy|poco) (posible|probable|dudos<o>|improbable|a descartar|a confirmar|por confirmar) <end>
    - "? (|]) $"
    - (debe|debería) (descartarse|ser <excluded>) <end>
    - como (|primera|segunda) (posibilidad|opción)
    - no (|se) <can> <exclude> <quite> (en|con|mediante)
    - (es|sería|sigue siendo) (una|otra) (posibilidad|opción|alternativa)
    - (entra|se incluye) en el (|diagnóstico) diferencial
  hedge either: [(versus|vs)]
  hedge beside: [o, y/o, "?", (probable|posible|dudos<o>)]
  hypothetical before:
    - (si|en caso de|en el caso de|por si)
    - (para|a fin de|con el fin de|con objeto de) (|poder) (<exclude>|prevenir|evitar|detectar|buscar)
    - (riesgo|prevención|profilaxis|cribado|despistaje|en busca|búsqueda|pendiente|a la espera|en espera) <de>
    - (programad<o>|candidat<o>|propuest<o>) (para|a)
    - (se recomienda|recomendamos|se aconseja|se propone|se programa|vigilar|antes de|previo a)
    - ", si (aparece|aparecen|apareciera|hubiera|empeora|persistiera|desarrolla|presentara)"
    - ante (signos|síntomas|la aparición|cualquier signo) de
    - (sensibilidad|sensible|insensible) (|limitada|baja|reducida) (para|en) (|la detección de|detectar)
    - (puede|pueden|suele|suelen) (ocultar|enmascarar|pasar por alto|no (detectar|mostrar))
    - (normal|negativa) no (descarta|excluye)
    - no (permite|es posible|se puede) (valorar|evaluar)
    - (puede|pueden) (simular|imitar)
    - (poco|no es) (útil|fiable|adecuad<o>) para (|valorar|detectar|descartar)
  hypothetical after:
    - (|<be>) (programad<o>|previst<o>|recomendad<o>|recomendable|aconsejable|planificad<o>) (<end>|para|en)
    - pendiente <end>
    - ": (no valorable|no valorado|no aplica|no procede|n / a)"
  relative before:
    - <family>
    - (antecedente|antecedentes|historia) (familiar|familiares)
    - <start> en (su|la|el) (<family>|familia)
  relative after:
    - (en|de) (su|sus|la|el|una|un|dos) <family>
    - en (<family>|la familia|su familia|familiares)
    - "[ <family>"
  patient:
    - (,|y) (el|la) paciente
    - (ella misma|él mismo|antecedentes personales)
  historical before:
    - (antecedente|antecedentes|historia|secuela|secuelas) (|de)
    - (antigu<o>|intervenid<o> de|operad<o> de)
  historical after:
    - (en|[) (19*|20*)
    - (hace|en la infancia|antigu<o>|previ<o>|residual|residuales|consolidad<o>)
  opens list:
    - (niega|niegan|negaba|negó)
    - (no|tampoco) se (observan|aprecian|identifican|visualizan|evidencian|objetivan)
    - (no|sin) (|se) (|<sees>|hay|existe|existen) (|claros|claras|clara|otros|otras) <signs> (|radiológic<o>|claros|claras) de
    - no (|se) (logra|logran|consigue|consiguen) <see> (|la) (|presencia de|existencia de)
    - ausencia de
  ongoing:
    - (crece|aumenta|persiste|progresa|empeora)
  negative result:
    - (fue|fueron|resultó|ha sido|resultaron) negativ<o>
  pseudo:
    - no (solo|solamente|obstante)
    - (sin duda|sin dudas|sin contraste|sin civ|gram negativ<o>|triple negativo|si bien|si mismo|si misma)
    - no (|se) (|ha|han|está|están) <quite> (<gone>|cambiado|variado|modificado|mejorado|aumentado|disminuido)
    - (|ha|han|se ha|está) (parcialmente|casi|prácticamente) <quite> <gone>
    - (|ha|han|se ha|está) <gone> (parcialmente|casi|en parte)
    - (práctica|casi|casi completa|casi total|parcial) <going>
    - <going> (parcial|incompleta|casi|progresiva)
    - no <seen> (previamente|anteriormente|en (|el|los) (estudio|estudios|control) (previo|previos|anterior))
    - (acompañad<o> (de|por)|según|refiere) (su|sus|la|el) <family>
    - (|su|la|el) <family> (refiere|refieren|comenta|cuenta|dice)
    - (debe|debería|puede) ser retirad<o>
    - "? sí"
    - (|[) (sí|s) / (no|n) (|])
    - (de|a|mide) <distance>
    - (|se) (|ha|han) (|sido) (retirad<o>|retira|retiró|retirada de) (<distance>|ligeramente|discretamente|levemente|un poco|hasta)
    - (|se) (|ha|han) (|sido) retirad<o> (,|con|y) (|la|su|el) (punta|extremo)
  turn:
    - (pero|aunque|sin embargo|no obstante|sino|salvo|excepto|a excepción|aparte de|a pesar|pese a|mientras que|en cambio|más que)
    # "Sí", which affirms, folds to "si".
    - (pero|aunque|,|:) si
    - si (se <sees>|que)
    - otr<o> (hallazgo|hallazgos|alteración|alteraciones) que
  stop:
    - (sin|no hay|no|ni|no se <sees>|no presenta|no muestra|no existe|no existen) <degree> <change> <degree> (del|de la|de las|de los|en el|en la|en los|en las|respecto|el|la|los|las|un|una)
    - (persiste|persisten|permanece|permanecen|continúa|continúan|sigue|siguen|se mantiene|se mantienen) sin <degree> <change> <degree>
    - (con|identificándose|observándose|apreciándose|objetivándose|evidenciándose|porque|ya que|por lo que|debido a|a causa de|dado|dada|persiste|persisten|persistencia|persistiendo|destaca|destacando|donde)
    - (y|,) (se|presenta|presentaba|refiere|existe|existen|hay|tiene|muestra|es|está)
    - (ingresa|acude|presentando|acompañad<o> de|(en contexto|en el contexto) de|por (posible|probable|sospecha))
    - en relación (al|(a|con) (el|la|los|las|su))
    - (limitad<o>|dificultad<o>|ocult<o>|enmascarad<o>) por
    - (causa|origen|etiología) (del|de la|de su)
    - (justifique|justifiquen|explique|expliquen)
  shield:
    - (en|sobre|junto a|adyacente a) (el|la|los|las|este|esta|su)
    - (sobre|desde|alrededor del|dentro del|a nivel|en el interior)
    - (del|de (la|los|las|su|este|esta))
    - (retirar|avanzar|recolocar|introducir|recambiar|reposicionar) (el|la)
    - (valoración|evaluación) de (la|los|las)
  or: [o, u, ni, y/o, ", (o|ni)", y (de|del), /]
  and: [y, e, ", y", +, así como]
  affirmer:
    - (pequeñ<o>|leve|leves|discret<o>|mínim<o>|liger<o>|moderad<o>|importante|sever<o>|extens<o>|múltiples|algún|alguna)
    - (estable|estables|persistente|conocid<o>|solo|únicamente|normal|normales|buen|buena)
  describer: [(un|una|el|la)]
  verb: [(es|son|era|fue|están|permanece|mide|continúa|sigue)]
  removal before:
    - <going> (|completa|total) <de>
    - ^ retirad<o> (el|la|los|las)
  negation next:
    - no (*ado|*ada|*adas|*ido|*ida|*oso|*osa|*ivo|*iva|*ico|*ica|*ble|*mente)
  arrival: [(aparición|reaparición|desarrollo|recidiva|nuev<o>|residual)]
  undoing:
    - (y|pero|,|e) (|se) (|ha|han) (|sido) (|posteriormente|luego|después) <back>
    - (y|con) (|posterior) (recolocación|reinserción|sustitución|colocación de (otr<o>|un<o> nuev<o>))
    - (<distance>|hasta (|la|el) (vena|cava|aurícula|tráquea|estómago|quedar|situarse))
  weighing before:
    - (considerar|valorar|plantear|tener en cuenta)
  weighing after:
    - (debe|debería|puede|podría) (considerarse|plantearse|tenerse en cuenta) <end>
    - a considerar <end>
  looking:
    - (detección|valoración|evaluación|identificación|exclusión|visualización) de
    - (detección del|para (valorar|evaluar|identificar))
  link:
    - (en relación (a|con)|presencia de|existencia de|(secundari<o>|atribuible|atribuibles) a)
    - (|que) (|se) (correspond*|relacionad<o>|concordante*|congruente*|coherente*|consistente*|en consonancia) (con|a)
  occasion:
    - (tras|después de|después del|durante|posterior a)
  sighting:
    - (presente|presentes)
  caveat:
    - (puede|pueden|suele|suelen) (pasar (desapercibid<o>|inadvertid<o>)|no (verse|ser <seen>|detectarse|apreciarse|visualizarse) (|en|con)|quedar ocult<o>|ser ocult<o>)
    - no (|se) <can> (valorarse|evaluarse|ser (valorad<o>|evaluad<o>))
    - no (es|son) (valorable|valorables|evaluable|evaluables)
  left: [(izquierd<o>|izq|izda|izdo|língula|lsi|lii)]
  right: [(derech<o>|dcha|dcho|der|lsd|lid|lóbulo medio)]
  both: [(bilateral|bilaterales|bilateralmente|bilat|ambos|ambas|bibasal|bibasales)]
  other side: [contralateral, (otro lado|otra mama|otro pulmón)]
