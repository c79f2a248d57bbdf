import io
import json


class Point:
    def __init__(self, x):
        self.x = x


class PointEncoder(json.JSONEncoder):
    def default(self, o):
        return {"x": o.x} if isinstance(o, Point) else super().default(o)


def attempt(action):
    try:
        print(action())
    except (ValueError, TypeError, RecursionError) as error:
        print(type(error).__name__)


value = {"b": [1, -2.5e-9, None, True, (), {}], "a": {"é": "\"\\\n\x01\x7f🙂"}}
print(json.dumps(value), json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True))
print(json.dumps(value, indent=2), json.dumps([[1], 2], indent="\t"), json.dumps([1], indent=0))
print(json.dumps({2: 0, 1.5: 1, None: 2, False: 3}), json.dumps({(1,): 0, "k": 1}, skipkeys=True), json.dumps("x"))
print(json.dumps([float("nan"), float("-inf"), 1e22]), json.dumps({10: 0, 9: 1}, sort_keys=True))
print(json.dumps([Point(Point(1))], default=lambda p: [p.x]), json.dumps({"p": Point(2)}, cls=PointEncoder, indent=1))
print(json.dumps({"s": {3}}, default=list), json.JSONEncoder(sort_keys=True).encode({"b": 1, "a": 2}))
loop = []
loop.append(loop)
attempt(lambda: json.dumps(loop))
attempt(lambda: json.dumps(Point(1), default=lambda p: p))
attempt(lambda: json.dumps(Point(1)))
attempt(lambda: json.dumps(b"x", cls=PointEncoder))
attempt(lambda: json.dumps({(1,): 0}))
attempt(lambda: json.dumps({1: 0, "a": 1}, sort_keys=True))
attempt(lambda: json.dumps(float("nan"), allow_nan=False))

print(ascii(json.loads(' {"a" : [ 1 , -0.0, 2E+2, 1e999, NaN, -Infinity ], "\\u00e9\\/": "\\ud83d\\ude42\\ud83d\\n", "z": {}} ')))
print(json.loads(b'["\xc3\xa9"]'), json.loads('["é"]'.encode("utf-16")), json.loads("[1]".encode("utf-32-be")), json.loads('"\t"', strict=False))
print(json.loads('{"a": {"b": 1}, "c": [{}]}', object_hook=lambda d: sorted(d.items())), json.loads('{"a": 1, "a": 2}', object_pairs_hook=list))
print(json.loads("[1, 1.50, NaN]", parse_int=float, parse_float=str, parse_constant=len), json.JSONDecoder().raw_decode('["é"] rest'))
for text in ["", "[1,]", '{"a":1,}', '{"a" 1}', '["é" 2]', '\n\n "abc', '"\\x"', '"\\u12"', '"\n"', "01", "1.", "-", "tru", "\ufeff1", "{1:2}"]:
    try:
        json.loads(text)
    except json.decoder.JSONDecodeError as error:
        print(error, error.msg, error.pos, error.lineno, error.colno, error.doc == text)
attempt(lambda: json.loads("[" * 200000))

stream = io.StringIO()
json.dump(value, stream, indent=1)
stream.seek(0)
loaded = json.load(stream)
print(loaded["b"][0] + 1, list(loaded), loaded["a"] == value["a"])
