"""What a spreadsheet leaves of a cell that it took for a formula, such as a post that starts with "-" or "@"."""

# A CSV file has them in the language of the program's menus. A pattern would take hashtags such as #VOTE! too,
# and for that reason German's #NV, Turkish #YOK and Hungarian #HIV! are not here.
_BY_LANGUAGE = {
    "en": "#NAME? #VALUE! #REF! #NUM! #NULL! #DIV/0! #N/A #SPILL! #CALC! #FIELD! #BLOCKED! #ERROR! #GETTING_DATA",
    "cs": "#NÁZEV? #HODNOTA! #ODKAZ! #ČÍSLO! #DĚLENÍ_NULOU! #NENÍ_K_DISPOZICI",
    "da": "#NAVN? #VÆRDI! #REFERENCE! #DIVISION/0! #I/T",
    "de": "#WERT! #BEZUG! #ZAHL!",
    "es": "#¿NOMBRE? #¡VALOR! #¡REF! #¡NUM! #¡NULO! #¡DIV/0! #N/D",
    "fi": "#NIMI? #ARVO! #VIITTAUS! #LUKU! #TYHJÄ! #JAKO/0! #PUUTTUU!",
    "fr": "#NOM? #VALEUR! #NOMBRE! #NUL!",
    "hu": "#NÉV? #ÉRTÉK! #SZÁM! #NULLA! #ZÉRÓOSZTÓ! #HIÁNYZIK",
    "it": "#NOME? #VALORE! #RIF! #NULLO!",
    "nl": "#NAAM? #WAARDE! #VERW! #GETAL! #LEEG! #DEEL/0! #N/B",
    "no": "#VERDI!",
    "pl": "#NAZWA? #ARG! #ADR! #LICZBA! #DZIEL/0! #N/D!",
    "pt": "#VALOR! #NÚM! #NULO!",
    "ru": "#ИМЯ? #ЗНАЧ! #ССЫЛКА! #ЧИСЛО! #ПУСТО! #ДЕЛ/0! #Н/Д",
    "sk": "#NÁZOV? #DELENIE_NULOU! #NEDOSTUPNÉ",
    "sv": "#NAMN? #VÄRDEFEL! #REFERENS! #OGILTIGT! #SAKNAS!",
    "tr": "#AD? #DEĞER! #BAŞV! #SAYI! #BOŞ! #SAYI/0!",
}
_LIBREOFFICE = [f"Err:{code}" for code in range(501, 541)]

CELL_ERRORS = [error for errors in _BY_LANGUAGE.values() for error in errors.split()] + _LIBREOFFICE
