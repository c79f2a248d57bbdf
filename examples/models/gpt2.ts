# Continues a text with GPT-2, through a key/value cache:  ./dev run examples/models/gpt2.ts "Once upon a time"
# model: distilbert/distilgpt2 config.json vocab.json merges.txt model.safetensors
import argparse
import json
import sys
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import torch
import torch.nn.functional as F
from hub import folder_of
from safetensors.torch import load_file
from torch import Tensor, nn

CONTRACTIONS = ("'s", "'t", "'re", "'ve", "'m", "'ll", "'d")
END_OF_TEXT = "<|endoftext|>"


def kind_of(character: str) -> str:
    """A letter, a number, white space or something other."""
    category = unicodedata.category(character)[0]
    return category if category in "LN" else " " if category == "Z" or character in "\t\n\v\f\r\x85" else "other"


def words_of(text: str) -> Iterator[str]:
    """Runs of one kind of character. Each takes the one space before it."""
    start = 0
    while start < len(text):
        end = start + max([len(each) for each in CONTRACTIONS if text.startswith(each, start)], default=0)
        if end == start:
            end += text[start] == " " and start + 1 < len(text)
            kind = kind_of(text[end])
            while end < len(text) and kind_of(text[end]) == kind:
                end += 1
            end -= kind == " " and start + 1 < end < len(text)
        yield text[start:end]
        start = end


class Tokenizer:
    """Byte-pair encoding. The vocabulary spells each byte as one visible character."""

    def __init__(self, folder: Path) -> None:
        self.ids: dict[str, int] = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
        self.pieces = {number: piece for piece, number in self.ids.items()}
        merges = (folder / "merges.txt").read_text(encoding="utf-8").split("\n")[1:]
        self.ranks = {merge: rank for rank, merge in enumerate(merges)}
        hidden = [byte for byte in range(256) if byte <= 32 or 127 <= byte <= 160 or byte == 173]
        self.letters = [chr(256 + hidden.index(byte) if byte in hidden else byte) for byte in range(256)]
        self.bytes = {letter: byte for byte, letter in enumerate(self.letters)}

    def merged(self, word: str) -> list[str]:
        parts = [self.letters[byte] for byte in word.encode()]
        while len(parts) > 1:
            rank, at = min((self.ranks.get(f"{parts[at]} {parts[at + 1]}", sys.maxsize), at) for at in range(len(parts) - 1))
            if rank == sys.maxsize:
                break
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts

    def encode(self, text: str) -> list[int]:
        ids = []
        for passage in text.split(END_OF_TEXT):
            ids += [self.ids[part] for word in words_of(passage) for part in self.merged(word)] + [self.ids[END_OF_TEXT]]
        return ids[:-1]

    def decode(self, ids: list[int]) -> str:
        return bytes(self.bytes[letter] for number in ids for letter in self.pieces[number]).decode(errors="replace")


class Affine(nn.Module):
    """A linear layer whose weight is stored as (inputs, outputs), as GPT-2's are."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(inputs, outputs))
        self.bias = nn.Parameter(torch.empty(outputs))

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight + self.bias


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.ln_1 = nn.LayerNorm(width)
        self.attn = nn.ModuleDict({"c_attn": Affine(width, 3 * width), "c_proj": Affine(width, width)})
        self.ln_2 = nn.LayerNorm(width)
        self.mlp = nn.ModuleDict({"c_fc": Affine(width, 4 * width), "c_proj": Affine(4 * width, width)})

    def forward(self, x: Tensor, past: tuple[Tensor, Tensor] | None) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        query, key, value = self.attn["c_attn"](self.ln_1(x)).view(len(x), 3, self.heads, -1).permute(1, 2, 0, 3)
        if past is not None:
            key, value = torch.cat([past[0], key], dim=1), torch.cat([past[1], value], dim=1)
        attended = F.scaled_dot_product_attention(query, key, value, is_causal=past is None)
        x = x + self.attn["c_proj"](attended.transpose(0, 1).flatten(1))
        return x + self.mlp["c_proj"](F.gelu(self.mlp["c_fc"](self.ln_2(x)), approximate="tanh")), (key, value)


class Gpt2(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        weights = {name.removeprefix("transformer."): tensor for name, tensor in load_file(folder / "model.safetensors").items()}
        self.wte = nn.Embedding.from_pretrained(weights["wte.weight"])
        self.wpe = nn.Embedding.from_pretrained(weights["wpe.weight"])
        self.h = nn.ModuleList([Block(config["n_embd"], config["n_head"]) for _ in range(config["n_layer"])])
        self.ln_f = nn.LayerNorm(config["n_embd"])
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(self, ids: Tensor, seen: int, cache: list[tuple[Tensor, Tensor] | None]) -> Tensor:
        """The scores of the token after these, which follow `seen` others."""
        x = self.wte(ids) + self.wpe.weight[seen : seen + len(ids)]
        for index, block in enumerate(self.h):
            x, cache[index] = block(x, cache[index])
        return F.linear(self.ln_f(x[-1]), self.wte.weight)

    def generate(self, prompt: list[int], count: int, end: int, temperature: float) -> list[int]:
        cache: list[tuple[Tensor, Tensor] | None] = [None] * len(self.h)
        ids, seen = list(prompt), 0
        while len(ids) < min(len(prompt) + count, self.wpe.num_embeddings) and (seen == 0 or ids[-1] != end):
            scores = self(torch.tensor(ids[seen:]), seen, cache)
            seen = len(ids)
            ids.append(int(torch.multinomial((scores / temperature).softmax(0), 1) if temperature else scores.argmax()))
        return ids


def main() -> None:
    parser = argparse.ArgumentParser(description="Continue a text with GPT-2.")
    parser.add_argument("text", nargs="?", default="The scientist opened the door of the laboratory and")
    parser.add_argument("--tokens", type=int, default=40, help="how many to add")
    parser.add_argument("--temperature", type=float, default=0.0, help="0 takes the likeliest token each time")
    parser.add_argument("--time", type=int, default=0, metavar="RUNS", help="then report the best rate of more runs")
    options = parser.parse_args()

    folder = folder_of("distilbert/distilgpt2")
    tokenizer, model = Tokenizer(folder), Gpt2(folder).eval()
    prompt, end = tokenizer.encode(options.text or END_OF_TEXT), tokenizer.ids[END_OF_TEXT]
    with torch.inference_mode():
        print(tokenizer.decode(model.generate(prompt, options.tokens, end, options.temperature)))
        rates = []
        for _ in range(options.time):
            start = time.perf_counter()
            added = len(model.generate(prompt, options.tokens, end, options.temperature)) - len(prompt)
            rates.append(added / (time.perf_counter() - start))
    if rates:
        print(f"{max(rates):.1f} tokens per second")


if __name__ == "__main__":
    main()
