from harness import ROOT, SHEAVE, execute

SHOP = '''
package Shop "Parts"
  type Speed = Real(unit = "rad/s") "Turning speed";
  connector Port
    Real phi;
    flow Real tau "Torque";
  end Port;
  partial model Base
    parameter Speed limit = 1 "Inherited";
    parameter Real fixedGain = 2;
    Port port "Shaft";
  protected
    Real secret;
  end Base;
  model Fan "Drag | lift"
    extends Base(limit = 2*n, final fixedGain = 3);
    parameter Integer n "Has no default";
    parameter Real gains[n] = ones(n);
    Port housing if n > 1 "Support";
    annotation(Documentation(info = "<HTML><p>Uses <code>a*b</code> &amp; c*d
      if x &lt; 1.</p><!-- a > b --><ul><li>One</li><li><b>Two</b></li></ul><pre>
  y = k*u</pre></HTML>"));
  end Fan;
  model '../odd'
  end '../odd';
protected
  model Hidden
  end Hidden;
end Shop;
'''


def doc(folder, *arguments):
    (folder / "Shop.mo").write_text(SHOP)
    return execute([SHEAVE, "doc", "Shop.mo", *arguments], folder)


def test_a_class_shows_what_it_inherits_with_its_own_modifiers(tmp_path):
    run = doc(tmp_path, "Shop.Fan")
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    assert run.status == 0
    assert "extends Shop.Base" in lines
    assert "limit Speed 2*n rad/s Inherited" in lines
    assert "gains[n] Real ones(n)" in lines
    assert "port Port Shaft" in lines
    assert "housing Port Support (only if n > 1)" in lines
    assert "Uses a*b & c*d if x < 1." in lines
    assert "secret" not in run.out and "fixedGain" not in run.out


def test_pages_link_to_each_other_and_keep_text_as_text(tmp_path):
    assert doc(tmp_path, "-o", "new/pages").status == 0
    pages = {page.name: page.read_text() for page in (tmp_path / "new/pages").iterdir()}
    assert sorted(pages) == ["Shop.-27..-2Fodd-27.md", "Shop.Base.md", "Shop.Fan.md", "Shop.Port.md", "Shop.md"]
    assert "| [`Fan`](Shop.Fan.md) | model |  | Drag \\| lift |" in pages["Shop.md"]
    assert "| `Speed` | type | rad/s | Turning speed |" in pages["Shop.md"]
    assert "Uses `a*b` & c\\*d if x \\< 1.\n\n- One\n- **Two**\n\n```text\n  y = k*u\n```\n" in pages["Shop.Fan.md"]
    assert "`flow Real`" in pages["Shop.Port.md"]


def test_a_misspelt_class_is_a_usage_error(tmp_path):
    run = doc(tmp_path, "Shop.Fann")
    assert run.status == 2 and "did you mean 'Fan'" in run.err


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    run = doc(tmp_path, "-o", "Shop.mo/pages")
    assert run.status == 2 and "Shop.mo/pages" in run.err


def test_the_reference_in_the_manual_is_current(tmp_path):
    def pages(folder):
        return {page.name: page.read_text() for page in folder.iterdir()}

    assert execute([SHEAVE, "doc", "Sheave", "-o", "."], tmp_path).status == 0
    assert pages(ROOT / "docs/reference") == pages(tmp_path), "run: build/bin/sheave doc Sheave -o docs/reference"
