"""`longcheck download`."""

from typing import Any

import click

from longcheck.cli.console import tell
from longcheck.cli.options import cache_dir_option, encoder_options, settings_from
from longcheck.cli.status import Status


@click.command("download")
@click.option("--model", metavar="hf:NAME", help="Fetch this local LLM too.")
@click.option("--languages", metavar="CODE[,CODE]", help="Fetch the encoders for these too, such as zh.")
@cache_dir_option
@encoder_options
def download_command(**options: Any) -> Status:
    """Fetch the models ahead of time."""
    from longcheck.models.hub import model_folder
    from longcheck.models.parser import find_parser
    from longcheck.settings import NESTED_MODEL, SENTENCE_MODEL

    settings = settings_from(options)
    names = [settings.nli_model, settings.rerank_model, settings.embedding_model, SENTENCE_MODEL]
    if settings.languages and (multilingual := settings.multilingual):
        names += [multilingual.nli_model, multilingual.rerank_model]
    if settings.graph_encoder == "nested":
        names.append(NESTED_MODEL)
    if settings.model and settings.model.startswith("hf:"):
        names.append(settings.model.removeprefix("hf:"))
    for name in names:
        model_folder(name, offline=False, notify=tell)
    find_parser(settings.model_copy(update={"offline": False}), tell).load()
    tell("the models are ready")
    return Status.DONE
