"""SigLIP as transformers runs it. This is a script for any Python that has it and PyTorch.

For each line of input, it describes the photos named as arguments and prints the milliseconds that
took. The weights are random, which costs the same and needs no download.
"""

import os
import sys
import time
from importlib import import_module

_A_BATCH = 8


def main(paths: list[str]) -> None:
    torch, transformers, images = map(import_module, ["torch", "transformers", "PIL.Image"])
    torch.set_num_threads(os.cpu_count())
    model = transformers.SiglipVisionModel(transformers.SiglipVisionConfig()).eval()
    resizer = transformers.SiglipImageProcessorPil()
    photos = [images.open(path).convert("RGB") for path in paths]
    with torch.inference_mode():
        for _ in sys.stdin:
            started = time.perf_counter()
            for first in range(0, len(photos), _A_BATCH):
                model(**resizer(photos[first : first + _A_BATCH], return_tensors="pt"))
            print(1000 * (time.perf_counter() - started), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
