"""Settings, from arguments, then `LONGCHECK_*` variables, then `longcheck.toml`. Keys are never settings."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_cache_path
from pydantic import BeforeValidator, Field, JsonValue, ValidationError, model_validator
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from longcheck.errors import InputError

SETTINGS_FILE = "longcheck.toml"

ProviderName = Literal["none", "ddgs", "wikipedia", "searxng", "serper", "brave", "tavily"]
DEFAULT_PROVIDERS: tuple[ProviderName, ...] = ("ddgs", "wikipedia")
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
"""The default embedding model, and always that of the sentence classifier."""
ENGLISH_NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_NLI_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
MULTILINGUAL_RERANK_MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
NESTED_MODEL = "sentence-transformers/all-MiniLM-L12-v2"


def _comma_separated(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return value
    return [part.strip() for item in items for part in str(item).split(",") if part.strip()]


def _locations(value: Any) -> Any:
    items = [value] if isinstance(value, str | os.PathLike) else value
    return [str(item) for item in items] if isinstance(items, list | tuple) else value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_comma_separated)]

# These say where and how long a run works, not what it finds; a URL may also hold a password.
_NOT_REPORTED = {
    "left_out",
    "cache_dir",
    "cache",
    "offline",
    "time_limit",
    "max_tokens_total",
    "concurrency",
    "model_timeout",
    "search_url",
    "base_url",
    "adapter",  # its content is part of the model's identity
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LONGCHECK_", env_ignore_empty=True, frozen=True, extra="forbid")

    sources: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_locations)] = ()
    left_out: tuple[Path, ...] = ()
    """Internal: the files under check, which are no evidence for themselves even in a folder of sources."""
    search: Annotated[tuple[ProviderName, ...], NoDecode, BeforeValidator(_comma_separated)] = ()
    search_url: str | None = None
    allow_private: bool = False
    include_domains: Names = ()
    exclude_domains: Names = ()
    check_citations: bool = False
    reuse_pages: bool = True

    threshold: float = Field(default=0.7, gt=0.5, le=1)
    max_searches: int = Field(default=5, ge=0)
    graph: bool = True
    graph_encoder: Literal["stacked", "nested"] | None = None
    filter: bool = True
    time_limit: float | None = Field(default=None, gt=0)

    nli_model: str = ENGLISH_NLI_MODEL
    rerank_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    embedding_model: str = SENTENCE_MODEL
    languages: Names = ()
    """Those that are checked. With none named: English, and what the multilingual encoders read if they may help."""
    weights: Path | None = None
    reader: Path | None = None
    authority: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"

    model: str | None = None
    escalate: bool = False
    adapter: Path | None = None
    base_url: str | None = None
    decomposer: Literal["rules", "llm"] | None = None
    confidence: Literal["auto", "stated", "probability"] = "auto"
    allow_knowledge: bool = False
    require_evidence: bool = False
    prompts: Path | None = None
    context_tokens: int = Field(default=4096, ge=512)
    concurrency: int = Field(default=4, ge=1)
    model_timeout: float = Field(default=120, gt=0)
    max_tokens_total: int | None = Field(default=None, gt=0)

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("longcheck"))
    cache: bool = True
    offline: bool = False

    @classmethod
    def load(cls, **given: Any) -> Self:
        """Read the settings, turning any fault in them into one line."""
        try:
            return cls(**given)
        except ValidationError as error:
            first = error.errors()[0]
            name = f"setting {first['loc'][0]}" if first["loc"] else "settings"
            problem = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
            raise InputError(f"{name}: {problem.removeprefix('Value error, ')}") from error
        except (ValueError, OSError) as error:
            raise InputError(f"cannot read the settings ({SETTINGS_FILE}, LONGCHECK_*): {error}") from error

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, _SettingsFile(settings_cls, SETTINGS_FILE)

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if "none" in self.search and len(self.search) > 1:
            raise ValueError("--search none cannot stand beside a provider")
        if "searxng" in self.search and not self.search_url:
            raise ValueError("--search searxng needs --search-url")
        if self.decomposer == "llm" and not self.model:
            raise ValueError("--decomposer llm needs --model")
        if self.escalate and not self.model:
            raise ValueError("--escalate needs --model")
        if self.escalate and self.allow_knowledge:
            raise ValueError("--escalate lets only evidence settle a claim, so it cannot go with --allow-knowledge")
        if self.adapter and not (self.model or "").startswith("hf:"):
            raise ValueError("--adapter needs --model hf:NAME_OR_FOLDER; a server loads adapters by its own options")
        if self.offline and not self.cache:
            raise ValueError("--offline replays the cache, so it cannot go with --no-cache")
        if self.allow_knowledge and self.require_evidence:
            raise ValueError("--allow-knowledge and --require-evidence contradict each other")
        return self

    @property
    def providers(self) -> tuple[ProviderName, ...]:
        """The web providers to ask, in fall-back order. With sources, the web is off unless one is named."""
        if not self.search:
            return () if self.sources else DEFAULT_PROVIDERS
        return () if self.search == ("none",) else self.search

    @property
    def llm_finds_claims(self) -> bool:
        return self.decomposer == "llm" or bool(self.model and not self.decomposer and not self.escalate)

    @property
    def multilingual(self) -> Self | None:
        """The settings for what is not English. None if the user chose the encoder, or English alone."""
        if self.nli_model != ENGLISH_NLI_MODEL or self.languages == ("en",):
            return None
        encoders = {"nli_model": MULTILINGUAL_NLI_MODEL, "rerank_model": MULTILINGUAL_RERANK_MODEL}
        # English claims come to them too, when their sources are in another language.
        languages = ("en", *self.languages) if self.languages else ()
        return self.model_copy(
            update={**encoders, "languages": languages, "weights": None, "reader": None, "graph_encoder": None}
        )

    def web_off_unless_named(self) -> Self:
        """For runs over many texts, which must never reach the web by default."""
        return self.model_copy(update={"search": self.search or ("none",)})

    def for_report(self) -> dict[str, JsonValue]:
        """The settings that shape a result."""
        sources = [re.sub(r"(?<=://)[^/]*@", "", source) for source in self.sources]  # no passwords
        # Batches that were begun before a setting existed must still resume.
        unused = set() if self.graph_encoder == "nested" else {"graph_encoder"}
        return self.model_dump(mode="json", exclude=_NOT_REPORTED | unused) | {
            "search": [*self.providers],
            "sources": [*sources],
        }


class _SettingsFile(TomlConfigSettingsSource):
    def _read_file(self, file_path: Any) -> dict[str, Any]:
        # Notepad writes a byte order mark, and people spell settings as they spell flags.
        table = tomllib.loads(file_path.read_text(encoding="utf-8-sig"))
        return {name.replace("-", "_"): value for name, value in table.items()}
