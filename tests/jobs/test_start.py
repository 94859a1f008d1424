import subprocess
import sys

from tests.servers import ROOT


def test_no_page_and_no_worker_imports_torch():
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ROOT.glob("ui/**/*.py")]
    imports = ", ".join([*modules, "streamlit_app", "desk.jobs.worker", "desk.exports.report"])
    code = f"import sys, {imports}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
