<knowtator-project><document id="story">
<annotation id="a0"><class id="Noun Phrase"/><span start="0" end="9"/></annotation>
<annotation id="a1"><class id="Noun Phrase"/><span start="14" end="19"/></annotation>
<annotation id="a2"><class id="Noun Phrase"/><span start="14" end="24"/></annotation>
<annotation id="a3"><class id="Noun Phrase"/><span start="27" end="30"/></annotation>
<graph-space>
<vertex id="v0" annotation="a0"/>
<vertex id="v1" annotation="a1"/>
<vertex id="v2" annotation="a2"/>
<vertex id="v3" annotation="a3"/>
<triple subject="c0" object="v0" property="Coreferring strings"/>
<triple subject="c0" object="v1" property="Coreferring strings"/>
<triple subject="c1" object="v2" property="Coreferring strings"/>
<triple subject="c1" object="v3" property="Coreferring strings"/>
</graph-space></document></knowtator-project>
