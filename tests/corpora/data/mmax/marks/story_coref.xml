<markables xmlns="www.eml.org/NameSpaces/coref">
<markable id="m1" span="word_1,word_2" coref_class="set_1"/>
<markable id="m2" span="word_4" coref_class="set_1"/>
<markable id="m3" span="word_4..word_5" coref_class="empty"/>
<markable id="m4" span="word_7" anaphor_antecedent="m3"/>
<markable id="m5" span="word_8" coref_class="empty"/>
</markables>
