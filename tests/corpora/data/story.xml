<?xml version="1.0" encoding="UTF-8"?>
<exml-doc>
<schema><node name="sentence" locality="text"/></schema>
<body serialization="inline">
<text xml:id="text_0" origin="story">
 <sentence xml:id="s1">
  <ne xml:id="ne_0" type="PER" span="s1_1..s1_2">
   <node xml:id="s1_500" cat="NX" func="ON">
    <word xml:id="s1_1" form="Jörg" pos="NE" morph="nsm" lemma="Jörg" func="-" parent="s1_500" dephead="s1_3" deprel="SUBJ"/>
   </node>
  </ne>
  <word xml:id="s1_2" form="Lenz" pos="NE" morph="nsm" lemma="Lenz" func="-" parent="s1_500" dephead="s1_1" deprel="APP"/>
  <word xml:id="s1_3" form="&#246;lt" pos="VVFIN" morph="3sis" lemma="ölen" func="HD" deprel="ROOT"/>
  <node xml:id="s1_501" cat="NX" func="OA">
   <word xml:id="s1_4" form="seine" pos="PPOSAT" morph="asf" lemma="seine" func="-" parent="s1_501" dephead="s1_5" deprel="DET">
    <relation type="anaphoric" target="s1_500"/>
   </word>
   <word xml:id="s1_5" form="Säge" pos="NN" morph="asf" lemma="Säge" func="HD" parent="s1_501" dephead="s1_3" deprel="OBJA"/>
  </node>
 </sentence>
 <word xml:id="s1_6" form="." pos="$." lemma="." func="--" deprel="ROOT"/>
 <sentence xml:id="s2">
  <node xml:id="s2_500" cat="NX" func="ON">
   <relation type="anaphoric" target="s1_501"/>
   <word xml:id="s2_1" form="Sie" pos="PPER" morph="nsf3" lemma="sie" func="HD" parent="s2_500" dephead="s2_2" deprel="SUBJ"/>
  </node>
  <word xml:id="s2_2" form="glänzt" pos="VVFIN" morph="3sis" lemma="glänzen" func="HD" deprel="ROOT"/>
  <word xml:id="s2_3" form="." pos="$." lemma="." func="--" deprel="ROOT"/>
 </sentence>
</text>
</body>
</exml-doc>
