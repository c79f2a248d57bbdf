# Ranks sentences by how near their meaning is to the first:  ./dev run examples/models/similarity.ts "one" "two" ...
# model: sentence-transformers/all-MiniLM-L6-v2 config.json vocab.txt model.safetensors
# tolerance: 2e-4
import json
import string
import sys
import unicodedata
from pathlib import Path

import torch
import torch.nn.functional as F
from hub import folder_of
from safetensors.torch import load_file
from torch import Tensor, nn

SENTENCES = [
    "A man is playing the guitar on stage.",
    "The central bank raised interest rates by 0.25%.",
    "Someone performs music at a café in São Paulo!",
    "A guitarist gives a concert.",
    "The kitten's asleep on the windowsill.",
]
IDEOGRAPHS = [(0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x2FA1F)]
LONGEST_WORD = 100
MOST_TOKENS = 256


def spaced(character: str) -> str:
    """Accents and control characters go, and punctuation and ideographs become words of their own."""
    category = unicodedata.category(character)
    if character in "\t\n\r":
        return " "
    if category == "Mn" or category[0] == "C" or character == "\ufffd":
        return ""
    is_ideograph = any(first <= ord(character) <= last for first, last in IDEOGRAPHS)
    return f" {character} " if category[0] == "P" or character in string.punctuation or is_ideograph else character


class Tokenizer:
    """WordPiece: each word is cut into the longest pieces that the vocabulary has."""

    def __init__(self, folder: Path) -> None:
        pieces = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        self.ids = {piece: number for number, piece in enumerate(pieces)}

    def cut(self, word: str) -> list[int]:
        ids, start = [], 0
        while start < len(word) <= LONGEST_WORD:
            prefix = "##" if start else ""
            end = next((end for end in range(len(word), start, -1) if prefix + word[start:end] in self.ids), start)
            if end == start:
                break
            ids.append(self.ids[prefix + word[start:end]])
            start = end
        return ids if start == len(word) else [self.ids["[UNK]"]]

    def encode(self, text: str) -> list[int]:
        words = "".join(spaced(character).lower() for character in unicodedata.normalize("NFD", text)).split()
        ids = [number for word in words for number in self.cut(word)]
        return [self.ids["[CLS]"], *ids[: MOST_TOKENS - 2], self.ids["[SEP]"]]


class Output(nn.Module):
    def __init__(self, inputs: int, width: int, eps: float) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, width)
        self.LayerNorm = nn.LayerNorm(width, eps)

    def forward(self, x: Tensor, residual: Tensor) -> Tensor:
        return self.LayerNorm(self.dense(x) + residual)


class Layer(nn.Module):
    """The attributes are named as the checkpoint's keys are."""

    def __init__(self, width: int, hidden: int, heads: int, eps: float) -> None:
        super().__init__()
        self.heads = heads
        projections = nn.ModuleDict({name: nn.Linear(width, width) for name in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": projections, "output": Output(width, width, eps)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, hidden)})
        self.output = Output(hidden, width, eps)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        query, key, value = [each(x).unflatten(2, (self.heads, -1)).transpose(1, 2) for each in self.attention["self"].values()]
        attended = F.scaled_dot_product_attention(query, key, value, attn_mask=present[:, None, None, :])
        x = self.attention["output"](attended.transpose(1, 2).flatten(2), x)
        return self.output(F.gelu(self.intermediate["dense"](x)), x)


class Encoder(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        weights = load_file(folder / "model.safetensors")
        width, eps = config["hidden_size"], config["layer_norm_eps"]
        tables = [f"{kind}_embeddings" for kind in ("word", "position", "token_type")]
        self.embeddings = nn.ModuleDict({name: nn.Embedding.from_pretrained(weights[f"embeddings.{name}.weight"]) for name in tables})
        self.embeddings["LayerNorm"] = nn.LayerNorm(width, eps)
        sizes = (width, config["intermediate_size"], config["num_attention_heads"], eps)
        self.encoder = nn.ModuleDict({"layer": nn.ModuleList([Layer(*sizes) for _ in range(config["num_hidden_layers"])])})
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(self, ids: Tensor, present: Tensor) -> Tensor:
        """A unit vector for each row: the mean of its tokens' states."""
        tables = self.embeddings
        x = tables.word_embeddings(ids) + tables.token_type_embeddings.weight[0] + tables.position_embeddings.weight[: ids.size(1)]
        x = tables.LayerNorm(x)
        for layer in self.encoder["layer"]:
            x = layer(x, present)
        return F.normalize((x * present[:, :, None]).sum(dim=1), dim=1)


def main(sentences: list[str]) -> None:
    folder = folder_of("sentence-transformers/all-MiniLM-L6-v2")
    tokenizer, model = Tokenizer(folder), Encoder(folder).eval()
    rows = [torch.tensor(tokenizer.encode(sentence)) for sentence in sentences]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    with torch.inference_mode():
        vectors = model(ids, ids != tokenizer.ids["[PAD]"])
    scores = vectors @ vectors[0]
    for index in scores.argsort(descending=True, stable=True).tolist():
        print(f"{scores[index]:7.4f}  {sentences[index]}")


if __name__ == "__main__":
    main(sys.argv[1:] or SENTENCES)
