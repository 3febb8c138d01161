"""Fields of nouns that can stand for one another: der Konzern, die Firma, der Hersteller."""

from functools import lru_cache

# A compound is in the field of its last part. "^" marks a word that counts only on its own.
_FIELDS = {
    "Firm": "unternehmen konzern firma betrieb hersteller anbieter betreiber gmbh ^ag ^kg fabrik "
    "werke ^bank sparkasse verlag brauerei werft zulieferer ^kette versicherer investor start-up "
    "dienstleister arbeitgeberin arbeitgeber reederei discounter ^riese autobauer ^marke",
    "Club": "verein klub club mannschaft ^team ^elf ligist verband ^bund initiative stiftung "
    "organisation gewerkschaft vereinigung bündnis ^orden genossenschaft",
    "Band": "^band gruppe ensemble orchester ^chor ^trio quartett truppe",
    "Party": "partei fraktion ^union opposition sozialdemokrat christdemokrat liberale ^grüne",
    "Government": "regierung koalition kabinett ^ampel",
    "Office": "behörde ^amt landesamt bundesamt ordnungsamt finanzamt jugendamt ministerium "
    "verwaltung rathaus agentur ressort dienststelle anstalt",
    "Council": "parlament bundestag landtag kreistag stadtrat gemeinderat gremium ausschuss "
    "versammlung kommission beirat vorstand aufsichtsrat plenum",
    "Court": "gericht gerichtshof kammer ^senat vorinstanz",
    "School": "schule universität ^uni gymnasium institut einrichtung akademie ^kita "
    "kindergarten klinik klinikum krankenhaus museum theater",
    "Press": "zeitung ^blatt zeitschrift magazin sender",
    "Army": "armee ^heer bundeswehr streitkraft militär",
    "Town": "stadt kommune gemeinde ^ort ortschaft ^dorf metropole siedlung städtchen",
    "Country": "^land staat republik ^reich königreich nation ^heimat monarchie bundesland "
    "heimatland nachbarland kanton",
    "Region": "region gebiet gegend ^kreis landkreis provinz bezirk insel landschaft",
    "Site": "gelände areal grundstück fläche anwesen ^platz ^park",
    "Building": "haus gebäude ^bau neubau bauwerk immobilie villa halle schloss ^burg kirche "
    "^dom turm hütte palast",
    "Room": "zimmer ^raum stube ^saal gemach wohnung",
    "Water": "fluss ^strom ^bach ^see gewässer ^meer ozean teich",
    "Road": "straße strecke ^weg trasse autobahn gasse ^pfad",
    "Vehicle": "auto wagen fahrzeug ^pkw ^lkw laster transporter ^bus kutsche motorrad fahrrad",
    "Ship": "schiff boot dampfer frachter fähre kahn tanker jacht",
    "Machine": "gerät maschine apparat anlage flugzeug ^modell rechner computer",
    "Software": "programm software ^app anwendung system werkzeug",
    "Bill": "gesetz entwurf vorlage antrag novelle regelung verordnung reform richtlinie "
    "vorschrift ^norm bestimmung",
    "Plan": "plan projekt vorhaben konzept vorschlag ^idee vorstoß maßnahme",
    "Ruling": "urteil entscheidung beschluss bescheid verfügung",
    "Contract": "vertrag abkommen vereinbarung ^pakt einigung",
    "Case": "prozess verfahren rechtsstreit verhandlung klage",
    "Letter": "brief schreiben nachricht ^mail ^e-mail zettel papier dokument",
    "Study": "studie untersuchung bericht gutachten umfrage analyse",
    "Work": "buch roman ^werk erzählung novelle geschichte film ^stück drama ^oper album "
    "gemälde ^bild serie ^lied ^song single ^text gedicht",
    "Event": "fest festival veranstaltung feier konzert ausstellung ^schau messe turnier "
    "treffen tagung konferenz sitzung seminar",
    "Match": "spiel ^partie begegnung finale",
    "Conflict": "krieg konflikt kampf schlacht streit auseinandersetzung",
    "Mishap": "unfall unglück vorfall katastrophe ^brand feuer ^tat überfall anschlag angriff",
    "Illness": "krankheit erkrankung ^leiden infektion seuche",
    "Drug": "medikament ^mittel präparat wirkstoff arznei tablette salbe",
    "Money": "geld summe betrag",
    "Goods": "ware produkt sendung lieferung paket ladung fracht",
    "Animal": "tier vogel ^hund katze pferd fisch ^art",
    "Plant": "pflanze baum gewächs strauch blume",
    "Police": "polizist polizistin beamte beamtin ermittler fahnder polizei streife kommissar",
    "Suspect": "angeklagte beschuldigte verdächtige täter täterin ^dieb einbrecher räuber "
    "verurteilte festgenommene angreifer mörder betrüger",
    "Victim": "opfer geschädigte verletzte ^tote getötete verstorbene betroffene",
    "Plaintiff": "kläger klägerin antragsteller antragstellerin beschwerdeführer "
    "beschwerdeführerin",
    "Defendant": "beklagte antragsgegner antragsgegnerin",
    "Patient": "patient patientin ^kranke",
    "Doctor": "arzt ärztin doktor mediziner medizinerin chirurg",
    "Politician": "politiker politikerin minister ministerin kanzler kanzlerin abgeordnete "
    "bürgermeister bürgermeisterin präsident präsidentin landrat landrätin senator",
    "Head": "chef chefin leiter leiterin vorsitzende geschäftsführer geschäftsführerin direktor "
    "direktorin manager managerin inhaber inhaberin gründer gründerin unternehmer unternehmerin",
    "Ruler": "könig königin kaiser kaiserin herrscher monarch fürst fürstin herzog graf gräfin "
    "prinz prinzessin baron baronin papst",
    "Scholar": "forscher forscherin wissenschaftler wissenschaftlerin experte expertin "
    "professor professorin loge login gelehrte historiker physiker",
    "Artist": "autor autorin schriftsteller schriftstellerin dichter dichterin künstler "
    "künstlerin maler malerin musiker musikerin sänger sängerin komponist schauspieler "
    "schauspielerin regisseur",
    "Athlete": "spieler spielerin sportler sportlerin stürmer torwart ^profi athlet athletin",
    "Cleric": "pfarrer pastor priester geistliche prediger bischof",
    "Staff": "mitarbeiter beschäftigte angestellte arbeitnehmer belegschaft personal arbeiter",
    "People": "bürger einwohner bewohner bevölkerung ^leute ^mensch ^volk",
    "Spouse": "ehefrau gattin gemahlin ehemann gatte gemahl partnerin lebensgefährte "
    "lebensgefährtin braut bräutigam verlobte",
    "Parent": "vater mutter ^papa ^mama",
    "Child": "kind junge knabe ^bub mädchen ^kleine sohn tochter jugendliche schüler schülerin "
    "bursche jüngling ^baby",
    "Elder": "^alte greis greisin rentner rentnerin senior seniorin witwe witwer ^oma ^opa",
    "Adult": "^mann ^frau ^herr ^dame ^weib ^kerl fräulein ^person",
    "Stranger": "fremde unbekannte ^gast besucher besucherin reisende",
    "Aged": "jährige",
    "Couple": "^paar ehepaar liebespaar brautpaar pärchen eheleute ^duo geschwister zwilling",
}
_FIELD_OF = {word: field for field, words in _FIELDS.items() for word in words.split()}


@lru_cache(1 << 14)
def field_of(noun: str) -> str:
    """The field of a lemma in lower case, or ""."""
    keys = ("^" + noun.rpartition("-")[2], noun, *(noun[n:] for n in range(2, len(noun) - 3)))
    return next((_FIELD_OF[key] for key in keys if key in _FIELD_OF), "")


def is_couple(noun: str) -> bool:
    return field_of(noun) == "Couple"
