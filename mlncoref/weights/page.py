"""One self-contained page, without scripts, that has a chart and a table for each template."""

from dataclasses import replace
from importlib import resources

from mlncoref.render.markup import frame
from mlncoref.render.tabulation import as_html
from mlncoref.weights.charts import chart, scale, words
from mlncoref.weights.report import Report
from mlncoref.weights.sheets import Sheet
from mlncoref.weights.tables import summary, table

MOST_ROWS = 300  # the table is folded away, so it can be longer than on a terminal

_BODY = """<nav aria-label="Templates"><ol>{links}</ol></nav>
<main><header><h1>{title}</h1>{models}
<p class="note">{legend} In a heat map, bold type takes the star's place. Point at a cell for its
error and counts.</p>{scale}</header>
{sections}</main>"""


def html(report: Report) -> str:
    title = f"Weights of {report.title}"
    body = _BODY.format(
        links="".join(
            f'<li><a href="#t{at}">{words(sheet.name)}</a></li>'
            for at, sheet in enumerate(report.sheets)
        ),
        title=words(title),
        models="".join(f"<p>{words(line)}</p>" for line in report.heading()),
        legend=words(report.legend()),
        scale=scale(),
        sections="\n".join(
            f'<section id="t{at}">{_section(sheet, report)}</section>'
            for at, sheet in enumerate(report.sheets)
        ),
    )
    style = (resources.files("mlncoref.weights") / "page.css").read_text(encoding="utf-8")
    return frame(title, body, style=style)


def _section(sheet: Sheet, report: Report) -> str:
    limit = report.limit(sheet) if sheet.is_block else max(report.limit(sheet), MOST_ROWS)
    return (
        f"<h2>{words(sheet.name)}</h2><p>{words(sheet.doc)}</p>"
        f"<p><code>{words(sheet.text)}</code></p>\n"
        f'<div class="charts">{chart(sheet, report)}</div>\n'
        f'<p class="note">{words(summary(sheet, sheet.is_block))}</p>'
        + (_folded(sheet, limit) if sheet.rows else "")
    )


def _folded(sheet: Sheet, limit: int) -> str:
    listed = as_html(replace(table(sheet, limit), title="", note=""))
    part = f" of the {limit} strongest" if limit < len(sheet.rows) else ""
    return f'<details class="list"><summary>Table{part}</summary>{listed}</details>'
