"""What benchhouse.toml tells the readers, whatever the source."""

from dataclasses import replace

from benchhouse.ingest.hints import Hints

from ..config import Config
from ..config.detection import named_metrics


def configured_hints(config: Config, hints: Hints) -> Hints:
    return replace(
        hints,
        columns=hints.columns or config.columns,
        extra_metrics=named_metrics(config.detection),
    )
