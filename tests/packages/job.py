"""Runs the steps of a GitHub Actions workflow or composite action on this machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]

Strings = dict[str, str]
Step = dict[str, Any]
# A replacement for a published action. It maps the action's inputs to its outputs.
MockAction = Callable[[Strings], Strings]


def read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_text())


def evaluate_expression(expression: str, context: Strings) -> Any:
    """Evaluates strings, context properties, `cancelled()` and the logical and equality operators."""
    operators = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!=", "==": "==", "cancelled()": "False"}

    def translate_token(match: re.Match[str]) -> str:
        token = match[0]
        return operators.get(token) or repr(token[1:-1] if token.startswith("'") else context.get(token, ""))

    return eval(re.sub(r"'[^']*'|cancelled\(\)|[\w.-]+|&&|\|\||[!=]=|!", translate_token, expression).strip(), {})


def expand_values(values: dict[str, Any], context: Strings) -> Strings:
    def expand_match(match: re.Match[str]) -> str:
        return str(evaluate_expression(match[1], context))

    return {name: re.sub(r"\$\{\{(.*?)\}\}", expand_match, str(value)) for name, value in values.items()}


def read_assignments(path: Path) -> Strings:
    return dict(line.partition("=")[::2] for line in path.read_text().splitlines())


class Job:
    """One job, with its own temporary directory. Jobs with the same `cache_directory` share their caches."""

    def __init__(self, workspace: Path, temporary_directory: Path, cache_directory: Path) -> None:
        self.workspace = workspace
        self.temporary_directory = temporary_directory
        self.cache_directory = cache_directory
        self.log = ""
        self.has_failed = False
        self.context = {"runner.temp": str(temporary_directory)}
        self.environment = {**os.environ, "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(workspace),
                            "RUNNER_OS": "Linux", "RUNNER_TEMP": str(temporary_directory),
                            "RUNNER_ARCH": "ARM64" if os.uname().machine == "aarch64" else "X64",
                            "GITHUB_STEP_SUMMARY": str(temporary_directory / "summary.md"), "no_proxy": "127.0.0.1"}
        self.mock_actions: dict[str, MockAction] = {
            "actions/checkout": lambda inputs: {},
            "actions/upload-artifact": lambda inputs: {},
            "actions/cache/restore": self.restore_cache,
            "actions/cache/save": self.save_cache,
        }

    def restore_cache(self, inputs: Strings) -> Strings:
        entry = self.cache_directory / inputs["key"]
        if not entry.exists():
            return {}
        shutil.copytree(entry, inputs["path"], symlinks=True)
        return {"cache-hit": "true"}

    def save_cache(self, inputs: Strings) -> Strings:
        shutil.copytree(inputs["path"], self.cache_directory / inputs["key"], symlinks=True)
        return {}

    def run_script(self, script: str, variables: Strings) -> Strings:
        """Runs a `run` step with `variables` added to its environment, and returns its outputs."""
        if "${{" in script:
            raise ValueError(f"an expression in a script lets its value inject commands: {script}")
        files = {name: self.temporary_directory / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_ENV")}
        for path in files.values():
            path.write_text("")
        result = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.workspace, text=True,
                                env=self.environment | variables | {name: str(path) for name, path in files.items()},
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.log += result.stdout
        self.has_failed |= result.returncode != 0
        self.environment |= read_assignments(files["GITHUB_ENV"])
        for directory in files["GITHUB_PATH"].read_text().splitlines():
            self.environment["PATH"] = f"{directory}:{self.environment['PATH']}"
        return read_assignments(files["GITHUB_OUTPUT"])

    def run_steps(self, steps: list[Step], context: Strings, variables: Strings) -> None:
        """Runs `steps`, and adds their outcomes and outputs to `context`."""
        for step in steps:
            condition = step.get("if", "'true'").removeprefix("${{").removesuffix("}}")
            had_failed = self.has_failed
            if (had_failed and "cancelled()" not in condition) or not evaluate_expression(condition, context):
                context[f"steps.{step.get('id')}.outcome"] = "skipped"
                continue
            self.has_failed = False
            inputs = expand_values(step.get("with", {}), context)
            if "run" in step:
                outputs = self.run_script(step["run"], variables | expand_values(step.get("env", {}), context))
            elif step["uses"].startswith("./"):
                outputs = self.run_action(self.workspace / step["uses"], inputs)
            else:
                outputs = self.mock_actions[step["uses"].partition("@")[0]](inputs)
            context[f"steps.{step.get('id')}.outcome"] = "failure" if self.has_failed else "success"
            context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
            self.has_failed = had_failed or (self.has_failed and not step.get("continue-on-error"))

    def run_action(self, directory: Path, inputs: Strings) -> Strings:
        """Runs the composite action in `directory`, and returns its outputs."""
        action = read_yaml(directory / "action.yml")
        if unknown_inputs := inputs.keys() - action["inputs"].keys():
            raise ValueError(f"the action has no inputs {unknown_inputs}")
        context = self.context | {f"inputs.{name}": value for name, value in inputs.items()}
        self.run_steps(action["runs"]["steps"], context, {"GITHUB_ACTION_PATH": str(directory)})
        return expand_values({name: output["value"] for name, output in action["outputs"].items()}, context)

    def run_workflow_job(self, path: Path, job_name: str) -> None:
        self.run_steps(read_yaml(path)["jobs"][job_name]["steps"], dict(self.context), {})
