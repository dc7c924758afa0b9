"""Writes the manual as pages of the site. Usage: manual.py SITE, in the root of the tree."""

import html
import os
import re
import shutil
import sys
from pathlib import Path

import markdown  # type: ignore[import-untyped]

PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{root}/page.css">
<link rel="stylesheet" href="{root}/manual.css">
{body}
</html>
"""


def convert_link(page: Path, root: str, address: str, text: str) -> str:
    path, mark, heading = address.partition("#")
    target = Path(os.path.normpath(page.parent / path)) if path else page
    if lesson := re.fullmatch(r"docs/lessons/(\d+)-.*\.md", str(target)):
        return f'<a href="{root}/index.html#lesson-{lesson[1]}" target="_top">{text}</a>'
    if len(target.parts) > 1 and target.parts[0] != "docs" and "://" not in path:
        return text  # the source is not part of the site
    if page.parent.name == "lessons" and target.parent.name == "examples":
        return f'<a href="{root}/index.html#{target.stem}" target="_top">{text}</a>'
    if page.parent.name == "lessons" and target.suffix in (".h", ".yaml"):
        return f"<code>{text}</code>"  # it is in the editor
    window = ' target="_blank"' if page.parent.name == "lessons" else ""  # a lesson is shown in a frame
    converted = path if "://" in path else re.sub(r"\.md$", ".html", path)
    return f'<a href="{converted}{mark}{heading}"{window}>{text}</a>'


def convert(page: Path) -> str:
    text = page.read_text()
    root = "/".join([".."] * len(page.parts))
    body = markdown.markdown(
        text.replace("<details>", '<details markdown="1">'),
        extensions=["tables", "fenced_code", "toc", "md_in_html"],
    )
    body = re.sub(
        r'(?s)<a href="([^"]*)">(.*?)</a>', lambda link: convert_link(page, root, link[1], link[2]), body
    )
    return PAGE.format(title=html.escape(text.partition("\n")[0].lstrip("# ")), root=root, body=body)


def main() -> None:
    manual = Path(sys.argv[1]) / "manual"
    shutil.copytree("docs", manual / "docs", ignore=shutil.ignore_patterns("*.md"))
    for name in ("LICENSE", "CITATION.cff"):
        shutil.copy(name, manual)
    for page in [*Path().glob("*.md"), *Path("docs").rglob("*.md")]:
        (manual / page.with_suffix(".html")).write_text(convert(page))


if __name__ == "__main__":
    main()
