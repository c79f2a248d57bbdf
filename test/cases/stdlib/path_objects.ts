import os
import tempfile
from pathlib import Path, PurePath


def attempt(action):
    try:
        print(action())
    except (OSError, ValueError) as error:
        print(type(error).__name__)


for text in ["", "/", "//a", "a//b/./c.tar.gz/", "../.rc", "/x/y."]:
    path = Path(text)
    print(repr(path), path.parts, [path.name, path.stem, path.suffix, path.root], path.suffixes, path.parent, list(path.parents))
path = Path("a", Path("b")) / "c.txt"
print("/r" / path, path.joinpath("/x", "y"), path.with_suffix(".md"), path.with_suffix(""), path.with_name("d"), path.with_stem("e"))
print(path.relative_to("a"), path.relative_to("a/z", walk_up=True), path.is_relative_to("b"), path.parents[1], f"{path}", os.fspath(path))
print(path == PurePath("a/b/c.txt"), path == "a/b/c.txt", len({path, Path(str(path))}), sorted([Path("a-b"), Path("a/b")]))
print(path.match("*.txt"), path.match("b/[!x].t?t"), path.match("/a/*/*"), Path("/é b").as_uri(), isinstance(path, os.PathLike))
attempt(lambda: path.relative_to("z"))
attempt(lambda: path.with_suffix("md"))
attempt(lambda: Path("/").with_name("a"))


def names(paths, root: Path) -> list[str]:
    return sorted(path.relative_to(root).as_posix() for path in paths)


with tempfile.TemporaryDirectory() as folder:
    root = Path(folder).resolve()
    (root / "a" / "b").mkdir(parents=True)
    (root / "a").mkdir(exist_ok=True)
    print((root / "a/é.txt").write_text("é\n", encoding="utf-8"), (root / "a/b/.y.txt").write_bytes(b"\x00"))
    (root / "z.md").touch()
    with (root / "z.md").open("a") as file:
        file.write("more")
    print(repr((root / "a/é.txt").read_text()), (root / "z.md").read_bytes(), (root / "z.md").stat().st_size, open(root / "z.md").read())
    print(names(root.iterdir(), root), names(root.glob("*/?.txt"), root), names(root.rglob("*.txt"), root), names(root.glob("**"), root))
    print(names(root.glob("*/"), root), names(root.glob("[y-z].*"), root), [(top.name, files) for top, _, files in (root / "a").walk()])
    moved = (root / "z.md").rename(root / "y.md")
    print(moved.name, moved.is_file(), moved.is_dir(), (root / "a/../y.md").resolve() == moved, Path("x").absolute().parent == Path.cwd())
    moved.unlink()
    moved.unlink(missing_ok=True)
    attempt(lambda: moved.unlink())
    attempt(lambda: moved.read_text())
    attempt(lambda: (root / "a").mkdir())
    attempt(lambda: (root / "p/q").mkdir())
    attempt(lambda: (root / "a/é.txt").touch(exist_ok=False))
