import pytest

from ml.errors import IcuriskError
from ml.warehouse.seeds import merge_seeds, read_rows, read_seed_folder, shipped_seeds


def test_a_user_adds_a_variable_and_changes_another(tmp_path):
    text = "\ufeffVariable,minimum,maximum\r\ncrp,0,600\r\n,,\r\nheart_rate, 20 ,250\r\n"
    (tmp_path / "Variables.csv").write_bytes(text.encode())
    seeds = merge_seeds(read_seed_folder(tmp_path))

    variables = {row["variable"]: row for row in read_rows(seeds["variables.csv"])}
    assert (variables["crp"]["kind"], variables["crp"]["is_feature"]) == ("level", "true")
    assert (variables["heart_rate"]["minimum"], variables["heart_rate"]["label"]) == (
        "20",
        "Heart rate",
    )
    assert merge_seeds(seeds) == seeds


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("variable.csv", "variable\ncrp", "is not a seed"),
        ("variables.csv", "variable,min\ncrp,0", "has the column 'min'"),
        ("variables.csv", "variable\ncrp", "give a minimum and a maximum"),
        ("variables.csv", "variable,minimum,maximum\nx'); drop table stays,0,1", "a name is"),
        ("variables.csv", "variable,minimum,maximum\ncrp,0,1\ncrp,0,2", "two different rows"),
        ("variables.csv", "variable,minimum,maximum\ncrp,0,5,1", "more cells"),
        ("mimic4_items.csv", "item,variable\n50889,crp", "names crp, which variables.csv lacks"),
        ("mimic4_items.csv", "item,variable,factor\n1,ph,half", "factor must be a number"),
    ],
)
def test_mistakes_are_named(name, text, message):
    with pytest.raises(IcuriskError, match=message):
        merge_seeds({name: text})


def test_the_shipped_seeds_meet_the_rules_for_a_users():
    resaved = {name: text + "\n" for name, text in shipped_seeds().items()}
    merged = merge_seeds(resaved)
    for name, text in resaved.items():
        assert read_rows(merged[name]) == read_rows(text)
    assert [row["is_feature"] for row in read_rows(merged["variables.csv"])].count("true") == 38
