"""`python -m gwcore.demo` builds the demo study again, with all its results."""

from gwcore import studyfile
from gwcore.demo.files import generate
from gwcore.loading import add_files
from gwcore.paths import DEMO
from gwcore.study import Study

if __name__ == "__main__":
    credit = "District outlines from spotmap, © 2025 ADARV, MIT licence."
    study = add_files(Study("Demo: a simulated Uttarakhand", True, credit), generate().items())
    studyfile.save(study.with_models().with_districts(), DEMO)
