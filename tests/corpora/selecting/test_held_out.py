"""A held-out set has each sentence once, shares none, and stays the same lines."""

import shutil
from random import Random

import pytest

from mtadapt.errors import UserError
from projects import OFFLINE, texts


def held_out(lines, role):
    return {"select": {"from": "memory", "hold_out": lines}, "role": role}


def pairs(numbers):
    return [(f"Line {n} is here.", f"La ligne {n} est ici.") for n in numbers]


def write(project, lines):
    project.write("memory.tsv", "".join(f"{source}\t{target}\n" for source, target in lines))


def lines_of(project, name):
    return texts(project.segments(name))


@pytest.fixture
def split(project):
    corpora = {"memory": {"path": "memory.tsv"}, "exam": held_out(20, "test")}
    write(project, pairs(range(200)))
    return project.configure(OFFLINE, direction="en-fr", corpora=corpora)


def test_sets_from_a_repetitive_memory_repeat_no_sentence(split):
    random = Random(0)
    lines = [pair for n, pair in enumerate(pairs(range(400)), 1) for _ in range(1 + 600 // n)]
    lines += [(source, f"Autre version {n}.") for n, (source, _) in enumerate(pairs(range(200)))]
    lines += [(f"Synonym {n}.", target) for n, (_, target) in enumerate(pairs(range(100)))]
    lines += [(f"COPY_{n}", f"COPY_{n}") for n in range(300)]
    random.shuffle(lines)
    write(split, lines)
    more = {"tune": held_out(100, "dev"), "final": held_out(100, "test")}
    sets = [lines_of(split.configure(corpora=more), name) for name in ("exam", *more)]
    assert list(map(len, sets)) == [20, 100, 100]
    held = [pair for lines in sets for pair in lines]
    assert len({source for source, _ in held}) == len({target for _, target in held}) == 220
    assert not [pair for pair in held if pair[0] == pair[1] or "Autre" in pair[1]]
    training = texts(split.segments("memory", cleaned=True))
    assert not {source for source, _ in training} & {source for source, _ in held}


def test_a_set_survives_the_loss_of_results(split):
    first = lines_of(split, "exam")
    key = split.plan().corpora.imported("exam").key
    shutil.rmtree(split / "results")
    assert split.plan().corpora.imported("exam").key == key
    write(split, pairs(reversed(range(2000))))
    assert lines_of(split, "exam") == first
    (record,) = (split / "splits").iterdir()
    assert "ligne" not in record.read_text()


def test_a_set_survives_the_loss_of_its_record_and_a_new_name(split):
    first = lines_of(split, "exam")
    shutil.rmtree(split / "splits")
    write(split, pairs(range(2000)))
    assert lines_of(split, "exam") == first
    shutil.rmtree(split / "results")
    split.config["corpora"]["final"] = split.config["corpora"].pop("exam")
    assert lines_of(split.configure(), "final") == first


def test_a_new_set_leaves_the_others_their_lines(split):
    first = lines_of(split, "exam")
    split.configure(corpora={"another": held_out(20, "test")})
    assert lines_of(split, "exam") == first
    assert not set(lines_of(split, "another")) & set(first)


@pytest.mark.parametrize("side", [0, 1])
def test_an_edited_line_stays_out_of_training(split, side, caplog):
    before, *others = lines_of(split, "exam")
    edited = tuple("Quite other words." if n == side else text for n, text in enumerate(before))
    write(split, [edited if pair == before else pair for pair in pairs(range(200))])
    assert lines_of(split, "exam") == [edited, *others]
    assert edited not in texts(split.segments("memory", cleaned=True))
    assert "1 of the 20 lines that were held out as 'exam' have been edited" in caplog.text


def test_the_wrong_corpus_for_a_while_loses_no_set(split):
    first = lines_of(split, "exam")
    write(split, pairs(range(1000, 1200)))
    assert len(lines_of(split, "exam")) == 20
    write(split, pairs(range(300)))
    assert lines_of(split, "exam") == first


@pytest.mark.parametrize("files", [1, 2])
def test_documents_that_are_too_long_give_single_lines(split, files):
    def file(number):
        units = "".join(
            f'<trans-unit id="{n}"><source>{source}</source><target>{target}</target></trans-unit>'
            for n, (source, target) in enumerate(pairs(range(number, 200, files)))
        )
        named = f'original="leaflet_{number}.docx" source-language="en" target-language="fr"'
        return f"<file {named}><body>{units}</body></file>"

    split.write("memory.xlf", f'<xliff version="1.2">{"".join(map(file, range(files)))}</xliff>')
    split.configure(corpora={"memory": {"path": "memory.xlf"}})
    first = lines_of(split, "exam")
    assert (len(first), len(split.segments("memory", cleaned=True))) == (20, 180)
    shutil.rmtree(split / "results")
    assert lines_of(split, "exam") == first


def test_too_few_distinct_sentences_are_refused(split):
    write(split, pairs(range(30)) * 50)
    with pytest.raises(UserError, match=r"30 distinct sentences .* Ask for 12 or fewer"):
        split.segments("exam")


def test_a_damaged_record_is_named(split):
    split.segments("exam")
    (record,) = (split / "splits").iterdir()
    record.write_text("<<<<<<< ours")
    with pytest.raises(UserError, match=f"{record.name} is damaged"):
        split.plan()
