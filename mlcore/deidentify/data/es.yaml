cues:
  title: [sra., srta., señor, señora, señorita, dra., dr/a., doctora, doña, dª., profesor, profesora, dres., dras., doctores,
    lic., lcdo., lcda., ldo., lda., licenciado, licenciada, sres.]
  name field: [nombre, nombres, apellido, apellidos, nombre del paciente, nombre de la paciente, nombre completo,
    nombre paciente]
  signer: [firmado, firmado por, fdo., firma, informado por, validado por, realizado por, solicitado por, revisado por,
    dictado por, remitido por, remitida por, firmado electrónicamente por, transcrito por, elaborado por, redactado por,
    aprobado por, autorizado por, recibido por, visto por, atendido por]
  staff: [radiólogo, radióloga, médico, médica, facultativo, solicitante, peticionario, remitente, responsable,
    residente, adjunto, técnico, enfermero, enfermera, se avisa a, se informa a, se comenta con, comentado con,
    acompañado de, acompañada de, acompañado por, acompañada por, secretaria, secretario, técnica de rayos, matrona,
    cirujano, informante, atentamente, acompañante]
  person: [paciente, esposo, esposa, marido, hijo, hija, madre, padre]
  birth: [fecha de nacimiento, fecha nacimiento, f. nacimiento, f. de nacimiento, fecha de nac., fecha nac., f. nac.,
    f.n., nacimiento, nacido, nacida, nacido el, nacida el, nacido en, nacida en, nació el, nació en, nacido el día,
    nacida el día]
  number: [n.h.c., h.c., d.n.i., n.i.e., n.i.f., cip, cipa, sip, tsi, nuhsa, nass, nuss, curp, rut, historia,
    historia clínica, expediente, episodio, seguridad social, tarjeta sanitaria, afiliación, pasaporte, cédula,
    colegiado, "# de paciente", "# de acceso", póliza, nss, mutua]
  phone: [teléfono, teléfono de contacto, telf, tfno, tlfno, móvil, celular]
  address: [domicilio, dirección, dirección postal, localidad, población, municipio, código postal, lugar de nacimiento, ciudad]
  place: [provincia, colonia, barrio, comuna, residencia]
  home: [domiciliado en, domiciliada en, con domicilio en, vive en, reside en, residente en, natural de, vecino de,
    vecina de, procedente de la localidad de]
  other field: [nombre del estudio, nombre de la prueba, nombre del archivo, nombre del centro]
doubtful titles: [Dña, Dña., DÑA., Sr, Sr., SR., Don, DON, don]
after a name: ['(?i:,? (?:de|es una? \w{1,9} de) \d{1,3} años\b|, \d{1,3} años\b)']
shapes:
  id: ['\d{8}[ -]?[A-Z]', '\d{1,2}\.\d{3}\.\d{3}[ -]?[A-Z]', '[XYZ][ -]?\d{7}[ -]?[A-Z]', '\d\d[ /-]\d{8}[ /-]\d\d']
  phone: ['[6-9]\d\d[ .-]\d{3}[ .-]\d{3}', '[6-9]\d\d(?:[ .-]\d\d){3}', '9\d \d{3} \d\d \d\d']
  address:
    - '(?i:calle |c/ ?|avenida |avda\.? |av\. |plaza |pza\.? |paseo |camino |carretera |ronda |travesía |carrer )(?:<particle>){0,3}<Word><Words>,? (?:(?i:n\.?[o°]|número)\.? ?)?(?:\d{1,4}|s/n)(?:,? \d{1,2}\.?[oa°](?: ?(?:[A-Z]|izda|dcha)\b)?)?<town>?'
    - '(?i:calle|avenida) (?:<particle>){0,3}<Word><Words>'
months: enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
name columns: nombre apellido apellidos médico radiólogo solicitante firmante
particles: del las los y da dos di san
eponym before: [enfermedad de, síndrome de, signo de, quiste de, fractura de, líneas de, líneas b de, catéter de,
  sonda de, neuroma de, linfoma de, divertículo de, clasificación de, mastectomía de, ligamento de, ángulo de, tipo,
  nódulo de la hermana]
grammar: el la los las un una y o no sin con por para en del al se es que su sus hombre mujer varón edad sexo fecha
  desconocido
clinical: estudio informe exploración hallazgos conclusión impresión motivo antecedentes juicio diagnóstico técnica
  radiología radiodiagnóstico servicio urgencias tac tc rm rx ecografía mamografía radiografía tórax mama pulmón
  hígado derecho derecha izquierdo izquierda nódulo masa derrame quiste fractura dolor control fumador fumadora
  exfumador asintomático asintomática epoc hta acude refiere presenta ingresado ingresada
  centro salud medicina interna cirugía atención primaria familia cabecera tratamiento tto
clinical endings: ología grafía scopia ectomía otomía plastia patía
first names: antonio josé manuel francisco juan javier carlos jesús alejandro miguel rafael pedro pablo fernando luis
  sergio jorge alberto diego ramón enrique vicente andrés joaquín maría carmen josefa isabel francisca lucía cristina
  marta antonia elena teresa raquel manuela juana beatriz silvia ana inés
weekdays: lunes martes miércoles jueves viernes sábado domingo
and: y e
other name: [vda. de, viuda de, alias]
towards: a al con por
a person does: es fue ha tiene acude refiere presenta niega
messages: comunic avis informad[oa] informa\b informó coment notific llam telefón teléfono habl firmad dictad contact
  acompañ gracias
dwelling: vive\b reside\b residencia domiciliad empadronad nacid
calling: llam contact teléfono telefón localiz
cards: número núm tarjeta afiliado asegurado carné carnet licencia
word endings: ico ica ado ada ido ida oso osa ivo iva ción sión mente ante able ible idad arse cial nal ular
medical: primigesta nulípara multípara encamado encamada
medical endings: oxacino axona oxima idima azolina megalia trofia ostomía pnea ación micina cilina azol statina parina semida sartán prazol
