<markables xmlns="www.eml.org/NameSpaces/sentence">
<markable id="m2" span="word_7..word_9"/>
<markable id="m1" span="word_1..word_6"/>
</markables>
