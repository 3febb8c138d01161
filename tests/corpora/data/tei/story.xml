<TEI><text><body><p>
<persName xml:id="cr1" type="Core"><w xml:id="w1">Jörg</w><w xml:id="w2">Lenz</w></persName><w xml:id="w3">ölt</w>
<persName xml:id="cr2" type="AppA"><persName xml:id="cr3" type="pron" prev="#cr1"><w xml:id="w4">seine</w></persName><w xml:id="w5">Säge</w></persName><w xml:id="w6">.</w>
<quote type="directspeech"><sp who="#cr1"/><persName xml:id="cr4" type="pron" prev="#cr2"><w xml:id="w7">Sie</w></persName><w xml:id="w8">glänzt</w><w xml:id="w9">.</w></quote>
<join results="s" target="#w2 #w3 #w4 #w5 #w6 #w7"/><join results="s" target="#w8 #w9 #w10"/>
</p></body></text></TEI>
