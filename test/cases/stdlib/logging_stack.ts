import logging
import re
import sys
import warnings


class WithoutFiles(logging.Formatter):
    def format(self, record):
        return re.sub(r'"[^"]*", ', "", super().format(record))


def work():
    logging.warning("here", stack_info=True)


handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(WithoutFiles())
logging.basicConfig(handlers=[handler])
work()

handler.setFormatter(logging.Formatter("%(name)s %(levelname)s"))
logging.captureWarnings(True)
warnings.warn("old")
