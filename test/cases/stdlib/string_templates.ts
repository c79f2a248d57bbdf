import string

print(string.ascii_letters, string.hexdigits, string.octdigits, repr(string.printable))
print(string.capwords("  hello   wORLD "), string.capwords("a-b", "-"))


class Percent(string.Template):
    delimiter = "%"


template = string.Template("$who has $$${count}0 and $who")
print(template.substitute({"who": "a", "count": 1}, who="é"), template.safe_substitute(count=2), template.get_identifiers())
print(Percent("%a %% $a").substitute(a=1), template.is_valid(), string.Template("$ x").is_valid(), string.Template("$ $1").safe_substitute())
for text in ["$missing", "a\nbc $!"]:
    try:
        string.Template(text).substitute()
    except (KeyError, ValueError) as error:
        print(repr(error))
