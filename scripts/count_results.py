# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints one line that sums the JUnit and TAP reports named on the command line."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def failed_programs(report: Path) -> int:
    """Meson's report has no case for a test that crashed or hung, but its log has the program."""
    if report.name != "testlog.junit.xml":
        return 0
    lines = report.with_name("testlog.json").read_text().splitlines()
    return sum(json.loads(line)["result"] in ("FAIL", "ERROR", "TIMEOUT") for line in lines)


def count_tap(report: Path) -> tuple[int, int, int]:
    """A program that did not reach the end of its plan has failed."""
    text = report.read_text()
    fine = re.findall(r"^ok .*", text, re.MULTILINE)
    skipped = sum("# SKIP" in line for line in fine)
    is_whole = re.search(rf"^1\.\.{len(fine)}$", text, re.MULTILINE)
    return len(fine) - skipped, int(not is_whole), skipped


def count(report: Path) -> tuple[int, int, int]:
    if report.suffix == ".tap":
        return count_tap(report)
    cases = list(ElementTree.parse(report).iter("testcase"))
    failed = sum(any(child.tag in ("failure", "error") for child in case) for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    return len(cases) - failed - skipped, max(failed, failed_programs(report)), skipped


def main(paths: list[str]) -> None:
    passed, failed, skipped = map(sum, zip(*(count(Path(path)) for path in paths), strict=True))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")


if __name__ == "__main__":
    main(sys.argv[1:])
