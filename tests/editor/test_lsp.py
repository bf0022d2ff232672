import random
from pathlib import Path
from urllib.parse import unquote

import pytest
from harness import ROOT, SHEAVE, execute
from harness.lsp import Refused, edited, position_of, text_in


def model(declarations="", equations=""):
    return f"model M\n  Shop.Fan fan(limit = 5);\n  {declarations}\nequation\n  {equations}\nend M;\n"


def path_of(uri):
    return Path(unquote(uri.removeprefix("file://")))


def problems(editor, text, name="M.mo"):
    editor.type(name, text)
    return [(each["code"], text_in(text, each["range"])) for each in editor.diagnostics(name, until=len)]


def offers(editor, marked):
    return [item["label"] for item in editor.ask("completion", "M.mo", marked)]


# The protocol


def test_the_life_of_a_session(start):
    client = start()
    with pytest.raises(Refused) as early:
        client.request("textDocument/hover")
    assert early.value.code == -32002
    assert client.initialize()["capabilities"]["hoverProvider"]
    assert client.request("shutdown") is None
    client.notify("exit")
    assert client.process.wait() == 0
    assert start().close() == 1


def test_bad_messages_are_refused_and_the_server_goes_on(editor):
    editor.send_bytes(b"{not json")
    editor.notify("textDocument/didChange", {"textDocument": 3})
    editor.notify("$/unknown")
    absent = {"textDocument": {"uri": editor.uri("None.mo")}, "position": {"line": 0, "character": 0}}
    for number, code in [(None, -32700), (editor.start("what/now"), -32601),
                         (editor.start("textDocument/hover", {"position": 1}), -32602),
                         (editor.start("textDocument/hover", absent), -32803)]:
        with pytest.raises(Refused) as refusal:
            editor.result(number)
        assert refusal.value.code == code
    assert "fan" in offers(editor, model("", "|"))


def test_every_request_of_a_burst_is_answered_once_even_if_cancelled(editor):
    editor.type("M.mo", model())
    numbers = [editor.start("textDocument/documentSymbol", {"textDocument": {"uri": editor.uri("M.mo")}})
               for _ in range(40)]
    editor.notify("$/cancelRequest", {"id": numbers[-1]})
    assert all(editor.result(number)[0]["name"] == "M" for number in numbers[:-1])
    editor.wait_for(lambda message: message.get("id") == numbers[-1])
    editor.request("shutdown")
    assert not [message for message in editor.unread if "id" in message]


def test_wrong_usage(tmp_path):
    assert execute([SHEAVE, "lsp", "M.mo"], tmp_path).status == 2
    assert execute([SHEAVE, "lsp", "-L", "none"], tmp_path).status == 2


# Diagnostics


def test_errors_come_and_go_as_one_types(editor):
    assert problems(editor, model("Real x = ;")) == [("syntax", ";")]
    assert problems(editor, model('Real x = fan.w "°😀"; Real y = fan.speed;')) == [("unknown-name", "speed")]
    assert problems(editor, model("Boolean b = fan.w;"))[0][0] == "type"
    assert problems(editor, model("Real x;"))[0][0] in ("unbalanced", "too-few-equations")
    editor.type("M.mo", model("", "connect(fan.shaft, motor.flange);").replace(
        "equation", "Sheave.Rotational.Inertia motor(J = 1);\nequation").replace("motor.flange", "motor.flange_a"))
    assert all(each["severity"] > 1 for each in editor.diagnostics("M.mo"))


def test_names_are_checked_in_classes_that_nothing_uses(editor):
    text = ("package P\n  function f\n    input Reel x;\n    output Real y = sin(z);\n  end f;\n"
            "  partial model A\n    extends Shop.Bass;\n  end A;\n  record R\n    Real v(strat = 1);\n  end R;\nend P;")
    assert sorted(word for _, word in problems(editor, text, "P.mo")) == ["Bass", "Reel", "strat", "z"]


def test_a_part_is_not_blamed_for_what_its_user_must_give(editor):
    editor.type("M.mo", "model M\n  parameter Integer n;\n  input Real u;\n  Shop.Port p[n];\nequation\n"
                        "  for i in 1:n loop\n    p[i].tau = u;\n  end for;\nend M;")
    assert editor.diagnostics("M.mo") == []


def test_a_model_is_not_blamed_for_a_class_that_is_yet_to_be_chosen(editor):
    editor.type("M.mo", "model M\n  partial package Any\n  end Any;\n  replaceable package Medium = Any;\n"
                        "  Real x = Medium.density;\nend M;")
    assert editor.diagnostics("M.mo") == []


def test_an_unsaved_change_reaches_the_files_that_use_it(editor):
    editor.type("M.mo", model("Real x = fan.drag;"))
    editor.type("Shop/Fan.mo", (editor.folder / "Shop/Fan.mo").read_text().replace("drag", "load"))
    assert "drag" in editor.diagnostics("M.mo", until=lambda found: "drag" in str(found))[0]["message"]
    editor.notify("textDocument/didClose", {"textDocument": {"uri": editor.uri("M.mo")}})
    editor.diagnostics("M.mo", until=lambda found: found == [])


def test_an_error_in_another_file_is_shown_at_the_model(editor):
    (editor.folder / "Shop/square.mo").write_text("within Shop;\nfunction square\n  input Real;\nend square;\n")
    editor.type("M.mo", model())
    problem, = editor.diagnostics("M.mo", until=len)
    assert text_in(model(), problem["range"]) == "M"
    assert problem["relatedInformation"][0]["location"]["uri"] == editor.uri("Shop/square.mo")


@pytest.mark.parametrize("wrong, right", [
    ("Real x = fan.dreg;", "Real x = fan.drag;"), ("Shop.Fan f(each dreg = 1);", "Shop.Fan f(each drag = 1);"),
    ("Shop.Fann f;", "Shop.Fan f;"), ("double x = 1;", "Real x = 1;"), ("paramter Real k;", "parameter Real k;"),
    ("Clutch c;", "Sheave.Rotational.Clutch c;")])
def test_the_suggested_name_is_a_quick_fix(editor, wrong, right):
    editor.type("M.mo", model(wrong))
    problem = editor.diagnostics("M.mo", until=len)[0]
    actions = editor.request("textDocument/codeAction", {
        "textDocument": {"uri": editor.uri("M.mo")}, "range": problem["range"], "context": {"diagnostics": [problem]}})
    assert model(right) in [edited(model(wrong), each["edit"]["changes"][editor.uri("M.mo")]) for each in actions]


def test_external_code_runs_only_if_it_is_allowed(start, tmp_path):
    trace = tmp_path / "trace"
    code = f'#include <stdio.h>\\nint count(void) {{ fclose(fopen(\\"{trace}\\", \\"w\\")); puts(\\"noise\\"); ' \
           'fflush(stdout); return 2; }'
    text = (f'model M\n  pure function count\n    output Integer n;\n  external "C" annotation(Include = "{code}");\n'
            "  end count;\n  Real x[count()] = {1, 2};\nend M;")
    for options, severities in [([], [3]), (["--allow-external-code"], [])]:
        client = start(*options)
        client.initialize()
        client.type("M.mo", text)
        assert [each["severity"] for each in client.diagnostics("M.mo")] == severities
        assert trace.exists() == bool(options)


def test_a_crash_is_shown_on_its_file_and_the_others_are_still_checked(start):
    client = start("--allow-external-code")
    client.initialize()
    client.type("M.mo", model("Real x = ;"))
    client.type("C.mo", 'model C pure function count output Integer n; external "C" annotation(Include = '
                        '"#include <stdlib.h>\\nint count(void) { abort(); }"); end count; Real x[count()]; end C;')
    while (said := client.receive()["params"])["uri"] != client.uri("C.mo"):
        pass
    assert "crashed" in said["diagnostics"][0]["message"]
    assert client.diagnostics("M.mo")[0]["code"] == "syntax"


# Completion


def test_completion_of_classes(editor):
    assert offers(editor, model("Shop.|")) == ["Speed", "Mode", "Base", "Fan", "Port", "square"]
    assert "Inertia" in offers(editor, model("extends Sheave.Rotational.In|"))
    assert "Fan" in offers(editor, model("import Shop.*;\n  parameter F|"))
    assert "Shop" in offers(editor, model("import |"))
    start_of_item = offers(editor, model("|"))
    assert {"Real", "Shop", "Sheave", "parameter"} <= set(start_of_item) and "fan" not in start_of_item


def test_completion_of_modifiers(editor):
    items = editor.ask("completion", "M.mo", model("Shop.Fan other(|"))
    assert [item["label"] for item in items] == ["drag", "limit", "w", "shaft"]
    assert items[1]["insertText"] == "limit = " and items[1]["documentation"] == "Top *speed* [rad/s]"
    assert offers(editor, model("Shop.Fan a, b[2](drag = max(1, 2),\n    each |);")) == ["limit", "w", "shaft"]
    assert offers(editor, model("extends Shop.Fan(shaft(|));")) == ["phi", "tau"]
    assert {"start", "fixed"} <= set(offers(editor, model("Shop.Fan other(shaft.phi(|")))
    assert offers(editor, model("Real y = Shop.square(|"))[0] == "x"
    assert offers(editor, model("model A replaceable model B end B; end A;\n  A a(redeclare model |")) == ["B"]


def test_completion_of_members(editor):
    assert offers(editor, model("", "0 = fan.|")) == ["drag", "twice", "w", "limit", "shaft"]
    assert offers(editor, model("Shop.Fan fans[2];", "0 = fans[1 + 1].shaft.t|\n  x = 1;")) == ["phi", "tau"]
    assert offers(editor, model("Real table[2, 1] = [1; fan.shaft.|")) == ["phi", "tau"]
    assert offers(editor, model("Shop.Mode m = Shop.Mode.|")) == ["idle", "running"]
    assert {"i", "fan", "time", "sin"} <= set(offers(editor, model("", "for i in 1:2 loop\n    x = |\n  end for;")))


def test_completion_of_an_enumerations_value(editor):
    part = "model Part parameter Shop.Mode mode; end Part;\n  "
    assert offers(editor, model(part + "Part part(mode = |"))[:2] == ["Shop.Mode.idle", "Shop.Mode.running"]
    assert offers(editor, model("import Shop.Mode;\n  parameter Mode m = ru|"))[:2] == ["Mode.idle", "Mode.running"]
    assert offers(editor, model("Shop.Fan f(drag = 1, w(stateSelect = |"))[0] == "StateSelect.never"
    assert offers(editor, model(part + "Part part(mode = Shop.Mode.|")) == ["idle", "running"]
    assert offers(editor, model("Shop.Fan f(drag = |"))[0] == "fan"


def test_completion_of_connectors(editor):
    assert offers(editor, model("Shop.Port port; Real x;", "connect(|")) == ["fan", "port"]
    assert offers(editor, model("Shop.Port port;", "connect(port, fan.|);")) == ["shaft"]


def test_completion_in_a_class_with_other_errors(editor):
    for mistake in ["Real broken(start = );", "extends Nothing;", "Real fan2 = $;", 'Real s "open;']:
        assert "drag" in offers(editor, model(mistake, "0 = fan.|"))
    assert "drag" in offers(editor, "model M\n  outer Shop.Fan fan;\nequation\n  0 = fan.|")
    assert "drag" in offers(editor, "model M\n  Shop.Fan fan(typo = 1);\nequation\n  0 = fan.|")


def test_no_completion_in_strings_comments_and_numbers(editor):
    for marked in ['Real x "a fan.|";', "// fan.|", "/* a\nfan.| */", "Real x = 1.|", 'Real x "a\nfan.| b";']:
        assert offers(editor, model(marked)) == []


# Hover, definition and outline


def test_hover(editor):
    def hover(marked):
        return editor.ask("hover", "M.mo", marked)["contents"]["value"].split("\n\n")
    assert hover(model("Real x = fan.li|mit;", "x = ;")) == [
        "```modelica\nparameter Speed limit\n```", r"Top \*speed\*", "Unit: `rad/s`", "Default: `10`", "Value: `5`"]
    assert hover(model("Shop.F|an other;"))[:2] == ["```modelica\nmodel Shop.Fan\n```", "Moves air"]
    assert "- `parameter Real drag = 2`" in hover(model("Shop.F|an other;"))[2]
    assert "- `parameter Speed limit = 5`" in hover(model("Real x = fa|n.limit;"))[2]
    assert hover(model("Shop.Mode m = Shop.Mode.idl|e;"))[1] == "At rest"
    assert editor.ask("hover", "M.mo", model("Real x = 1 |+ 2;")) is None


@pytest.mark.parametrize("marked, file, word", [
    ("Real x = fan.shaft.t|au;", "Shop/Port.mo", "tau"), ("Shop.Fan f(lim|it = 1);", "Shop/Base.mo", "limit"),
    ("Real y = Shop.square(|x = 1);", "Shop/square.mo", "x"), ("import S = Shop; S.Spe|ed w;", "package.mo", "Speed"),
    ("Sheave.Rotational.Iner|tia i;", "Sheave/Rotational/Inertia.mo", "Inertia")])
def test_definition(editor, marked, file, word):
    location = editor.ask("definition", "M.mo", model(marked, "this does not parse"))
    assert location["uri"].endswith(file) and text_in(path_of(location["uri"]).read_text(), location["range"]) == word


def test_outline_of_a_file_that_does_not_parse(editor):
    text = ("package P\n  model A\n    parameter Real k, m;\n    Real (;\n  end A;\n"
            "  type E = enumeration(on);\n  model B\n")
    editor.type("P.mo", text)

    def names(symbols):
        return {text_in(text, each["selectionRange"]): names(each["children"]) for each in symbols}
    symbols = editor.request("textDocument/documentSymbol", {"textDocument": {"uri": editor.uri("P.mo")}})
    assert names(symbols) == {"P": {"A": {"k": {}, "m": {}}, "E": {"on": {}}, "B": {}}}


def test_formatting(editor):
    def formatted(text):
        editor.type("M.mo", text)
        return edited(text, editor.request("textDocument/formatting", {"textDocument": {"uri": editor.uri("M.mo")}}))
    assert formatted('model M\nReal x "😀";Real y;\nend M;\n') == 'model M\n  Real x "😀";\n  Real y;\nend M;\n'
    assert formatted("model M end M;") == "model M\nend M;\n"
    assert formatted("model M\r\nReal x;Real y;\r\nend M;\r\n") == "model M\r\n  Real x;\r\n  Real y;\r\nend M;\r\n"
    assert formatted("model M Real; end M;") == "model M Real; end M;"


# References and rename


def rename(editor, name, marked, new_name):
    """Saves the text, and carries out the server's edit on the disk."""
    (editor.folder / name).write_text(marked.replace("|", ""))
    edit = editor.ask("rename", name, marked, newName=new_name)
    steps = [{"textDocument": {"uri": uri}, "edits": edits} for uri, edits in edit.get("changes", {}).items()]
    for step in steps + edit.get("documentChanges", []):
        if step.get("kind") == "rename":
            path_of(step["oldUri"]).rename(path_of(step["newUri"]))
        else:
            path = path_of(step["textDocument"]["uri"])
            path.write_text(edited(path.read_text(), step["edits"]))
    return (editor.folder / name).read_text()


def test_references_span_the_workspace_and_skip_namesakes(editor):
    marked = model("Real limit = fan.lim|it;")
    for with_declaration, files in [(False, ["M.mo", "M.mo", "Fan.mo"]), (True, ["M.mo", "M.mo", "Base.mo", "Fan.mo"])]:
        found = editor.ask("references", "M.mo", marked, context={"includeDeclaration": with_declaration})
        assert [path_of(each["uri"]).name for each in found] == files


def test_rename_of_a_parameter_keeps_the_model(editor):
    text = rename(editor, "M.mo", model("Real limit = fan.lim|it annotation(Dialog(enable = fan.limit > 0));"), "top")
    assert text == model("Real limit = fan.top annotation(Dialog(enable = fan.top > 0));").replace("(limit", "(top")
    assert "fan.top" in execute([SHEAVE, "flatten", "M.mo", "Shop"], editor.folder).out


@pytest.mark.parametrize("marked, stored", [("Shop.F|an other;", "Shop/New.mo"), ("Sh|op.Fan other;", "New/Fan.mo"),
                                            ("Shop.Spe|ed w = 1;", "Shop/Fan.mo")])
def test_rename_of_a_class_takes_its_file_and_its_order_along(editor, marked, stored):
    assert "New" in rename(editor, "M.mo", model(marked), "New")
    package = (editor.folder / stored).parent
    assert (editor.folder / stored).exists()
    assert package.name == "New" or "New" in (package / "package.order").read_text().split()
    assert execute([SHEAVE, "flatten", "M.mo", package], editor.folder).status == 0


def test_rename_follows_redeclarations_and_loops_but_not_graphics(editor):
    text = ("package P\n  model Line\n  end Line;\n  model A\n    replaceable Line part;\n"
            "    Real x = sum(i for i in 1:2) + sum(i for i in 1:3);\n"
            "    annotation(Icon(graphics = {Line(points = {{0, 0}})}));\n  end A;\n"
            "  model B\n    extends A;\n    redeclare Line part;\n  end B;\n"
            "  model C = A(redeclare Line part);\nend P;\n")
    assert rename(editor, "P.mo", text.replace("part", "pa|rt", 1), "piece") == text.replace("part", "piece")
    assert rename(editor, "P.mo", text.replace("Line", "Li|ne", 1), "Wire") == (
        text.replace("Line", "Wire").replace("{Wire", "{Line"))
    assert rename(editor, "P.mo", text.replace("(i", "(|i", 1), "k") == text.replace("(i for i", "(k for k", 1)


@pytest.mark.parametrize("marked, new_name, reason", [
    (model("Real x = fan.lim|it;"), "drag", "already has a meaning"),
    (model("Real |a = 1; Real b = sum(a*i for i in 1:2);"), "i", "already has a meaning"),
    (model("Real |a = 1;"), "end", "cannot be a name"), (model("Real |a = 1;"), "time", "built into"),
    (model("Sheave.Rotational.Inertia i(|J = 1);"), "K", "outside the workspace"),
    (model("Real |a = 1;", "a = (;"), "b", "syntax error"), (model("inner Real |a = 1;"), "b", "'inner' or 'outer'"),
    (model("Re|al a = 1;"), "b", "nothing here")])
def test_a_rename_that_might_change_the_meaning_is_refused(editor, marked, new_name, reason):
    with pytest.raises(Refused, match=reason):
        editor.ask("rename", "M.mo", marked, newName=new_name)


@pytest.mark.parametrize("other, reason", [
    ("model N Shop.Fan f; equation f.drag = (; end N;", "N.mo:1, which has a syntax error"),
    ("model N end N; f.drag model O end O;", "N.mo:1"),
    ("model N Shop.Fann f(drag = 1); end N;", "N.mo:1, where its meaning is not known"),
    (None, "cannot be read")])
def test_a_rename_that_might_miss_a_use_in_another_file_is_refused(editor, other, reason):
    with open(editor.folder / "N.mo", "w") as file:
        file.write(other) if other else file.truncate(1 << 30)
    with pytest.raises(Refused, match=reason):
        editor.ask("rename", "M.mo", model("Real x = fan.dr|ag;"), newName="load")


def test_namesakes_that_are_not_modelicas_do_not_stop_a_rename(editor):
    (editor.folder / "N.mo").write_text(
        'model N function f input Real x; external "C" level(x); end f; Real levels = (; equation\n'
        'assert(true, "", level = AssertionLevel.error) annotation(level = 1); end N;')
    assert rename(editor, "M.mo", model("Real le|vel = 1;"), "height") == model("Real height = 1;")


def test_a_library_that_is_installed_inside_the_editors_folder_is_not_renamed(start, tmp_path, monkeypatch):
    folder = tmp_path / "my wörk"
    (folder / "libs").mkdir()
    (folder / "libs/Lib.mo").write_text("package Lib constant Real c = 1; end Lib;")
    monkeypatch.setenv("MODELICAPATH", f"{folder}:{folder}/libs")
    client = start()
    client.initialize()
    with pytest.raises(Refused, match="outside the workspace"):
        client.ask("rename", "M.mo", model("Real x = Lib.|c;"), newName="d")
    assert "fan.load" in rename(client, "M.mo", model("Real x = fan.dr|ag;"), "load")


def test_a_stored_class_is_not_renamed_if_the_editor_cannot_move_files(start):
    client = start()
    client.initialize(moves_files=False)
    with pytest.raises(Refused, match="renamed too"):
        client.ask("rename", "M.mo", model("Shop.F|an other;"), newName="Blower")


def test_no_request_fails_on_mutants(editor):
    generator = random.Random(17)
    paths = sorted([*ROOT.glob("examples/Examples/*.mo"), *ROOT.glob("stdlib/Sheave/Drives/*.mo")])
    for _ in range(25):
        path = generator.choice(paths)
        text = path.read_text()
        at = generator.randrange(len(text.split("Documentation")[0]))
        slip = generator.choice(["", ".", "(", '"', " end ", "\nmodel "])
        text = text[:at] + slip + text[at + generator.randrange(30):]
        editor.type(str(path), text)
        place = {"textDocument": {"uri": path.as_uri()}, "position": position_of(text, at)}
        for method in ["completion", "hover", "definition", "documentSymbol", "formatting"]:
            editor.request(f"textDocument/{method}", place)
        editor.diagnostics(str(path))
        editor.notify("textDocument/didClose", place)
        del editor.versions[str(path)]
        editor.unread.clear()
