"""What can go wrong. Each message is one line that names the cause and the remedy."""

import warnings


class MlncorefError(Exception):
    """The base of every error that mlncoref raises on purpose."""


class InputError(MlncorefError):
    """A text, corpus or knowledge file cannot be read."""


class OutputError(MlncorefError):
    """A result cannot be written."""


class FormulaError(MlncorefError):
    """A formula file is wrong."""


class ModelError(MlncorefError):
    """A model is missing, damaged or too new, or cannot be trained."""


class PipelineError(MlncorefError):
    """The parser, the encoder or an optional extra is missing or unfit."""


class UsageError(MlncorefError, ValueError):
    """An argument has a value that is not allowed."""


class MlncorefWarning(UserWarning):
    """The work goes on, but the result may not be what was meant."""


def warn(message: str, stacklevel: int = 1) -> None:
    warnings.warn(message, MlncorefWarning, stacklevel=stacklevel + 1)
