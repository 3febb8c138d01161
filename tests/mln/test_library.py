import subprocess
import sys


def test_pracmln_is_imported_where_stdout_has_no_buffer_as_in_a_notebook():
    code = (
        "import io, sys; sys.stdout = stream = io.StringIO();"
        "import mlncoref.mln.pracmln.library; assert sys.stdout is stream"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
