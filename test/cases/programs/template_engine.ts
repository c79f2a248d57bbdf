"""A text template engine with filters, conditionals, loops, includes and auto-escaping."""
import re
from collections import ChainMap

TOKEN = re.compile(r"(\{\{.*?\}\}|\{%.*?%\}\n?|\{#.*?#\}\n?)", re.DOTALL)
ESCAPES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"})
FILTERS = {"upper": str.upper, "title": str.title, "length": len}


class TemplateError(Exception):
    pass


class Safe:
    def __init__(self, text):
        self.text = text


def register(name):
    def decorator(fn):
        FILTERS[name] = fn
        return fn
    return decorator


@register("join")
def do_join(items, sep=", "):
    return sep.join(str(item) for item in items)


@register("money")
def do_money(amount, symbol="$"):
    return "{}{:,.2f}".format(symbol, amount)


@register("default")
def do_default(value, fallback):
    return fallback if value is None else value


@register("safe")
def do_safe(value):
    return Safe(value)


def evaluate(expr, scope):
    head, *pipeline = [part.strip() for part in expr.split("|")]
    if head.startswith("'"):
        value = head[1:-1]
    else:
        first, *path = head.split(".")
        value = scope.get(first)
        for key in path:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, (list, tuple)) and key.isdigit():
                value = value[int(key)]
            else:
                raise TemplateError(f"cannot look up {key!r} in {head!r}")
    for stage in pipeline:
        name, colon, arg = stage.partition(":")
        try:
            fn = FILTERS[name]
        except KeyError:
            raise TemplateError(f"unknown filter {name!r}") from None
        value = fn(value, evaluate(arg, scope)) if colon else fn(value)
    return value


def parse(tokens, *until):
    nodes = []
    for token in tokens:
        if not token or token.startswith("{#"):
            continue
        if token.startswith("{{"):
            nodes.append(("expr", token[2:-2]))
        elif token.startswith("{%"):
            words = token.rstrip()[2:-2].split()
            if words[0] in until:
                return nodes, words[0]
            match words:
                case ["if", *condition]:
                    then, closer = parse(tokens, "else", "endif")
                    otherwise = parse(tokens, "endif")[0] if closer == "else" else []
                    nodes.append(("if", " ".join(condition), then, otherwise))
                case ["for", name, "in", source]:
                    body, _ = parse(tokens, "endfor")
                    nodes.append(("for", name, source, body))
                case ["include", name]:
                    nodes.append(("include", name))
                case _:
                    raise TemplateError("unexpected tag " + " ".join(words))
        else:
            nodes.append(("text", token))
    if until:
        raise TemplateError("missing " + until[-1])
    return nodes, None


class Environment:
    def __init__(self, sources, **defaults):
        self.sources = sources
        self.defaults = defaults
        self.compiled = {}

    def load(self, name):
        if name not in self.compiled:
            self.compiled[name], _ = parse(iter(TOKEN.split(self.sources[name])))
        return self.compiled[name]

    def emit(self, nodes, scope):
        for kind, *args in nodes:
            if kind == "text":
                yield args[0]
            elif kind == "expr":
                value = evaluate(args[0], scope)
                yield value.text if isinstance(value, Safe) else str(value).translate(ESCAPES)
            elif kind == "if":
                condition, then, otherwise = args
                yield from self.emit(then if evaluate(condition, scope) else otherwise, scope)
            elif kind == "for":
                name, source, body = args
                items = evaluate(source, scope) or []
                for i, item in enumerate(items, 1):
                    loop = {"index": i, "last": i == len(items)}
                    yield from self.emit(body, scope.new_child({name: item, "loop": loop}))
            else:
                yield from self.emit(self.load(args[0]), scope)

    def render(self, name, /, **context):
        return "".join(self.emit(self.load(name), ChainMap(context, self.defaults)))


env = Environment({
    "invoice": """{# one invoice #}
<h1>{{ shop | upper }} / {{ order.id }}</h1>
{% for line in order.lines %}
{% include row %}
{% endfor %}
{% if order.lines %}
<p>{{ order.lines | length }} lines, first is {{ order.lines.0.item }}</p>
{% else %}
<p>Nothing ordered</p>
{% endif %}
<p>{{ order.note | default:'no note' }}</p>
{{ footer | safe }}""",
    "row": "<li>{{ loop.index }}. {{ line.item | title }} {{ line.price | money }}"
           "{% if line.tags %} [{{ line.tags | join:'/' }}]{% endif %}{% if loop.last %}.{% endif %}</li>\n",
    "bad_filter": "{{ shop | reverse }}",
    "bad_path": "{{ shop.owner }}",
    "unclosed": "{% for x in xs %}{{ x }}",
    "stray": "hello {% endif %}",
}, shop="Nuts & Bolts", footer="<hr>")

lines = [
    {"item": "hex bolt", "price": 0.35, "tags": ["steel", 8]},
    {"item": "bench lathe", "price": 12499, "tags": []},
    {"item": '3" clamp', "price": 7.5},
]
print(env.render("invoice", order={"id": 1041, "lines": lines, "note": "deliver <before> noon"}))
print(env.render("invoice", order={"id": "draft", "lines": []}, footer="<br>", name="unused"))
for broken in ("bad_filter", "bad_path", "unclosed", "stray"):
    try:
        env.render(broken)
    except TemplateError as e:
        print(f"{broken}: {e}")
print("compiled:", sorted(env.compiled))
