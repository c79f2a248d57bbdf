import logging
import os
import sys
import tempfile


class Collector(logging.Handler):
    def __init__(self):
        super().__init__(logging.INFO)
        self.lines = []

    def emit(self, record):
        self.lines.append(self.format(record))


class Loud(logging.Formatter):
    def format(self, record):
        return super().format(record).upper()


def work():
    deep.info("%d%% of %r", 50, "it")


logging.basicConfig(stream=sys.stdout, level="INFO", format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s")
logging.basicConfig(level=logging.DEBUG)
deep = logging.getLogger("app.db.pool")
print(deep.parent, deep.getEffectiveLevel(), deep.hasHandlers())
app = logging.getLogger("app")
print(deep.parent, app.getChild("db.pool") is deep, logging.getLogger() is logging.root)
work()
logging.debug("hidden")
logging.warning("100% literal")
logging.error("%(a)s and %(b)d", {"a": [1], "b": 2})
logging.addLevelName(25, "NOTICE")
app.log(25, ValueError("any object"))
print(logging.getLevelName(25), logging.getLevelName("ERROR"), logging.getLevelName(7))

collector = Collector()
collector.setFormatter(Loud("{name}|{message}|{user}", style="{", defaults={"user": "nobody"}))
collector.addFilter(logging.Filter("app.db"))
collector.addFilter(lambda record: "secret" not in record.getMessage())
app.addHandler(collector)
app.propagate = False
app.setLevel(logging.DEBUG)
deep.debug("below the handler")
deep.info("a secret")
app.info("outside the filter")
deep.critical("kept", extra={"user": "ada"})
logging.LoggerAdapter(deep, {"user": "bo"}).warning("adapted %s", 1)
logging.disable(logging.ERROR)
deep.error("disabled")
logging.disable(logging.NOTSET)
print(collector.lines, collector)

collector.lines.clear()
collector.setFormatter(logging.Formatter("$levelno $message $asctime", datefmt="no clock", style="$"))
try:
    raise KeyError("gone")
except KeyError:
    deep.exception("failed")
deep.exception("nothing raised")
print([(lines[0], lines[1], lines[-1]) for lines in map(str.splitlines, collector.lines)])

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "run.log")
    logging.basicConfig(filename=path, filemode="w", force=True)
    logging.info("to the file")
    logging.info("%d", "reported on standard error, not raised")
    logging.shutdown()
    with open(path) as file:
        print(file.read(), end="")
for mistake in (lambda: app.setLevel("LOUD"), lambda: logging.Formatter("plain"), lambda: app.info("x", extra={"name": 1})):
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__)
