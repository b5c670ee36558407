# ../README.md explains each field. <n> stands for a number with its unit, and <date> for a date.
format: 1
adjectives_follow: true
plurals: [s]
singulars: [is]
units:
  mm: [milímetro(|s)]
  cm: [centímetro(|s), cms]
  days: [día(|s)]
  weeks: [semana(|s)]
  months: [mes(|es)]
  years: [año(|s)]
  HU: [UH, unidades Hounsfield]
  "%": [por ciento]
times: [por]
numbers: {un: 1, una: 1, uno: 1, dos: 2, tres: 3, cuatro: 4, cinco: 5, seis: 6, siete: 7, ocho: 8, nueve: 9, diez: 10, doce: 12, dieciocho: 18, veinticuatro: 24, medio: 0.5}
periods: {12: [anual*, al año, cada año], 6: [semestral*], 3: [trimestral*]}
sets:
  o: o|a|os|as
  about: "|unos|aproximadamente|aprox|hasta|alrededor de|solo"
  study: estudio|control|tc|tac|rm|ecografía|exploración|examen|mamografía|radiografía
  prior: previ<o>|anterior|últim<o>|inicial|precedente
  before: previamente|antes|anteriormente|inicialmente
  month: enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre
  bit: leve|levemente|liger<o>|ligeramente|discret<o>|discretamente|mínim<o>|marcad<o>|clar<o>|significativ<o>
  lesion: lesión|lesiones|imagen|formación|opacidad|opacidades|foco|focos|estructura|área|hallazgo|hallazgos|loe
  axis: longitud|anchura|altura|espesor|grosor|eje (mayor|menor|largo|corto)|largo|ancho|alto
  region: "lóbulo|lóbulos|pulmón|pulmones|mama|mamas|axila|lado|hemitórax"
values:
  side left: [izquierd<o>, izq, izd<o>, lsi, lii, ri, lti, mi, oi, língula, lingular]
  side right: [derech<o>, dch<o>, der, rd, ltd, md, od, lsd, lid, lm, lmd, lóbulo medio (|derecho)]
  side both:
    - (bilateral*|bilat|bibasal*|biapical*)
    - (ambos|ambas) (lados|pulmones|mamas|riñones|lóbulos|campos|hemitórax|ovarios|bases|vértices|ápices|suprarrenales|axilas)
    - (de predominio|mayor (|en el lado|el)) (derech<o>|izquierd<o>)
  zone upper: [superior, superiores, lsd, lsi, cse, csi, supero(externo|interno)]
  zone middle: [lm, lmd, lóbulo medio (|derecho), (campo|campos|tercio|y) (medio|medios), interpolar]
  zone lower: [inferior, inferiores, lid, lii, cie, cii, infero(externo|interno)]
  zone lingula: [língula, lingular]
  zone base: [base, bases, basal, basales, (*basal), bibasal*, ambas bases]
  zone apex: [ápex, ápice, ápices, vértice, vértices, apical, apicales, biapical*, ambos (vértices|ápices)]
  degree borderline: [límite (alto|superior) de la normalidad, en el límite, limítrofe]
  degree mild: [leve, leves, levemente, liger<o>, ligeramente, discret<o>, discretamente, mínim<o>]
  degree small: [pequeñ<o>, escas<o>, diminut<o>]
  degree moderate: [moderad<o>, moderadamente]
  degree large: [gran, grande, grandes, voluminos<o>, masiv<o>, abundante*, cuantios<o>]
  degree severe: [sever<o>, grave, graves, marcad<o>, importante*, extens<o>]
  change new:
    - (nuev<o>|aparición|aparecido|aparece|de novo)
    - no (presente*|visible*|visualizad<o>|descrit<o>|identificad<o>|existente*|estaba presente) (<before>|en (|el|la) (|<study>) <prior>)
  change larger:
    - (|<bit>) (aumento|aumentado|aumenta|aumentan|crecimiento|crecido|crece|creció|progresión|progresado|incremento|empeoramiento|duplicado)
    - mayor (|tamaño) que en
  change smaller:
    - (|<bit>) (disminución|disminuid<o>|disminuye|disminuyen|reducción|reducido|regresión|mejoría|decrecido)
    - menor (|tamaño) que en
    - en (|vías de|fase de) resolución
    - (resolución|desaparición) (parcial|casi completa)
  change stable: [estable*, estabilidad, inalterad<o>, invariable*, similar* (al|a) (|<study>) <prior>, (igual|mismo|similar) tamaño, tamaño similar]
  change resolved: [resolución, resuelt<o>, desaparición, desaparecido, ya no]
  changed: [cambio, cambios, cambiado, variación, variaciones, variado, modificación, modificaciones, modificado]
  denial: [no, sin, ni, ausencia, ningún, ninguna]
  nothing:
    - (superior*|inferior*) (a|al|o igual*)
    - (segmento|límite|borde|miembro|miembros|cava|mesentérica) (superior*|inferior*)
    - (ventrículo|aurícula) (derech<o>|izquierd<o>)
    - (de nuevo|aumentad<o> por|ganglios basales|base (del|de) (cráneo|implantación)|grandes vasos|células pequeñas)
    - (aumento|disminución|incremento) (de|del) (|la) (densidad|señal|número|ecogenicidad|atenuación|captación|vascularización|realce)
    - (valorar|confirmar|comprobar|evaluar|descartar|vigilar|asegurar|en caso de|si) (|la|su|el|hay) (estabilidad|crecimiento|resolución|aumento|progresión|crece|aumenta|estable|cambios)
amounts:
  earlier:
    - (frente a|vs|versus|<before>|previ<o>|(<study>|tamaño|medida|valor|[) <prior>|medían|era|eran|respecto a|desde) (|:|,) (|los|de|medía|era de) <about> <n>
    - medía <about> <n>
    - (previ<o>|<study> <prior>) [ <n> ]
    - "<n> (<before>|previos) ($|,|;|]|y|a)"
    - <n> (en|del|de) (|el|la) (|<study>) (previ<o>|<study> <prior>|(el|la) <prior>|(|de|del) (<date>|<month>))
    - <n> hace
    - <n> el (<date>|<n> de <month>)
    - <n> en (<date>|<month>)
    - "<date> (|:|,) <about> <n>"
  past: [(midió|conocid<o> de) <n>]
  now: [(actualmente|ahora|hoy|actual) (|mide|de|:) <n>, <n> (actualmente|ahora|hoy|en (el|la) (|<study>) actual*)]
  axis: [<n> (de|en) (|el|su) <axis>, <axis> (|de|:) <n>]
  mean: [<n> de (diámetro medio|promedio), (diámetro medio|promedio) (|de|:) <n>]
  bound: [(menos|más|menor|menores|mayores) (de|que|a) <n>, (superior*|inferior*) (|o igual*) a <n>, (al menos|por encima de|por debajo de) <n>, <n> o (más|menos)]
  aside:
    - <n> (por (encima|debajo|detrás|delante)|de (profundidad|distancia|edad)|sobre (la|el)|(proximal|distal|craneal|caudal) (a|al))
    - a <about> <n> (del|de la|de los|de las)
    - (corte|cortes|distancia|dista|desviación|línea media|margen|márgenes) (|finos|axiales) (|de|:) <n>
    - (desde hace|hace|durante|normal|umbral|referencia) (|:|de|hasta|menor de|mayor de) <n>
    - (aumentado|disminuido|crecido|aumento|disminución|crecimiento) (|de|en) <n> ($|,|]|;|y|en|desde|respecto)
    - (y no|en lugar de|en vez de|, no) (|de) <n>
    - (serie|imagen|imágenes|corte|segmento|segmentos|nivel|estación|grado|tipo|rads|radio|las) <n>
    - <n> (h|horas)
marks:
  and: [y, e, así como, +]
  or: [o, u, /, versus, vs]
  with: [con, contiene, conteniendo, asociad<o> a, condiciona, presenta, muestra]
  turn: [pero, mientras (|que), aunque]
  means:
    - (compatible*|en relación|concordante*) con
    - (sugestiv<o>|sugerente*|sospechos<o>|típic<o>) de
    - (sugiere|sugieren|corresponde a|corresponder a|correspondiente a|se trata de)
    - ", (probable|probablemente|posible)"
  at: [en, de, del, a, al, sobre, bajo, junto a, invade, comprime, desplaza, contacta con, contacto con]
  to: [a, hasta]
  ranging: [entre, oscilan, varían, van]
  moving: [pasa, pasan, pasando, pasado, pasó]
  measures: [mide, miden, es, son, medía, alcanza]
  same: [que, su, sus, (esta|este|estas|estos|dicha|dicho) (|<lesion>), la <lesion>]
  article: [un, una]
  definite: [el, la, los, las, del, este, esta, dicho, dicha, conocid<o>]
  another: [(el|del|la) (situad<o>|localizad<o>), otr<o>, segund<o>, tercer, tercer<o>, adicional*, restantes, resto de, también, satélite*]
  member: [(el|la|los|las) (mayor|mayores|menor|más (grande|grandes|pequeñ<o>|voluminos<o>)|de (mayor|menor) tamaño), dominante, uno, una (de|en), (el primero|la primera), destaca*]
  all: [ambos, ambas, todos, todas, cada]
  respectively: [respectivamente]
  lesion: [lesión, lesiones, formación, opacidad, opacidades, foco, focos, estructura, área, loe, una imagen, imagen (nodular|quística|redondeada|hip*)]
  part: [dilatación, desviación, componente, porción, pared, paredes, tabique*, septo*, cuello, halo, luz, cavidad]
  thing:
    - (ganglio|ganglios|adenopatía*|*megalia*|quiste*|masa|masas|nódulo*|*oma|*omas|derrame*|neumotórax|consolidación|condensación|atelectasia*|enfisema|hernia)
    - (fractura*|cálculo*|*litiasis|pólipo*|aneurisma*|colección|bulla*|sonda|catéter|tubo|drenaje|engrosamiento|folículo*|metástasis|tumor*|estenosis)
  organ:
    - (riñón|riñones|rd|ri|ltd|lti|od|oi|hígado|bazo|aorta|arteria|tronco|vena|porta|colédoco|vía biliar|vesícula|páncreas|útero|endometrio|ovario|ovarios|próstata|testículo|teste)
    - (tiroides|istmo|apéndice|vejiga|corazón|ventrículo|uréter|glándula|<region>)
  site: [(hepátic<o>|esplénic<o>|pancreátic<o>|ováric<o>|uterin<o>|pleural*|pulmonar*|mediastínic<o>|pélvic<o>|aórtic<o>)]
  region: [<region>]
  earlier: [previ<o>, últim<o>, <before>, respecto (a|al), desde]
  guideline: [fleischner, guía, guías, criterios]
  plain:
    - (localización|medidas|midiendo|tamaño|diámetro|diámetros|dimensiones|eje|máximo|mayor|aproximadamente|unos|actualmente|actual|ahora|hoy|permanece|mantiene|se|ha|han|localiza|sitúa|localizad<o>|situad<o>|serie|imagen|corte|segmento|polo|cuadrante|externo|interno|frente|densidad|subpleural|volumen|<study>|<axis>|<month>|<prior>)
fillers: de|significativ<o>|significativamente|clar<o>|evidencia|signos|ni|o|ha|han|se|hay|observa|observan|aprecia|aprecian|presenta|muestra|experimentado|tamaño|en
