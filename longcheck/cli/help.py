"""Help that leads with the options that most people need."""

import click


class SectionedCommand(click.Command):
    COMMON = (
        "--out", "--sources", "--html", "--json", "--question", "--fail-on", "--fail-under",
        "--search", "--model", "--base-url", "--escalate",
    )  # fmt: skip

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {each.opts[-1]: record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))}
        common = [records.pop(flag) for flag in self.COMMON if flag in records]
        for title, section in (("Common options", common), ("More options", [*records.values()])):
            with formatter.section(title):
                formatter.write_dl(section)
