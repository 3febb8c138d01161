<common_paths>
<basedata_path>words/</basedata_path><markable_path>marks/</markable_path>
<annotations><level name="coref">$_coref.xml</level><level name="sentence">$_sentence.xml</level></annotations>
</common_paths>
