"""``kb map``."""

from __future__ import annotations

import json
from pathlib import Path

import click

from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.features.knowledge.commands.shared import FILE, Run, base_options, dry_run_option, save
from sphinx_evidence.features.knowledge.to_map import MapMaker
from sphinx_evidence.maps.read import syntax_of


@click.command("map")
@click.argument("code")
@click.option("--out", metavar="FILE", type=FILE, help="Write the map here: YAML for .yaml, else JSON.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@dry_run_option
@base_options()
def command(run: Run, code: str, out: Path | None, force: bool, dry_run: bool) -> None:
    """Export a claim, problem or solution and its trail as an evidence map.

    Exit status 1 means that no quoted source bears on it; the output says what is missing.
    """
    index, _settings = run.read()
    maker = MapMaker(index, index.root, (out.parent if out else Path()).resolve())
    data = maker.make(index.require(code, "CL", "PR", "SO"))
    missing, text = list(dict.fromkeys(maker.missing)), json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    if data and out:
        import yaml

        is_yaml = syntax_of(out) == "yaml"
        save(
            out,
            yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110) if is_yaml else text,
            force=force,
            dry_run=dry_run,
        )
    if run.output_format == "json":
        run.echo({"valid": data is not None, "map": data, "missing": missing, "notes": maker.notes}, ())
    else:
        click.echo(text if data and (dry_run or not out) else "", nl=False)
        for line in (*(f"missing: {each}" for each in missing), *(f"note: {each}" for each in maker.notes)):
            click.echo(one_line(line), err=True)
    click.get_current_context().exit(0 if data else 1)
