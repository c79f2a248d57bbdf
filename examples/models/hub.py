"""Where `./dev run` puts the files that an example's `# model:` line names."""

import os
import sys
from pathlib import Path


def folder_of(model: str) -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(os.environ.get("TAPER_MODELS") or Path(cache) / "taper-models") / model
    if not (folder / "model.safetensors").exists():
        sys.exit(f"{model} is not in {folder}. `./dev run {sys.argv[0]}` downloads it.")
    return folder
