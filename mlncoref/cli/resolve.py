"""mlncoref resolve."""

import re
import sys
from contextlib import closing
from typing import TYPE_CHECKING

import click

from mlncoref import progress
from mlncoref.cli.options import (
    Settings,
    dialect_option,
    entity_options,
    reading_options,
    resolver_options,
)
from mlncoref.dialects import Dialect
from mlncoref.errors import InputError, UsageError
from mlncoref.inputs.items import Reading
from mlncoref.render import formats
from mlncoref.render.view import counted
from mlncoref.version import __version__

if TYPE_CHECKING:
    from mlncoref.batch.job import Job
    from mlncoref.batch.pools import Pool
    from mlncoref.batch.run import Tally

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_INTERRUPTED = 130


@click.command("resolve")
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(formats.FORMATS)),
    help=f"Default: what the ending of OUT says, otherwise {formats.DEFAULT}.",
)
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    help="One file for all documents, or a folder that mirrors the inputs. Default: stdout.",
)
@click.option(
    "--substitute", is_flag=True, help="With --format text: put names in place of pronouns."
)
@click.option(
    "--safe",
    is_flag=True,
    help="--substitute for search chunks: only very likely links, no brackets, quotations "
    "untouched, descriptions expanded.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="With --safe: how likely a link must be. Default: as measured for the model.",
)
@dialect_option
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Worker processes; one for each core is best. The output is the same.",
)
@click.option("--resume", is_flag=True, help="Keep what an earlier run with this OUT has done.")
@click.option("--scheduler", metavar="ADDRESS", help="Resolve on this Dask cluster.")
@reading_options
@entity_options
@resolver_options
def command(
    inputs: tuple[str, ...],
    format_name: str | None,
    output: str | None,
    substitute: bool,
    safe: bool,
    threshold: float | None,
    dialect: Dialect | None,
    jobs: int,
    resume: bool,
    scheduler: str | None,
    reading: Reading,
    settings: Settings,
) -> None:
    """Resolve texts, folders or corpus files.

    \b
    mlncoref resolve brief.txt
    mlncoref resolve articles.jsonl --format jsonl -o resolved.jsonl
    mlncoref resolve texts/ --format html -o pages/ --jobs 4 --resume
    echo "Der Küster kam. Er fror." | mlncoref resolve -

    An INPUT is a folder, - for stdin, or a file, gzipped or not: plain text, Markdown, .docx,
    .odt, PDF, HTML, TEI, e-mail, subtitles, a table (CSV, TSV, .xlsx, Parquet), jsonl with doc_key
    and text or sentences, or a corpus file. An input that fails is reported, the others are
    resolved, and the exit status is 1.
    """
    from mlncoref.batch import targets
    from mlncoref.batch.job import Job
    from mlncoref.batch.run import Run

    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Name a file or a folder, or - for stdin.")
    if scheduler and jobs > 1:
        raise UsageError("With --scheduler the cluster's workers do the work: leave out --jobs.")
    format_name = targets.format_of(output, format_name or ("text" if substitute or safe else None))
    form = formats.get(
        format_name,
        substitute="safe" if safe else substitute,
        threshold=threshold,
        dialect=dialect,
        keep=reading.keep,
        tabs=(output or "").lower().endswith((".tsv", ".tsv.gz")),
    )
    target = targets.plan(inputs or ("-",), output, form)
    if resume and target.kind == "stream":
        raise UsageError("--resume finishes a file or a folder: name it with -o.")
    if not target.sources:
        raise InputError(f"{', '.join(inputs)}: holds no files. Name the folder with the texts.")

    resolver = settings.load()
    signature = ""
    if target.kind != "stream":
        choices = format_name, substitute, target.own_encoding, reading
        signature = repr((__version__, resolver.fingerprint, choices))
        signature += repr((safe, threshold, dialect)) * bool(safe or dialect)
    try:
        with closing(_pool(Job(resolver, form, target.own_encoding), jobs, scheduler)) as pool:
            sink = target.open(resume)
            run = Run(target.sources, pool, sink, signature, _report, reading)
            run.keys = set() if settings.pins else None
            tally = run()
    except KeyboardInterrupt:
        hint = "" if target.kind == "stream" else " Run it again with --resume to finish."
        click.echo(f"\nInterrupted.{hint}", err=True)
        sys.exit(_INTERRUPTED)
    if run.keys is not None:
        resolver.warn_of_unused_pins(run.keys)
    if tally.resolved + tally.reused and (target.path or tally.failed):
        progress.say(_summary(tally, output if target.path else None))
    if tally.failed:
        sys.exit(1)


def _pool(job: "Job", jobs: int, scheduler: str | None) -> "Pool":
    from mlncoref.batch import cluster, pools

    if scheduler:
        return cluster.Cluster(job, scheduler)
    return pools.Processes(job, jobs) if jobs > 1 else pools.Inline(job)


def _report(message: str) -> None:
    """One line, whatever a file's name holds, and not on top of the progress bar."""
    line = _CONTROL.sub(lambda found: repr(found[0])[1:-1], message)
    wipe = "\r\x1b[K" if progress.is_shown() and sys.stderr.isatty() else ""
    click.echo(f"{wipe}Error: {line}", err=True)


def _summary(tally: "Tally", output: str | None) -> str:
    parts = [f"Resolved {counted(tally.resolved, 'document')}"]
    if tally.reused:
        parts.append(f"kept {tally.reused:,} from the earlier run")
    if tally.failed:
        parts.append(f"{tally.failed:,} failed")
    return ", ".join(parts) + (f". Output: {output}" if output else ".")
