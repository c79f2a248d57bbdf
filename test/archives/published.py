"""Archives as their authors published them."""

import math
import subprocess
from pathlib import Path

import torch
from cases import Case, model
from torch import Tensor

FETCH_SILERO = Path(__file__).resolve().parents[2] / "tools/fetch-silero"


def silero_archive() -> bytes:
    return Path(subprocess.check_output([FETCH_SILERO], text=True).strip()).read_bytes()


def voice(rate: int, pitch: float) -> Tensor:
    """A second and a half: quiet, three syllables with a wavering pitch and moving formants, quiet."""
    t = torch.arange(3 * rate // 2, dtype=torch.float64) / rate
    f0 = pitch * (1 + 0.15 * torch.sin(2 * math.pi * 1.3 * t) - 0.1 * t)
    order = torch.arange(1, 31)[:, None]
    glide = torch.sin(2 * math.pi * 2.2 * t)
    formants = [(550 + 220 * glide, 90, 1.0), (1500 - 450 * glide, 110, 0.5), (2600, 160, 0.2)]
    gain = sum(level / (1 + ((order * f0 - centre) / width) ** 2) for centre, width, level in formants)
    wave = (gain * (order * f0 < rate / 2) * torch.sin(order * 2 * math.pi * f0.cumsum(0) / rate)).sum(0)
    envelope = torch.sin(math.pi * (t - 0.25) / 0.3).abs().sqrt() * ((t > 0.25) & (t < 1.15))
    return (0.3 * envelope * wave / wave.abs().max()).float() + 0.002 * torch.randn(len(t))


@model
def silero_vad() -> Case:
    """Silero's published voice detector, streamed: it keeps its state in attributes between calls."""
    inputs = {"16k": voice(16000, 130), "8k": torch.stack([voice(8000, 110), voice(8000, 210)])}
    return Case(
        silero_archive(),
        inputs,
        """
        signal = inputs["16k"]
        chunks: list[torch.Tensor] = []
        for start in range(0, len(signal) - 511, 512):
            chunks.append(model(signal[start:start + 512], 16000))
        speech = torch.cat(chunks, 1)
        check("streamed", speech)
        print("".join(["#" if float(p) > 0.5 else "." for p in speech[0]]))
        check("state", model._state)
        check("continued", model(signal[6144:6656], 16000))
        model.reset_states()
        check("reset", model(signal[6144:6656], 16000))
        check("whole.8k", model.audio_forward(inputs["8k"], 8000))
        try:
            model(signal[:512], 11025)
        except Exception as error:
            print("raised", "[8000, 16000]" in str(error))
    """,
    )
