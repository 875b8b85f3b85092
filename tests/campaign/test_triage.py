import re
from dataclasses import replace

from ci import findings_tables
from difftest.checks.result import Blame, Result, Verdict
from difftest.ir.case import Case
from difftest.store.corpus import Corpus, packaged_corpus
from difftest.store.reproducer import Reproducer, Triage, load_reproducer, save_reproducer
from tests.support import difftest


def test_triage_outlasts_an_update_and_a_second_add(tmp_path):
    entry = load_reproducer(packaged_corpus() / "sroa" / "copy-from-tail-padding-is-dropped.ll")
    path = tmp_path / "sroa" / "entry.ll"
    save_reproducer(replace(entry, status="fixed", triage=Triage()), path)
    path.with_suffix(".c").write_text("int main(void) { return 0; }\n")
    difftest("corpus", "triage", path, "--harm", "value", "--confirmed", "native: prints 3")
    done = difftest("replay", tmp_path, "--update", "--corpus", tmp_path)
    assert "stray" not in done.stdout
    expected = Triage(harm="value", confirmed="native: prints 3")
    assert (load_reproducer(path).status, load_reproducer(path).triage) == ("open", expected)
    Corpus.load(tmp_path).add(replace(load_reproducer(path), triage=Triage()))
    assert load_reproducer(path).triage == expected


def test_the_list_is_ranked_and_counts_a_cause_once(tmp_path):
    for name, target, verdict, harm, note in [
        ("a", "sroa", Verdict.CRASH, "", "Dies."),
        ("b", "sroa", Verdict.MISCOMPILE, "poison", "Spreads | poison."),
        ("c", "sroa", Verdict.MISCOMPILE, "value", "Drops: a store."),
        ("d", "sroa", Verdict.MISCOMPILE, "value", "Swaps."),
        ("e", "opt", Verdict.CRASH, "", "Drops: a use."),
    ]:
        fault = Result(verdict, Blame.LLVM, name)
        entry = Reproducer(Case(target, ""), fault, note=note, triage=Triage(harm))
        save_reproducer(entry, tmp_path / "corpus" / target / f"{name}.ll")
    (tmp_path / "corpus" / "sroa" / "d.c").write_text("")
    (tmp_path / "README.md").write_text("| [Faults in LLVM 22](docs/findings.md) | many |\n")
    page, readme = findings_tables.written(tmp_path).values()
    assert re.findall(r"corpus/\w+/([\w.]+)", page) == ["d.ll", "d.c", "c.ll", "b.ll"]
    assert page.endswith("(../corpus/sroa): a.\n")
    assert r"Spreads \| poison." in page
    assert "| 4 causes, 3 of them miscompiles" in readme


def test_the_list_of_the_packaged_corpus_links_to_its_files():
    root = packaged_corpus().parent
    links = re.findall(r"\]\(\.\./(.*?)\)", findings_tables.written(root)[root / "docs/findings.md"])
    assert links
    assert all((root / link).exists() for link in links)
