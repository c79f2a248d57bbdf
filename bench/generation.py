"""Times the GPT-2 example beside the transformers library: `generation.py TAPER [THREADS]`, in the reference Python."""

import os
import subprocess
import sys
import time
from pathlib import Path

import torch
import transformers

EXAMPLES = Path(__file__).resolve().parents[1] / "examples/models"
sys.path.insert(0, str(EXAMPLES))
sys.dont_write_bytecode = True

from hub import folder_of  # noqa: E402

PROMPT = "The scientist opened the door of the laboratory and"
TOKENS = 64
RUNS = 5


def taper_rate(taper: str, threads: int) -> float:
    command = [taper, "run", str(EXAMPLES / "gpt2.ts"), PROMPT, "--tokens", str(TOKENS), "--time", str(RUNS)]
    output = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}, text=True)
    return float(output.splitlines()[-1].split()[0])


def transformers_rate(threads: int) -> float:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(threads)
    folder = folder_of("distilbert/distilgpt2")
    prompt = transformers.GPT2Tokenizer.from_pretrained(folder)(PROMPT, return_tensors="pt")
    model = transformers.GPT2LMHeadModel.from_pretrained(folder)
    rates = []
    with torch.inference_mode():
        for _ in range(1 + RUNS):
            start = time.perf_counter()
            ids = model.generate(**prompt, max_new_tokens=TOKENS, do_sample=False)
            rates.append((ids.shape[1] - prompt["input_ids"].shape[1]) / (time.perf_counter() - start))
    return max(rates[1:])


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    ours, theirs = taper_rate(sys.argv[1], count), transformers_rate(count)
    print(f"tokens per second: Taper {ours:.1f}, transformers {theirs:.1f}, {ours / theirs:.2f}x")
