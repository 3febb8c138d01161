<words>
<word id="word_1">Jörg</word>
<word id="word_2">Lenz</word>
<word id="word_3">ölt</word>
<word id="word_4">seine</word>
<word id="word_5">Säge</word>
<word id="word_6">.</word>
<word id="word_7">Sie</word>
<word id="word_8">glänzt</word>
<word id="word_9">.</word>
</words>
