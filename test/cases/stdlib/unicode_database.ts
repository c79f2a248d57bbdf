import unicodedata

for c in "aÉ٣²½四\u0301(א\u3000ｱ🙂\x00":
    print(ascii(c), unicodedata.category(c), unicodedata.combining(c), unicodedata.bidirectional(c), unicodedata.mirrored(c))
    print(unicodedata.east_asian_width(c), unicodedata.decimal(c, None), unicodedata.digit(c, -1), unicodedata.numeric(c, None))
for form in ["NFC", "NFD", "NFKC", "NFKD"]:
    print([ascii(unicodedata.normalize(form, text)) for text in ["é", "e\u0301", "ﬁ²", "한", "q\u0307\u0323", "\u212b\u0958", "\ud800é"]])
    print(unicodedata.is_normalized(form, "é"))
print(unicodedata.lookup("greek small letter pi"), unicodedata.unidata_version)
for action in [lambda: unicodedata.lookup("nothing"), lambda: unicodedata.digit("a"), lambda: unicodedata.normalize("X", "é"),
               lambda: unicodedata.category("ab")]:
    try:
        action()
    except (KeyError, ValueError, TypeError) as error:
        print(type(error).__name__)
