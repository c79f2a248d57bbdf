import os
import tempfile


def dropped() -> str:
    holder = tempfile.TemporaryDirectory()
    name = holder.name
    open(os.path.join(name, "file"), "w").close()
    print(os.listdir(name))
    return name


print(os.path.exists(dropped()))

with tempfile.NamedTemporaryFile("w+", suffix=".txt") as named:
    print("é", file=named, flush=True)
    print(named.name.endswith(".txt"), os.path.dirname(named.name) == tempfile.gettempdir(), open(named.name).readlines())
print(os.path.exists(named.name), named.closed)

with tempfile.NamedTemporaryFile(delete=False) as kept:
    kept.write(b"kept")
print(os.path.getsize(kept.name), oct(os.stat(kept.name).st_mode))
os.remove(kept.name)

with tempfile.TemporaryFile() as unnamed:
    unnamed.write(b"abc")
    unnamed.seek(1)
    print(unnamed.read())

folder = tempfile.mkdtemp()
descriptor, path = tempfile.mkstemp(prefix="p", dir=folder)
with os.fdopen(descriptor, "w") as file:
    file.write("x")
print(os.listdir(folder) == [os.path.basename(path)], len(os.path.basename(path)))
os.remove(path)
os.rmdir(folder)
