"""Prints the configuration's JSON Schema, for an editor."""

import json

from .model import Config

if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=1))
