# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints one line that sums the JUnit reports named on the command line."""

import sys
from xml.etree import ElementTree


def main(paths: list[str]) -> None:
    cases = [case for path in paths for case in ElementTree.parse(path).iter("testcase")]
    failed = sum(any(child.tag in ("failure", "error") for child in case) for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    print(f"{len(cases) - failed - skipped} passed, {failed} failed, {skipped} skipped")


if __name__ == "__main__":
    main(sys.argv[1:])
