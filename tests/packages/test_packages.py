"""Tests the packages, the action and the workflow that `wick new` writes, with a release on a loopback server.

usage: WICK_BUILD=BUILD_DIRECTORY python3 -m unittest packages.test_packages
"""

import functools
import hashlib
import http.server
import json
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
import unittest.mock
from pathlib import Path
from typing import Any

from packages.job import Job, Strings, read_yaml

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WICK_BUILD"]).resolve()
COMMIT = "git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm test"

# Stands in for wick's build, which takes minutes: it installs the executable under test.
MOCK_PROJECT = """cmake_minimum_required(VERSION 4.4)
project(wick VERSION {version} LANGUAGES NONE)
add_custom_target(wick COMMAND ${{CMAKE_COMMAND}} -E create_symlink "{build}/wick" built)
install(PROGRAMS ${{PROJECT_BINARY_DIR}}/built TYPE BIN RENAME wick)
"""


def run_shell(directory: Path, command: str, *arguments: str | Path) -> str:
    return subprocess.run(["bash", "-ec", command, "bash", *arguments], cwd=directory, check=True, text=True,
                          stdout=subprocess.PIPE).stdout.strip()


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class PackagesTest(unittest.TestCase):
    version: str
    tarball: Path
    tarball_hash: str

    @classmethod
    def setUpClass(cls) -> None:
        directory = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run_shell(directory, 'cpack --config "$1/CPackConfig.cmake" -B .', BUILD)
        cls.version = run_shell(BUILD, "./wick --version").removeprefix("wick ")
        [cls.tarball] = directory.glob("*.tar.gz")
        cls.tarball_hash = hashlib.sha256(cls.tarball.read_bytes()).hexdigest()

    def setUp(self) -> None:
        """Creates the repository `owner/wick` with a release, and serves it."""
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="wick test ")))
        self.repository = self.root / "owner/wick"
        (self.repository / "scripts").mkdir(parents=True)
        for name in "action.yml", "scripts/run-action-step":
            shutil.copy(SOURCE / name, self.repository / name)
        (self.repository / "scripts/install-packages").symlink_to("/bin/true")
        (self.repository / "CMakeLists.txt").write_text(MOCK_PROJECT.format(version=self.version, build=BUILD))
        self.release = self.repository / f"releases/download/v{self.version}"
        self.release.mkdir(parents=True)
        (self.release / self.tarball.name).symlink_to(self.tarball)
        self.write_sums(self.tarball_hash)

        server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=str(self.root)))
        self.enterContext(server)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        self.server_url = f"http://127.0.0.1:{server.server_port}"
        self.package_url = f"{self.server_url}/owner/wick/releases/download/v{self.version}/{self.tarball.name}"

    def write_sums(self, package_hash: str) -> None:
        (self.release / "SHA256SUMS").write_text(
            f"{'1' * 64}  {self.tarball.name}.sig\r\n{package_hash} *{self.tarball.name}\r\n")

    def create_job(self, workspace: Path) -> Job:
        job = Job(workspace, Path(tempfile.mkdtemp(dir=self.root)), self.root / "cache")
        job.environment["GITHUB_SERVER_URL"] = self.server_url
        job.mock_actions["mamba-org/setup-micromamba"] = lambda inputs: {}
        return job

    def run_action(self, ref: str, inputs: Strings = {}, variables: Strings = {}) -> tuple[Job, str]:
        """Runs `uses: owner/wick@REF`, and returns the job and the action's output `origin`."""
        job = self.create_job(self.root)
        job.context |= {"github.action_repository": "owner/wick", "github.action_ref": ref}
        job.environment |= variables
        return job, job.run_action(self.repository, inputs)["origin"]

    def check_origin(self, expected_origin: str, ref: str, inputs: Strings = {}) -> None:
        job, origin = self.run_action(ref, inputs)
        job.run_script('[[ $(command -v wick) == "$RUNNER_TEMP"/* ]] && wick --version', {})
        self.assertFalse(job.has_failed, job.log)
        self.assertEqual(origin, expected_origin, job.log)

    def check_error(self, message: str, ref: str, inputs: Strings = {}, variables: Strings = {}) -> None:
        job, _ = self.run_action(ref, inputs, variables)
        self.assertTrue(job.has_failed, job.log)
        self.assertIn(f"::error::{message}", job.log)
        self.assertEqual(list(job.temporary_directory.rglob("wick")), [])

    def run_new_project(self, machine: str, edit: str = "true") -> Job:
        """Runs a new project's workflow, for a pull request that the command `edit` makes."""
        directory = Path(tempfile.mkdtemp(dir=self.root))
        run_shell(directory, f'"$1/wick" new base --machine {machine} && cd base && git init -q && {COMMIT} && '
                  f"git clone -q . ../checkout && cd ../checkout && {edit}", BUILD)
        job = self.create_job(directory / "checkout")
        job.context |= {"vars.WICK_GIT_URL": self.repository.as_uri(), "github.event_name": "pull_request",
                        "github.event.pull_request.base.sha": run_shell(job.workspace, "git rev-parse HEAD")}
        job.run_workflow_job(job.workspace / ".github/workflows/test.yml", "test")
        return job

    def commit_repository(self) -> None:
        # The action's own test files must not count as the project's.
        (self.repository / "invalid.wick.toml").write_text("[")
        run_shell(self.repository, f"git init -q && echo releases > .gitignore && {COMMIT}")

    def test_each_package_builds_and_tests_a_new_project(self) -> None:
        run_shell(self.root, '"$@"', SOURCE / "scripts/check-package", *self.tarball.parent.glob("wick*"))

    def test_action_installs_the_release_of_its_tag(self) -> None:
        self.check_origin("package", f"v{self.version}")

    def test_action_installs_the_package_that_its_inputs_name(self) -> None:
        self.check_origin("package", "main", {"package-url": self.package_url})
        (self.release / "SHA256SUMS").unlink()
        self.check_origin("package", "0123abc", {"sha256": self.tarball_hash.upper()})

    def test_action_rejects_a_wrong_hash(self) -> None:
        message = f"the SHA-256 of '{self.tarball.name}' is {self.tarball_hash}, expected {'0' * 64}"
        self.check_error(message, f"v{self.version}", {"sha256": "0" * 64})
        self.write_sums("0" * 64)
        self.check_error(message, f"v{self.version}")

    def test_action_does_not_build_instead_of_a_named_package(self) -> None:
        shutil.rmtree(self.release)
        self.check_error("no SHA256SUMS beside", "main", {"package-url": self.package_url})
        self.check_error("cannot download", "main", {"sha256": self.tarball_hash})

    def test_action_inputs_stay_text(self) -> None:
        self.check_error("sha256 must be 64 hexadecimal digits, not '$(false) 1%25%0A::warning::x'", "main",
                         {"sha256": "$(false) 1%\n::warning::x"})
        self.check_error("package-url must name a .tar.gz or a .zip, not '\"`false`'", "main",
                         {"package-url": f'{self.server_url}/"`false`'})

    def test_action_builds_once_for_each_source(self) -> None:
        self.check_origin("build", "main")
        self.check_origin("cache", "main")
        (self.repository / "added.cpp").write_text("")
        self.check_origin("build", "main")

    def test_action_builds_a_tag_that_has_no_package(self) -> None:
        (self.release / self.tarball.name).unlink()
        self.check_origin("build", f"v{self.version}")

    def test_action_builds_only_on_linux(self) -> None:
        self.check_error("the action builds wick only on Linux", "main", variables={"RUNNER_OS": "macOS"})

    def test_action_installs_a_toolchain_if_the_compiler_is_too_old(self) -> None:
        compiler = self.root / "g++"
        compiler.write_text("#!/bin/sh\necho 9.4.0\n")
        compiler.chmod(0o755)
        job = self.create_job(self.root)
        job.environment["CXX"] = str(compiler)
        job.mock_actions["mamba-org/setup-micromamba"] = setup_micromamba = unittest.mock.Mock(return_value={})
        job.run_action(self.repository, {})
        self.assertRegex(setup_micromamba.call_args.args[0]["create-args"], r"^gxx_impl_linux-\w+=16 cmake=4\.4$")

    def test_workflow_installs_the_release_that_wrote_it(self) -> None:
        self.commit_repository()
        run_shell(self.repository, f"git tag v{self.version} && touch later && {COMMIT}")
        job = self.run_new_project("st")
        self.assertFalse(job.has_failed, job.log)
        self.assertIn("from the package", job.log)
        self.assertIn("1 passed", job.log)

    def test_workflow_compares_with_the_base_commit(self) -> None:
        self.commit_repository()
        # A second LD HL,nn adds 3 bytes and changes no picture.
        job = self.run_new_project("48k", "sed -i 's/ld hl,phase/& : &/' main.asm")
        self.assertFalse(job.has_failed, job.log)
        self.assertIn("from the build", job.log)
        summary = (job.temporary_directory / "summary.md").read_text()
        self.assertIn("in 250 frames", summary)
        self.assertIn("| 27 | 30 | **+3** |", summary)

    def test_workflow_annotates_an_assembly_error(self) -> None:
        self.commit_repository()
        job = self.run_new_project("48k", "sed -i '1s/.*/ jp nowhere/' main.asm")
        self.assertTrue(job.has_failed)
        self.assertIn("\n::error file=main.asm,line=1,", job.log)

    @unittest.skipUnless(shutil.which("actionlint"), "needs actionlint on PATH")
    def test_actionlint_accepts_the_workflows_and_the_action(self) -> None:
        run_shell(self.root, '"$1/wick" new demo && cd demo && git init -q && ln -s "$2" .wick', BUILD, SOURCE)
        workflows = self.root / "demo/.github/workflows"
        shutil.copy(SOURCE / ".github/workflows/release.yml", workflows)
        # actionlint checks steps only in a workflow.
        action = read_yaml(SOURCE / "action.yml")
        (workflows / "action.yml").write_text(json.dumps({
            "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
            "jobs": {"action": {"runs-on": "ubuntu-24.04", "steps": action["runs"]["steps"],
                                "outputs": {name: output["value"] for name, output in action["outputs"].items()}}}},
            indent=1))
        run_shell(workflows, "actionlint >&2")

    def test_release_workflow_requires_the_tag_of_the_version(self) -> None:
        steps = read_yaml(SOURCE / ".github/workflows/release.yml")["jobs"]["build"]["steps"]
        [script] = [step["run"] for step in steps if step.get("if") == "github.ref_type == 'tag'"]
        for tag, should_fail in (f"v{self.version}", False), (f"v{self.version}"[:-2], True):
            job = self.create_job(SOURCE)
            job.run_script(script, {"GITHUB_REF_NAME": tag})
            self.assertEqual(job.has_failed, should_fail, tag)
