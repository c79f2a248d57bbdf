ENCODINGS = ["utf-8", "UTF_8_SIG", "ascii", "latin1", "cp1252", "utf-16", "utf-16-le", "utf-16be", "utf-32", "utf-32-be"]

for encoding in ENCODINGS:
    for errors in ["strict", "replace", "ignore", "backslashreplace", "xmlcharrefreplace"]:
        try:
            data = "aé€🙂".encode(encoding, errors)
            print(encoding, data, data.decode(encoding))
        except UnicodeEncodeError as error:
            print(error, error.start, error.end)

for data in [b"a\xffb", b"\xe2\x82", b"\xe2\x82a", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xf0\x9f\x99"]:
    print([ascii(data.decode("utf-8", errors)) for errors in ["replace", "ignore", "backslashreplace", "surrogateescape"]])
    print(data.decode(errors="surrogateescape").encode(errors="surrogateescape") == data)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        print(error, error.encoding, error.object, error.reason, isinstance(error, ValueError))

print(b"\xfe\xff\x00a".decode("utf-16"), b"a\x00".decode("utf-16"), b"a".decode("utf-8-sig"), str(b"\xe9", "latin-1"))
print(ascii(b"a\x00\x00\xd8b\x00c".decode("utf-16-le", "replace")), ascii(str(b"\x81\x80", encoding="cp1252", errors="replace")))
print("\ud800".encode("utf-8", "surrogatepass"), ascii(b"\xed\xa0\x80".decode("utf-8", "surrogatepass")), "한".encode())
for text, encoding, errors in [("\ud800", "utf-8", "strict"), ("a", "nothing", "strict"), ("é", "ascii", "nothing")]:
    try:
        text.encode(encoding, errors)
    except (UnicodeError, LookupError) as error:
        print(type(error).__name__, error)
