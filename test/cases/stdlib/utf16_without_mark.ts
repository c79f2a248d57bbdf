import io

for encoding in ("utf-16", "utf-32"):
    marked = "\ufeffcafé\r\n".encode(encoding + "-be")
    for data in (marked, b"", "café\n".encode(encoding + "-le"), b"plain text!\n"):
        try:
            print(list(io.TextIOWrapper(io.BytesIO(data), encoding)))
        except UnicodeError:
            print("refused")
