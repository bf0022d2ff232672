import os
import random
import re
import shutil
import subprocess

import pytest
from harness import ROOT, SHEAVE, execute, standard_library

MESSY = '''\
within ;  // top
model   M"A model"import SI=Sheave.Units;import Sheave.Constants.*;
parameter   SI.Length a [ 2 ]( each min=- 1 )={ 1,2 }"Two" ;Real x,y if a[1]>0;


   /* own line */
protected type E=enumeration(on "On",off "Off");
initial equation x=0;
equation der (x)=-a[end]*x^2/ ( 1+.5 )-sum(i for i in 1 : 3);// trailing
if not(x>1)then y=if x<0 then-1 else+1;elseif x>2 then (y,,x)=f(x,k=2);
// last in its branch
else for i in 1:2 loop connect(p[i,:],.A.q);end for;end if;
annotation (experiment(StopTime=1));end M;'''

NEAT = '''\
within; // top
model M "A model"
  import SI = Sheave.Units;
  import Sheave.Constants.*;
  parameter SI.Length a[2](each min = -1) = {1, 2} "Two";
  Real x, y if a[1] > 0;

  /* own line */
protected
  type E = enumeration(
    on "On",
    off "Off");
initial equation
  x = 0;
equation
  der(x) = -a[end]*x^2/(1 + .5) - sum(i for i in 1:3); // trailing
  if not (x > 1) then
    y = if x < 0 then -1 else +1;
  elseif x > 2 then
    (y, , x) = f(x, k = 2);
    // last in its branch
  else
    for i in 1:2 loop
      connect(p[i, :], .A.q);
    end for;
  end if;
  annotation(experiment(StopTime = 1));
end M;
'''

A, B, C = "a" * 45, "b" * 45, "c" * 45
LONG = f'''\
model M
  Part part({A} = 1, {B} = 2,
    {C} = 3)
    "A description"
    annotation(Placement(visible = true));
  parameter Real table[:, :] = [
    {A}, {B};
    {C}, 1];
equation
  x = {A} + {B}
    - {C};
  y = if {A} then 1
    elseif {B} then 2
    else {C};
  if {A} and {B}
      or {C} then
    z = 1;
  end if;
  annotation(
    Icon(graphics = {{
      Line(points = {{{{0, 0}}, {{1, 1}}}}),
      Text(textString = "t")}}),
    Documentation(info = "<html>
   kept  as it is
</html>"));
end M;
'''

# An independent reading of the specification's lexical units.
LEXEME = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"""
                    r"|\w+|\.[-+*/^]|[<>=:]=|<>|\S", re.S)


def lexemes(text):
    return [word.rstrip() for word in LEXEME.findall(text)]


def sheave(folder, *arguments, status=0):
    run = execute([SHEAVE, *arguments], folder)
    assert run.status == status, run.err + run.out
    return run


def formatted(folder, text):
    (folder / "M.mo").write_bytes(text.encode() if isinstance(text, str) else text)
    sheave(folder, "format", "M.mo")
    result = (folder / "M.mo").read_bytes()
    return result.decode() if isinstance(text, str) else result


def check_folder(folder):
    """Formats all under it, which must keep the tokens and comments, and leave nothing more to do."""
    def read(path):
        return lexemes(path.read_text(encoding="utf-8-sig", errors="replace"))
    before = {path: read(path) for path in folder.rglob("*.mo")}
    sheave(folder, "format", ".")
    assert [path for path, words in before.items() if read(path) != words] == []
    sheave(folder, "format", "--check", ".")


def respaced(text, generator, comments):
    gaps = [" ", " ", " ", "\n", "\t", "  \n      "]
    if comments:
        gaps += [" "] * 40 + ["\n\n\n", " // a\n", "\n// b \n", " /* c */ ", "\n/* d */ ", " /* e\n */ ", " /* f */\n"]
    words = [word for word in lexemes(text) if comments or word[:2] not in ("//", "/*")]
    return "".join(word + ("\n" if word.startswith("//") else generator.choice(gaps)) for word in words)


def test_spaces_and_indentation(tmp_path):
    assert formatted(tmp_path, MESSY) == NEAT


def test_long_lines_are_broken(tmp_path):
    assert formatted(tmp_path, " ".join(lexemes(LONG))) == LONG


def test_a_comment_may_stand_anywhere(tmp_path):
    text = "model M\n  Real x = 1/ /* a */ 2 + // b\n 3;\n  /* c */ Real y( // d\nstart = 1);\nend M; // e"
    assert formatted(tmp_path, text) == (
        "model M\n  Real x = 1/ /* a */ 2 + // b\n    3;\n  /* c */ Real y( // d\n    start = 1);\nend M; // e\n")
    assert formatted(tmp_path, "\n\n// only this") == "// only this\n"
    assert formatted(tmp_path, "") == ""


def sources():
    return sorted([*(ROOT / "stdlib").rglob("*.mo"), *(ROOT / "examples").rglob("*.mo")])


def test_mutants_keep_their_comments_and_settle(tmp_path):
    generator = random.Random(17)
    texts = [path.read_text() for path in sources()] + [MESSY, LONG] * 50
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.mo").write_text(respaced(text, generator, comments=True))
    check_folder(tmp_path)


def test_the_style_does_not_depend_on_the_old_layout(tmp_path):
    generator = random.Random(18)
    for side in "ab":
        (tmp_path / side).mkdir()
        for number, path in enumerate(sources()):
            (tmp_path / side / f"{number}.mo").write_text(respaced(path.read_text(), generator, comments=False))
    sheave(tmp_path, "format", "a", "b")
    for path in (tmp_path / "a").iterdir():
        assert path.read_text() == (tmp_path / "b" / path.name).read_text()


def test_the_standard_library_keeps_its_comments_and_settles(tmp_path):
    library = standard_library.find()
    if library is None:
        pytest.skip("MODELICAPATH lacks the Modelica Standard Library")
    shutil.copytree(library, tmp_path / "Modelica", ignore=shutil.ignore_patterns("Resources"),
                    copy_function=shutil.copyfile)
    check_folder(tmp_path)


def test_the_examples_keep_their_flat_models(tmp_path):
    generator = random.Random(19)
    shutil.copytree(ROOT / "examples/Examples", tmp_path / "Examples")
    for path in (tmp_path / "Examples").glob("*.mo"):
        path.write_text(respaced(path.read_text(), generator, comments=True))
    sheave(tmp_path, "format", "Examples")
    for name in (tmp_path / "Examples/package.order").read_text().split():
        before, after = (sheave(folder, "flatten", "Examples", f"Examples.{name}").out
                         for folder in (ROOT / "examples", tmp_path))
        assert before == after


@pytest.mark.parametrize("mark, encoding, line_end", [
    (b"", "utf-8", "\r\n"), (b"\xef\xbb\xbf", "utf-8", "\n"), (b"", "cp1252", "\r\n"), (b"", "utf-8", "\r"),
    (b"\xff\xfe", "utf-16-le", "\r\n"), (b"\xfe\xff", "utf-16-be", "\n")])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, mark, encoding, line_end):
    def saved(text):
        return mark + text.replace("\n", line_end).encode(encoding)
    assert formatted(tmp_path, saved('model M\nReal x"°C €";end M;')) == saved('model M\n  Real x "°C €";\nend M;\n')


def test_check_changes_nothing(tmp_path):
    (tmp_path / "A.mo").write_text(MESSY)
    (tmp_path / "B.mo").write_text(NEAT)
    assert sheave(tmp_path, "format", "--check", ".", status=1).out == "would format ./A.mo\n"
    assert (tmp_path / "A.mo").read_text() == MESSY
    assert sheave(tmp_path, "format", "--check", "B.mo").out == ""


def test_a_file_with_a_syntax_error_is_left_and_the_others_are_done(tmp_path):
    broken = "model A\nReal x=;end A;"
    (tmp_path / "A.mo").write_text(broken)
    (tmp_path / "B.mo").write_text(MESSY)
    assert "A.mo:2:8: error:" in sheave(tmp_path, "format", "A.mo", "B.mo", status=1).err
    assert (tmp_path / "A.mo").read_text() == broken
    assert (tmp_path / "B.mo").read_text() == NEAT


def test_permissions_and_links_stay_and_a_neat_file_is_not_touched(tmp_path):
    file = tmp_path / "M.mo"
    file.write_text(MESSY)
    file.chmod(0o640)
    (tmp_path / "link.mo").symlink_to("M.mo")
    sheave(tmp_path, "format", "link.mo")
    assert (tmp_path / "link.mo").is_symlink() and file.read_text() == NEAT and file.stat().st_mode & 0o777 == 0o640
    before = file.stat()
    sheave(tmp_path, "format", "M.mo")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_folders_links_and_hidden_files_are_left(tmp_path):
    for name in ["elsewhere/A.mo", "mine/.history/B.mo", "mine/C.mo"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(MESSY)
    (tmp_path / "mine/vendor").symlink_to("../elsewhere")
    assert sheave(tmp_path, "format", "mine").out == "formatted mine/C.mo\n"


def test_a_full_disk_leaves_the_file_whole(tmp_path):
    (tmp_path / "M.mo").write_text(MESSY + "\n// filler" * 500)
    before = (tmp_path / "M.mo").read_text()
    run = execute(["sh", "-c", 'ulimit -f 1 && exec "$0" format M.mo', SHEAVE], tmp_path)
    assert run.status == 2 and "it is unchanged" in run.err
    assert (tmp_path / "M.mo").read_text() == before and os.listdir(tmp_path) == ["M.mo"]


def test_a_pipe_and_wrong_paths(tmp_path):
    assert subprocess.run([SHEAVE, "format", "-"], input=MESSY, text=True, capture_output=True).stdout == NEAT
    assert "cannot read 'none.mo'" in sheave(tmp_path, "format", "none.mo", status=2).err
    assert "no .mo file" in sheave(tmp_path, "format", ".", status=2).err
