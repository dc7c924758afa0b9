"""What `make install` gives: the library from outside the tree, the man page, completion, and the lessons."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.plain

TREE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("TEXELFLOW", "build/texelflow")).parent


def make(*arguments):
    """`-o all` takes the build as it is, whichever settings made it."""
    command = [
        "make",
        "-s",
        "-C",
        TREE,
        f"BUILD={BUILD}",
        "-o",
        "all",
        "-o",
        f"{BUILD}/texelflow",
        *arguments,
    ]
    subprocess.run(command, check=True, env={**os.environ, "MAKEFLAGS": ""})


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture
def shell(prefix, tmp_path):
    """Runs a script in a folder with a copy of the installed docs."""
    shutil.copytree(prefix / "share/doc/texelflow/docs", tmp_path / "docs")
    paths = {"PATH": "bin", "PKG_CONFIG_PATH": "lib/pkgconfig", "LD_LIBRARY_PATH": "lib"}
    ours = {name: f"{prefix}/{path}:{os.environ.get(name, '')}".rstrip(":") for name, path in paths.items()}

    def run(script):
        result = subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=os.environ | ours,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_uninstall_removes_all_that_install_staged(tmp_path):
    place = [f"DESTDIR={tmp_path}/a b", "PREFIX=/opt/flow"]
    make("install", *place)
    assert "libdir=/opt/flow/lib\n" in (tmp_path / "a b/opt/flow/lib/pkgconfig/texelflow.pc").read_text()
    make("uninstall", *place)
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


def test_the_library_exports_its_headers_functions_and_no_others(prefix, shell):
    declared = re.findall(
        r"^TXF_API [^(]*\b(txf_\w+)\(", (prefix / "include/texelflow.h").read_text(), re.MULTILINE
    )
    exported = shell(f"nm -Dj --defined-only {prefix}/lib/libtexelflow.so").split()
    assert sorted(exported) == sorted(declared) != []
    assert "[libtexelflow.so.0]" in shell(f"readelf -d {prefix}/lib/libtexelflow.so")


@pytest.mark.parametrize("name", ["cpu", "fragment", "compute", "cuda"])
def test_the_poisson_example_converges_at_second_order(texelflow, shell, name):
    backend, mpirun = texelflow.backend(name), " ".join(texelflow.launcher(2))
    output = shell(f"""cd docs/examples/poisson
        cc -Wall -Werror poisson.c $(pkg-config --cflags --libs texelflow) -o poisson
        ./poisson {backend} 8; ./poisson {backend} 16; {mpirun} ./poisson {backend} 16""")
    coarse, fine, shared = (float(peak) - 1 for peak in re.findall(r"the peak is (\S+)", output))
    assert 0 < fine < 0.015 and coarse / fine == pytest.approx(4, abs=0.1)
    assert shared == fine


def test_the_manuals_program_runs_from_c_plus_plus(shell, tmp_path):
    (tmp_path / "mine.cpp").write_text(blocks(TREE / "docs/library.md", "c")[0])
    output = shell("""texelflow example heat.h >heat.h
        c++ -Wall -Werror mine.cpp $(pkg-config --cflags --libs texelflow) -o mine; ./mine""")
    peak, total = map(float, re.findall(r"-?\d+\.\d+", output))
    assert (peak, total) == pytest.approx((0.25**2 + 6 * 0.125**2, 1), abs=1e-6)


def test_the_man_page_and_completion_know_the_commands(prefix, shell):
    page = (prefix / "share/man/man1/texelflow.1").read_text()
    assert ".SS kernel" in page and r"\-\-show\-source" in page

    def complete(*words):
        return shell(f"""source {prefix}/share/bash-completion/completions/texelflow
            COMP_WORDS=(texelflow {" ".join(words)}) COMP_CWORD={len(words)}
            _texelflow texelflow "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}" """).split()

    assert complete("ke") == ["kernel"] and complete("kernel", "--tr") == ["--trace"]
    assert complete("run", "--backend", "=", "f") == ["fragment"] and complete("example", "he") == [
        "heat.h",
        "heat",
    ]


def test_the_debian_package_holds_the_command_and_names_its_needs(shell):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    make("deb", "MAKE=make -o all -o $(BUILD)/texelflow")
    package = next((TREE / BUILD).glob("texelflow_*.deb"))
    assert "libyaml" in shell(f"dpkg-deb -f '{package}' Depends")
    assert shell(f"dpkg-deb -x '{package}' root; root/usr/bin/texelflow --version").startswith("texelflow 0")


@pytest.mark.parametrize("number", range(1, 8))
def test_a_lessons_commands_run_and_its_solution_passes_its_check(texelflow, shell, tmp_path, number):
    texelflow.backend("compute")
    texelflow.launcher(2 * (number == 7))
    (page,) = (TREE / "docs/lessons").glob(f"{number}-*.md")
    for solution in tmp_path.glob("docs/lessons/*_solution.h"):
        solution.rename(str(solution).replace("_solution.h", ".h"))
    output = shell("".join(blocks(page, "sh")))
    (check,) = re.findall(r"\*\*Check\.\*\*.*", page.read_text())
    assert output and "**Solution.**" in page.read_text()
    assert [quoted for quoted in re.findall("`(.*?)`", check) if quoted not in output] == []


def test_the_guide_to_kernels_works_as_written(texelflow, shell, tmp_path):
    texelflow.backend("fragment")
    page = TREE / "docs/kernels.md"
    (tmp_path / "blur.h").write_text(blocks(page, "c")[0])
    (tmp_path / "blur.yaml").write_text(blocks(page, "yaml")[0])
    assert "its sum is 400" in shell(blocks(page, "sh")[0])


def test_every_link_in_the_manual_leads_somewhere(prefix):
    for page in (prefix / "share/doc/texelflow").rglob("*.md"):
        for path, heading in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if re.match(r"(\.\./)*(core|glsl|cuda|cluster|tools|tests)/", path):  # source is not installed
                target = TREE / target.resolve().relative_to(prefix.resolve() / "share/doc/texelflow")
            assert target.exists(), (page, path)
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else [""]
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], (
                page,
                heading,
            )
