"""The README and the manual say what is true."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_sample_is_real_output(run_grade, course, tmp_path):
    module = course.module("module3")
    wrong = course.solution(module).replace("align_corners=True", "align_corners=False")
    (tmp_path / module.file_name).write_text(wrong, encoding="utf-8")
    [sample] = re.findall(r"```text\n(.*?)```", README, re.DOTALL)
    assert sample in run_grade("module3", env={"COLUMNS": "80"}).stdout


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = sorted((ROOT / "docs").glob("*.md"))
    assert [page.name for page in pages if f"docs/{page.name}" not in README] == []
    for page in [ROOT / "README.md", *pages]:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
