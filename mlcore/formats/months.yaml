# January to December. Any start of a name, of three letters or more, stands for it if no other month shares it.
en: [january, february, march, april, may, june, july, august, september, october, november, december]
fr: [janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre]
es: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre setiembre, octubre, noviembre,
  diciembre]
da: [januar, februar, marts, april, maj, juni, juli, august, september, oktober, november, december]
de: [januar jänner, februar, märz mrz maerz, april, mai, juni, juli, august, september, oktober, november,
  dezember]
el: [ιανουαρίου ιανουάριος, φεβρουαρίου φεβρουάριος, μαρτίου μάρτιος, απριλίου απρίλιος, μαΐου μάιος,
  ιουνίου ιούνιος, ιουλίου ιούλιος, αυγούστου αύγουστος, σεπτεμβρίου σεπτέμβριος, οκτωβρίου οκτώβριος,
  νοεμβρίου νοέμβριος, δεκεμβρίου δεκέμβριος]
