"""Prints the configuration's JSON Schema, for an editor."""

import json
from argparse import ArgumentParser

from .files import SHIPPED
from .model import Config

if __name__ == "__main__":
    parser = ArgumentParser("python -m eulac.benchmark.config", description=__doc__)
    parser.add_argument("--shipped", action="store_true", help="print eulac's own config instead")
    if parser.parse_args().shipped:
        print(SHIPPED.read_text(encoding="utf-8"), end="")
    else:
        print(json.dumps(Config.model_json_schema(), indent=1))
