"""`longcheck cache`: show or clear what is stored."""

from typing import Any

import click

from longcheck.cli.options import cache_dir_option, settings_from
from longcheck.cli.status import Status
from longcheck.errors import InputError


@click.command("cache")
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@cache_dir_option
def cache_command(action: str, **options: Any) -> Status:
    """Show or clear the stored searches, pages, replies and indexes.

    Downloaded models are left alone.
    """
    from longcheck.cache import DAYS_KEPT, Cache
    from longcheck.retrieval.index_store import IndexStore

    cache = Cache(settings_from(options).cache_dir)
    store = IndexStore(cache.folder)
    if action == "clear":
        for kind in DAYS_KEPT:
            cache.clear(kind)
        store.clear()
    stored, indexes = cache.contents(), store.sizes()
    if cache.problem and cache.path.exists():
        raise InputError(cache.problem)
    rows = {"searches": stored["search"], "pages": stored["page"], "replies": stored["reply"]}
    rows["indexes"] = (len(indexes), sum(indexes.values()))
    click.echo(cache.folder)
    for name, (count, size) in rows.items():
        click.echo(f"  {name:<9}{count:>8,}{size / 1e6:>10.1f} MB")
    return Status.DONE
