"""Sets of ASCII characters, and templates with $ placeholders."""
import re

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ascii_letters = _ops.str.concat(ascii_lowercase, ascii_uppercase)
digits = "0123456789"
hexdigits = "0123456789abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = _ops.str.concat(digits, ascii_letters, punctuation, whitespace)


def capwords(s: str, sep: str | None = None):
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"

    def __init__(self, template: str):
        self.template = template

    def _placeholders(self):
        """Group 1 is a doubled delimiter, and 2 or 3 a name. With none of them, the delimiter is stray."""
        mark, name = re.escape(self.delimiter), self.idpattern
        return re.compile(rf"{mark}(?:({mark})|({name})|\{{({name})\}}|)", re.IGNORECASE)

    def _fill(self, mapping, named, lenient):
        def text_for(match):
            name = match[2] or match[3]
            if name:
                try:
                    return str(named[name] if name in named or mapping is None else mapping[name])
                except KeyError:
                    if not lenient:
                        raise
                return match[0]
            if not match[1] and not lenient:
                lines = self.template[:match.end()].splitlines()
                raise ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            return self.delimiter

        return self._placeholders().sub(text_for, self.template)

    def substitute(self, mapping=None, /, **named): return self._fill(mapping, named, False)
    def safe_substitute(self, mapping=None, /, **named): return self._fill(mapping, named, True)
    def is_valid(self): return all([match.lastindex for match in self._placeholders().finditer(self.template)])

    def get_identifiers(self):
        names = [match[2] or match[3] or "" for match in self._placeholders().finditer(self.template)]
        return list({name: None for name in names if name})
