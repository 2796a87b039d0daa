"""The options that the checking commands share. Each one's name is that of its setting."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from longcheck.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


def _switch(flag: str, setting: str, help: str) -> Callable[[Command], Command]:
    """A flag that is None unless given, so that it overrides the environment and the file only then."""
    return click.option(flag, setting, flag_value=not flag.startswith("--no-"), type=bool, default=None, help=help)


def share(text: str) -> float:
    """Unlike click's FloatRange, this refuses `nan`, which would pass every gate."""
    if not 0 <= float(text) <= 1:
        raise ValueError(f"{text} is not a share from 0 to 1")
    return float(text)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


cache_dir_option = click.option("--cache-dir", metavar="DIR", help="Where searches, pages and replies are stored.")

encoder_options = together(
    click.option("--nli-model", metavar="NAME", help="The entailment encoder: a hub name or a folder."),
    click.option("--reader", metavar="PATH", help="An adapter for --nli-model, made by `longcheck train-reader`."),
    click.option("--rerank-model", metavar="NAME", help="The relevance encoder."),
    click.option("--embedding-model", metavar="NAME", help="The encoder that spots repeated queries."),
    click.option("--graph-encoder", metavar="stacked|nested", help="Where graph attention runs.  [default: stacked]"),
    click.option("--device", metavar="auto|cpu|cuda|mps", help="Where local models run."),
    click.option("--precision", metavar="auto|float32|bfloat16|int8", help="auto goes by what the processor can do."),
)

model_options = together(
    click.option("--model", metavar="NAME", help="Use an LLM: a server's model, or hf:NAME_OR_FOLDER in process."),
    click.option("--adapter", metavar="DIR", help="A LoRA adapter for an hf: model, as `longcheck finetune` makes."),
    click.option("--base-url", metavar="URL", help="The OpenAI-compatible server of --model."),
    click.option("--decomposer", metavar="rules|llm", help="What finds the claims.  [default: llm with --model]"),
    click.option("--prompts", metavar="DIR", help="A folder of prompts that replace the shipped ones."),
    click.option("--context-tokens", type=int, help="The LLM's context length.  [default: 4096]"),
    click.option("--concurrency", type=int, help="Requests to the LLM server at a time.  [default: 4]"),
    click.option("--model-timeout", type=float, metavar="SECONDS", help="How long to wait for one reply."),
    click.option("--max-tokens-total", type=int, help="Stop with what there is after this many LLM tokens."),
    cache_dir_option,
    _switch("--no-cache", "cache", "Neither read nor write stored answers."),
    _switch("--offline", "offline", "Replay from the cache, and make no request."),
    _switch("--allow-private", "allow_private", "Let fetched URLs reach private and loopback addresses."),
)

checking_options = together(
    click.option(
        "--sources", multiple=True, metavar="PATH|URL", help="Your own evidence. Turns the web off. Repeatable."
    ),
    click.option(
        "--search",
        multiple=True,
        metavar="NAME[,NAME]",
        help="none, or ddgs, wikipedia, searxng, serper, brave, tavily in fall-back order.",
    ),
    click.option("--search-url", metavar="URL", help="The address of your SearXNG."),
    click.option("--include-domain", "include_domains", multiple=True, metavar="HOST", help="Use only these sites."),
    click.option("--exclude-domain", "exclude_domains", multiple=True, metavar="HOST", help="Never use these sites."),
    _switch("--check-citations", "check_citations", "Open the URLs that the text cites, even with the web off."),
    _switch("--no-reuse-pages", "reuse_pages", "Search for every claim, without first trying pages already read."),
    click.option("--threshold", type=float, help="The confidence that a verdict needs.  [default: 0.7]"),
    click.option("--max-searches", type=int, help="The most searches for one claim.  [default: 5]"),
    click.option("--time-limit", type=float, metavar="SECONDS", help="End a text's check with what there is by then."),
    _switch("--no-graph", "graph", "Read passages one by one, without the graph network."),
    _switch("--no-filter", "filter", "Keep evidence of low quality."),
    click.option("--weights", metavar="PATH", help="Graph weights made by `longcheck train`."),
    click.option(
        "--languages", metavar="CODE[,CODE]", help="Check only these languages: those that --nli-model reads."
    ),
    encoder_options,
    _switch("--escalate", "escalate", "Ask --model only about the claims that the embedded engine does not confirm."),
    click.option("--confidence", metavar="auto|stated|probability", help="Where the LLM's confidence comes from."),
    _switch("--allow-knowledge", "allow_knowledge", "Let the LLM's own knowledge settle claims with the web off."),
    _switch("--require-evidence", "require_evidence", "Never let the LLM's own knowledge settle a claim."),
    model_options,
)

gate_options = together(
    click.option(
        "--fail-on",
        type=click.Choice(["refuted", "unverifiable"]),
        help="Exit with status 1 if any claim has this verdict or a worse one.",
    ),
    click.option("--fail-under", type=share, metavar="X", help="Exit with status 1 if the (mean) score is under X."),
    click.option("--junit", metavar="PATH", help="Write a test case for each text, which fails if it misses the gate."),
)

field_option = click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="OURS=YOURS",
    help="The rows' own name for id, response, prompt, contexts, claims or messages. Repeatable.",
)


def settings_from(options: dict[str, Any]) -> "Settings":
    from longcheck.settings import Settings

    return Settings.load(**{name: value for name, value in options.items() if value is not None and value != ()})
