"""Train the stock model's adapter into a folder. Run it again to resume.

python scripts/train_stock_model.py my-adapter [--config my-config.json]
accelerate launch scripts/train_stock_model.py my-adapter    # on several GPUs
"""

import sys
from pathlib import Path

import typer

from mechsight.training.config import load_config
from mechsight_core.errors import ToolError
from mechsight_core.extras import require_extra


def main(folder: Path, config: Path | None = None) -> None:
    try:
        require_extra("local", "Training")
        from mechsight.training.train import train

        train(load_config(config), folder)
    except ToolError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
