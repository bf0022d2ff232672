"""`sheave install`, against local repositories. git takes those for the well-known ones, and reaches no other."""
import os
import subprocess

import pytest
from harness import SHEAVE, execute


class World:
    def __init__(self, path):
        self.path = path
        self.libraries = path / "home/.local/share/sheave/libraries"
        self.environment = {
            "PATH": os.environ["PATH"], "HOME": str(path / "home"), "GIT_ALLOW_PROTOCOL": "file",
            "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{path}/hub/.insteadOf", "GIT_CONFIG_VALUE_0": "https://github.com/",
            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}}

    def commit(self, repository, files, tag=None):
        folder = self.path / repository
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        commands = [["init", "-q"], ["add", "."],
                    ["-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-qm."]]
        for command in commands + ([["tag", tag]] if tag else []):
            subprocess.run(["git", *command], cwd=folder, env=self.environment, check=True)

    def sheave(self, *arguments, status=0):
        run = execute([SHEAVE, *arguments], self.path, env=self.environment)
        assert run.status == status, run.err
        return run

    def installed(self):
        return sorted(os.listdir(self.libraries))


def package(name, version, body="", more="", **uses):
    used = ", ".join(f'{library}(version = "{wanted}")' for library, wanted in uses.items())
    return f'package {name} {body} annotation(version = "{version}", uses({used}){more}); end {name};'


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    for version in ("4.0.0", "4.1.0", "4.2.0-beta.1"):
        world.commit("hub/modelica/ModelicaStandardLibrary.git", {
            "Modelica/package.mo": package("Modelica", version, f"constant Real minor = {version[2]};",
                                           ', conversion(noneFromVersion = "3.9")', Complex=version,
                                           ModelicaServices=version),
            "Complex.mo": package("Complex", version),
            "ModelicaServices/package.mo": package("ModelicaServices", version),
            "ModelicaTest/package.mo": package("ModelicaTest", version)}, tag=f"v{version}")
    return world


def plant(version, **uses):
    return package("Plant", version, "model M Real x = Modelica.minor; end M;", **uses)


def test_a_name_gives_the_newest_release_with_what_it_uses(world):
    world.sheave("install", "Modelica")
    assert world.installed() == ["Complex 4.1.0.mo", "Modelica 4.1.0"]
    world.sheave("install", "Modelica@4.0")
    assert world.installed() == ["Complex 4.0.0.mo", "Complex 4.1.0.mo", "Modelica 4.0.0", "Modelica 4.1.0"]


@pytest.mark.parametrize("file", ["package.mo", "Plant/package.mo", "src/Plant/package.mo", "Plant.mo"])
def test_a_url_gives_its_library_which_every_command_then_finds(world, file):
    world.commit("my plant@home", {file: plant("1.0", Modelica="4.0.0")}, tag="v1.0")
    world.commit("my plant@home", {file: plant("2.0", Modelica="3.9")})
    world.sheave("install", "./my plant@home@v1.0")
    assert world.sheave("simulate", "Plant.M", "-o", "-").out.endswith("1,0\n")
    world.sheave("install", "./my plant@home")
    assert [name.removesuffix(".mo") for name in world.installed()] == [
        "Complex 4.0.0", "Modelica 4.0.0", "Plant 1.0", "Plant 2.0"]


def test_a_version_without_a_tag_is_served_by_a_newer_one_that_says_so(world):
    world.commit("plant", {"Plant/package.mo": plant("1.0", Modelica="3.9")})
    world.sheave("install", f"file://{world.path}/plant")
    assert "Modelica 4.1.0" in world.installed()


@pytest.mark.parametrize("uses, cause", [({"Secret": "1.0"}, "not a well-known"),
                                         ({"Modelica": "2.0"}, "does not have"),
                                         ({"Modelica": "4.0.0", "Buildings": "1.0"}, "cannot fetch")])
def test_nothing_is_installed_if_a_dependency_is_missing(world, uses, cause):
    world.commit("plant", {"Plant/package.mo": plant("1.0", **uses)})
    assert cause in world.sheave("install", "./plant", status=2).err
    assert world.installed() == []
    world.sheave("install", "./plant", "--no-dependencies")
    assert world.installed() == ["Plant 1.0"]


def test_a_private_dependency_can_be_given_in_the_same_command(world):
    world.commit("plant", {"Plant/package.mo": plant("1.0", Secret="1.0")})
    world.commit("secret", {"Secret/package.mo": package("Secret", "1.0", Plant="1.0")})
    world.sheave("install", "./plant", "./secret")
    assert world.installed() == ["Plant 1.0", "Secret 1.0"]


def test_an_installed_library_is_left_as_it_is_and_a_killed_attempt_is_cleared_away(world):
    world.sheave("install", "Modelica")
    (world.libraries / "Modelica 4.1.0/Mine.mo").write_text("mine")
    (world.libraries / ".incoming/0/tree").mkdir(parents=True)
    assert "installed already" in world.sheave("install", "Modelica").out
    assert (world.libraries / "Modelica 4.1.0/Mine.mo").exists() and len(world.installed()) == 2


def test_a_version_cannot_lead_out_of_the_folder(world):
    world.commit("plant", {"Plant/package.mo": plant("/../../x")})
    world.sheave("install", "./plant")
    assert world.installed() == ["Plant _.._.._x"]


@pytest.mark.parametrize("argument, cause", [
    ("Modelcia", "did you mean 'Modelica'"),
    ("Modelica@9.0", "it has 4.1.0 and 4.0.0"),
    ("Modelica@", "NAME@VERSION"),
    ("Sheave", "comes with Sheave"),
    ("./absent", "cannot fetch"),
    ("./text", "no Modelica library"),
    ("./text@v7", "cannot fetch"),
])
def test_a_bad_request_is_explained(world, argument, cause):
    world.commit("text", {"README": "words", "Broken/package.mo": "package"})
    assert cause in world.sheave("install", argument, status=2).err
    assert world.installed() == []


def test_a_missing_library_gets_its_command_and_openmodelicas_folder_is_searched(world):
    (world.path / "Plant.mo").write_text(plant("1.0", Modelica="4.1.0"))
    assert "run 'sheave install Modelica@4.1.0'" in world.sheave("check", "Plant.mo", "Plant.M", status=1).err
    assert "run 'sheave install Modelica'" in world.sheave("check", "Modelica.M", status=2).err
    theirs = world.path / "home/.openmodelica/libraries/Modelica 4.1.0+maint.om"
    theirs.mkdir(parents=True)
    (theirs / "package.mo").write_text(package("Modelica", "4.1.0", "constant Real minor = 1;"))
    assert world.sheave("check", "Plant.mo", "Plant.M").err == ""
