"""Prints the site's examples and lessons, as site/types.d.ts describes them. Run it in the tree's root."""

import json
import re
from pathlib import Path

EXAMPLES = Path("docs/examples")
LESSONS = Path("docs/lessons")
FIRST = "tunnel"


def describe(main: Path) -> dict[str, object]:
    """Its kernels come first, and the files that are not text are fetched when it runs."""
    text = main.read_text()
    named = [main.parent / name for name in dict.fromkeys(re.findall(r"file: ([\w.]+)", text))]
    summary = re.sub(r"^# (A program: )?| It needs .*", "", text.partition("\n")[0])
    return {
        "name": main.stem,
        "group": "Programs" if "\nkernels:" in text else "Wind",
        "title": main.stem,
        "summary": summary[0].upper() + summary[1:],
        "main": main.name,
        "files": {
            path.name: path.read_text()
            for path in [
                *(p for p in named if p.suffix == ".h"),
                main,
                *(p for p in named if p.suffix == ".cells"),
            ]
        },
        "data": {path.name: f"manual/{path}" for path in named if path.suffix == ".png"},
    }


def describe_lesson(page: Path) -> dict[str, object]:
    """A lesson runs the first program that it links to. NAME_solution.h is the solution of its NAME.h."""
    text = page.read_text()
    main = (LESSONS / re.findall(r"]\(([\w./]+\.yaml)\)", text)[0]).resolve().relative_to(Path.cwd())
    solution = main.with_name(f"{main.stem}_solution.h")
    return describe(main) | {
        "name": f"lesson-{page.name.partition('-')[0]}",
        "group": "Lessons",
        "title": text.partition("\n")[0].lstrip("# "),
        "lesson": f"manual/{page.with_suffix('.html')}",
        **({"solution": {f"{main.stem}.h": solution.read_text()}} if solution.exists() else {}),
    }


def main() -> None:
    examples = sorted(
        map(describe, [*sorted(EXAMPLES.glob("*.yaml")), LESSONS / "block.yaml"]),
        key=lambda example: example["name"] != FIRST,
    )
    print(json.dumps([examples[0], *map(describe_lesson, sorted(LESSONS.glob("*.md"))), *examples[1:]]))


if __name__ == "__main__":
    main()
