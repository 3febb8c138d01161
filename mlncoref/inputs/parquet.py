"""Parquet, with one document a row."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

from mlncoref.errors import InputError
from mlncoref.inputs import columns, limits
from mlncoref.inputs.items import Item, Reading


def read_parquet(
    file: IO[bytes], name: str, stem: str, reading: Reading
) -> Iterator[Item | InputError]:
    """A few rows at a time, and only the columns that are needed."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f'{name}: Parquet needs an extra. Install it in the checkout: pip install ".[parquet]"'
        ) from None
    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > limits.MAX_TABLE for group in groups):
            raise InputError(
                f"{name}: a row group unpacks to more than {limits.MAX_TABLE:,} bytes, which is "
                "the limit. Write it with a smaller row_group_size."
            )
        header = table.schema_arrow.names
        asked = {name.casefold() for name in (reading.column or "text", *reading.keep)}
        if asked <= {column.casefold() for column in header}:
            header = [c for c in header if c.casefold() in asked | columns.known_names(reading)]
        batches = table.iter_batches(8, columns=header, use_threads=False)
        rows = (list(row.values()) for batch in batches for row in batch.to_pylist())
        yield from columns.documents(
            enumerate(chain([header], rows)), f"{name}, row", stem, reading
        )
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{name}: not a readable Parquet file ({type(error).__name__}). Get a new copy."
        ) from error
