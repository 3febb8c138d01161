"""The former home of `mlncoref.render.tabulation`."""

from mlncoref.render.tabulation import NOTHING, Table, as_markdown, as_text, percent, render

__all__ = ["NOTHING", "Table", "as_markdown", "as_text", "percent", "render"]
