import argparse
import json
import logging

logging.warning("a", stack_inf=True)  # error: `logging.warning("a", stack_inf=True)` mentions "stack_info"
json.dumps({}, indnt=2)  # error: `json.dumps({}, indnt=2)` mentions "indent"
parser = argparse.ArgumentParser()
parser.add_argument("-x", defualt=1)  # error: `parser.add_argument("-x", defualt=1)` mentions "default"
