"""Holds the example models, tokenizers included, to the transformers library."""

import os
import subprocess
import sys
from pathlib import Path

import torch
import transformers

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/models"
sys.path.insert(0, str(EXAMPLES))
sys.dont_write_bytecode = True
os.environ["TOKENIZERS_PARALLELISM"] = "false"
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

from hub import folder_of  # noqa: E402

TEXTS = [
    "The scientist opened the door of the laboratory and",
    "I'm sure they'll pay $1,250.75 for it,  won't they?\n\n  Yes:",
    "Naïve café owners in 東京 say 🙂 \t",
    "def fibonacci(n):\n    if n < 2: return n<|endoftext|>Unbelievably",
]


def run(example, *arguments):
    return subprocess.run(
        [sys.argv[1], "run", EXAMPLES / example, *arguments], check=True, capture_output=True
    ).stdout.decode()


def check_generation():
    folder = folder_of("distilbert/distilgpt2")
    tokenizer = transformers.GPT2Tokenizer.from_pretrained(folder)
    model = transformers.GPT2LMHeadModel.from_pretrained(folder)
    for text in TEXTS:
        ids = model.generate(**tokenizer(text, return_tensors="pt"), max_new_tokens=30, do_sample=False)[0]
        wanted = tokenizer.decode(ids, clean_up_tokenization_spaces=False) + "\n"
        got = run("gpt2.ts", text, "--tokens", "30")
        assert got == wanted, f"the example wrote {got!r}, and transformers {wanted!r}"


def check_similarity():
    folder = folder_of("sentence-transformers/all-MiniLM-L6-v2")
    sentences = [" ".join(text.split()) for text in TEXTS]
    batch = transformers.BertTokenizer.from_pretrained(folder)(sentences, padding=True, return_tensors="pt")
    states = transformers.BertModel.from_pretrained(folder)(**batch).last_hidden_state
    vectors = torch.nn.functional.normalize((states * batch["attention_mask"][:, :, None]).sum(1))
    got = {line[9:]: float(line[:7]) for line in run("similarity.ts", *sentences).splitlines()}
    for sentence, wanted in zip(sentences, (vectors @ vectors[0]).tolist()):
        assert abs(got[sentence] - wanted) < 2e-4, f"{sentence!r} scored {got[sentence]}, and in transformers {wanted}"


with torch.inference_mode():
    check_generation()
    check_similarity()
print(f"both examples agree with transformers on {len(TEXTS)} texts")
