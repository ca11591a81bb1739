"""The assets as Dagster sees them, run in this process."""

import os
import time
from datetime import date, timedelta

import dagster as dg
import pytest
from dagster._core.workspace.load import location_origins_from_yaml_paths
from helpers.studies import REPO, command, make, rows, write_posts, write_settings

import wordtide
from wordtide.core.errors import UserError
from wordtide.orchestration import workspace
from wordtide.orchestration.definitions import QUIET, study_definitions
from wordtide.orchestration.grid import report_partitions
from wordtide.orchestration.instance import open_instance
from wordtide.orchestration.partitions import Grid, source_spans
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study
from wordtide.tables import TABLES

PARTITIONED = ["raw_posts", "tokens", "daily_counts"]


def posts_on(*days, each=1):
    return [
        {
            "id": f"{day}-{n}",
            "time": date(2021, 3, 1) + timedelta(day - 1),
            "text": "![x](http://a.example) red fox",
        }
        for day in days
        for n in range(each)
    ]


@pytest.fixture
def study(tmp_path):
    write_posts(tmp_path / "a" / "march.csv", posts_on(1, 2, 4, 5))
    write_posts(tmp_path / "b" / "march.csv", posts_on(2, 3))
    write_settings(tmp_path, sources={name: {"paths": [name], "mode": "replace"} for name in "ab"})
    make(tmp_path, "imported_rows")
    return tmp_path


def materialize(study, assets, **options):
    job = study_definitions(load_study(study)).resolve_implicit_global_asset_job_def()
    return job.execute_in_process(QUIET, asset_selection=list(map(dg.AssetKey, assets)), **options)


def report(folder, instance):
    study = load_study(folder)
    return report_partitions(folder, Grid.of(study, source_spans(study)), instance)


def made(study, table):
    return rows(wordtide.open(study), f"SELECT DISTINCT day(day) || source FROM {table} ORDER BY 1")


def test_the_workspace_loads_the_named_study_with_its_graph(study, monkeypatch):
    [origin] = location_origins_from_yaml_paths([str(REPO / "workspace.yaml")])
    assert origin.loadable_target_origin.module_name == workspace.__name__
    monkeypatch.setenv(workspace.STUDY_VARIABLE, str(study))
    definitions = workspace.definitions()
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.path[0]: spec for spec in definitions.resolve_all_asset_specs()}
    assert set(specs) == {*TABLES, "feeds", "report"}
    parents = {name: {dep.asset_key.path[0] for dep in spec.deps} for name, spec in specs.items()}

    def ancestors(name):
        return parents[name].union(*map(ancestors, parents[name]))

    chain = [
        *PARTITIONED,
        "burst_slices",
        "bigram_tables",
        "ego_networks",
        "community_levels",
        "domain_words",
    ]
    for earlier, later in zip(chain, [*chain[1:], "domain_deltas"], strict=True):
        assert earlier in ancestors(later)
    assert parents["daily_counts"] == {"tokens"}
    assert parents["domain_edges"] == {"bigram_tables", "domain_words", "cascade_levels"}
    assert {"bigram_tables", "distinct_posts"} <= parents["ztest_deltas"]

    assert sorted(name for name, spec in specs.items() if spec.partitions_def) == sorted(
        [*PARTITIONED, "query_matches"]
    )
    keys = specs["tokens"].partitions_def.get_partition_keys()
    assert sorted(keys) == [f"2021-03-0{day}|{source}" for day in range(1, 6) for source in "ab"]

    assert "ref('tokens')" in specs["daily_counts"].metadata["sql"].value
    [source] = specs["raw_posts"].metadata["dagster/column_lineage"].deps_by_column["day"]
    assert (source.asset_key.path, source.column_name) == (["imported_rows"], "posted_at")
    for name in TABLES:
        lineage = specs[name].metadata.get("dagster/column_lineage")
        for column, sources in lineage.deps_by_column.items() if lineage else ():
            assert column in [it.name for it in TABLES[name].columns]
            for source in sources:
                assert source.asset_key.path[0] in ancestors(name)
                assert source.column_name in [it.name for it in TABLES[source.asset_key.path[0]].columns]


@pytest.mark.slow
def test_without_a_named_study_the_workspace_loads_the_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(workspace.STUDY_VARIABLE, raising=False)
    keys = workspace.definitions().resolve_assets_def("raw_posts").partitions_def.get_partition_keys()
    assert "2024-02-14|microblog" in keys


def test_one_partition_makes_that_one_and_the_analyses_wait_for_the_rest(study):
    result = materialize(study, PARTITIONED, partition_key="2021-03-02|b")
    assert [made(study, table) for table in PARTITIONED] == [[("2b",)]] * 3
    metadata = result.asset_materializations_for_node("make_raw_posts")[0].metadata
    assert metadata["dagster/row_count"].value == 1
    assert metadata["preview"].records[0].data["text"] == "![x](http://a.example) red fox"
    with pytest.raises(UserError, match="only some of its partitions are made"):
        materialize(study, ["community_counts"])
    with pytest.raises(UserError, match="tokens needs raw_posts"):
        materialize(study, ["tokens"], partition_key="2021-03-04|a")


def test_a_range_wins_over_stray_partition_tags(study):
    tags = {
        "dagster/asset_partition_range_start": "2021-03-02|a",
        "dagster/asset_partition_range_end": "2021-03-04|a",
        "dagster/partition/day": "2021-03-02",
        "dagster/partition/source": "a",
    }
    materialize(study, PARTITIONED, tags=tags)
    assert made(study, "raw_posts") == [("2a",), ("4a",)]
    assert rows(wordtide.open(study), "SELECT day(day), posts FROM daily_counts") == [(2, 1), (3, 0), (4, 1)]


@pytest.mark.slow
def test_backfill_fills_its_range_before_the_first_day_and_then_the_report(study):
    make(study)
    write_posts(study / "a" / "february.csv", posts_on(-3, -1))
    said = command("backfill", study, "--from", "2020-01-01", "--to", "2021-02-26", "--source", "a").stdout
    assert "2 partitions from 2020-01-01 to 2021-02-26 are up to date" in said
    assert "wait for 2 more" in said
    assert rows(wordtide.open(study), "SELECT day(day), posts FROM daily_counts WHERE month(day) = 2") == [
        (25, 1),
        (26, 0),
    ]
    assert "Report:" in command("backfill", study, "--from", "2021-02-27", "--to", "2021-02-28").stdout
    assert wordtide.open(study).timeline["posts"].to_list() == [1, 0, 1, 0, 1, 2, 1, 1, 1]
    assert (
        "a from 2021-02-25"
        in command("backfill", study, "--from", "2019-01-01", "--to", "2019-02-01", code=2).stderr
    )
    assert (
        "Swap them" in command("backfill", study, "--from", "2021-02-02", "--to", "2021-02-01", code=2).stderr
    )


def test_the_grid_shows_what_was_made_and_no_more(study):
    make(study, "daily_counts")
    with open_instance(load_study(study)) as instance:
        assert report(study, instance) == 21
        known = {f"2021-03-0{day}|a" for day in range(1, 6)} | {"2021-03-02|b", "2021-03-03|b"}
        assert instance.get_materialized_partitions(dg.AssetKey("raw_posts")) == known
        assert report(study, instance) == 0
        write_posts(study / "b" / "late.csv", [posts_on(3)[0] | {"id": "late"}])
        make(study, "tokens")
        assert report(study, instance) == 2
        latest = instance.get_latest_materialization_event(dg.AssetKey("tokens")).asset_materialization
        assert (latest.partition, latest.metadata["dagster/partition_row_count"].value) == ("2021-03-03|b", 2)


def test_quiet_days_count_zero_and_are_no_parts(study):
    write_posts(study / "a" / "old.csv", [{"id": "old", "time": "1975-06-30", "text": "stray"}])
    assert len(make(study, "daily_counts")["daily_counts"]) == 7
    days = (date(2021, 3, 5) - date(1975, 6, 30)).days + 1
    counts = (
        "SELECT source, count(*), count(DISTINCT day), sum(posts) FROM daily_counts GROUP BY 1 ORDER BY 1"
    )
    assert rows(wordtide.open(study), counts) == [("a", days, days, 5), ("b", 2, 2, 2)]
    write_posts(study / "a" / "old.csv", [{"id": "old", "time": "2021-03-03", "text": "stray"}])
    make(study, "daily_counts")
    assert rows(wordtide.open(study), counts) == [("a", 5, 5, 5), ("b", 2, 2, 2)]


def test_a_quiet_day_that_gains_posts_outside_a_backfill_is_no_longer_zero(study):
    make(study, "daily_counts")
    write_posts(study / "a" / "late.csv", posts_on(3, 8))
    make(study, "imported_rows")
    materialize(study, PARTITIONED, partition_key="2021-03-07|a")
    counts = "SELECT day(day), posts FROM daily_counts WHERE source = 'a' ORDER BY day"
    assert rows(wordtide.open(study), counts) == [(1, 1), (2, 1), (4, 1), (5, 1), (7, 0)]
    make(study, "daily_counts")
    assert rows(wordtide.open(study), counts) == [(day, int(day not in (6, 7))) for day in range(1, 9)]


def test_a_long_study_has_a_grid_of_months_whose_cells_make_their_days(study):
    write_posts(study / "b" / "old.csv", [{"id": "old", "time": "1975-06-29", "text": "stray"}])
    make(study, "imported_rows")
    keys = (
        study_definitions(load_study(study)).resolve_assets_def("tokens").partitions_def.get_partition_keys()
    )
    assert (min(keys), max(keys), len(keys)) == ("1975-06|a", "2021-03|b", 2 * 550)
    tags = {
        "dagster/asset_partition_range_start": "1975-06|b",
        "dagster/asset_partition_range_end": "1975-07|b",
    }
    materialize(study, PARTITIONED, tags=tags)
    assert wordtide.open(study).daily_counts["posts"].to_list() == [1] + [0] * 32
    materialize(study, PARTITIONED, partition_key="2021-03|a")
    assert made(study, "tokens") == [("1a",), ("29b",), ("2a",), ("4a",), ("5a",)]
    with open_instance(load_study(study)) as instance:
        assert report(study, instance) == 9
        assert instance.get_materialized_partitions(dg.AssetKey("tokens")) == {
            "1975-06|b",
            "1975-07|b",
            "2021-03|a",
        }


def test_a_thin_year_is_one_file_until_it_grows_also_in_a_backfill(study, monkeypatch):
    monkeypatch.setattr("wordtide.assets.posts.THIN_YEAR_POSTS", 6)

    def files():
        return [sorted(Warehouse(study).catalog().files[table]) for table in ("raw_posts", "tokens")]

    write_posts(study / "a" / "april.csv", posts_on(37))
    make(study, "tokens")
    assert files() == [["a 2021", "b 2021"]] * 2
    write_posts(study / "a" / "april.csv", posts_on(37, 38, 39))
    materialize(study, PARTITIONED, partition_key="2021-03-01|a")
    assert files() == [["a 2021-03", "a 2021-04", "b 2021"]] * 2
    assert made(study, "tokens") == [(key,) for key in ("1a", "2a", "2b", "3b", "4a", "5a", "6a")]
    make(study, "tokens")
    assert len(made(study, "tokens")) == 9
    write_posts(study / "a" / "april.csv", posts_on(37, 39))
    make(study, "tokens")
    assert files() == [["a 2021", "b 2021"]] * 2
    assert made(study, "tokens") == [(key,) for key in ("1a", "2a", "2b", "3b", "4a", "5a", "6a", "8a")]


def test_checks_pass_on_sound_tables_and_find_a_gap_in_collection(study):
    weekdays = [day for day in range(1, 57) if (day - 1) % 7 < 5 and day not in (23, 24, 25)]
    write_posts(study / "a" / "march.csv", posts_on(*weekdays, each=15))
    make(study, "daily_counts")
    result = materialize(study, ["import_ledger", "daily_counts"], partition_key="2021-03-02|a")
    checks = {(it.asset_key.path[0], it.check_name): it for it in result.get_asset_check_evaluations()}
    assert {key: check.passed for key, check in checks.items()} == {
        ("import_ledger", "key_is_unique"): True,
        ("import_ledger", "rows_add_up"): True,
        ("daily_counts", "key_is_unique"): True,
        ("daily_counts", "no_gaps_in_collection"): False,
    }
    [gap] = checks["daily_counts", "no_gaps_in_collection"].metadata["first_faults"].records
    assert gap.data == {"source": "a", "first_day": "2021-03-23", "last_day": "2021-03-25", "posts_due": "45"}
    assert "2021-03-23" in command("status", study).stdout


def test_the_sensor_asks_for_one_run_a_change(study):
    make(study)
    sensor = study_definitions(load_study(study)).resolve_sensor_def("on_change")
    context = dg.build_sensor_context(dg.DagsterInstance.ephemeral())

    def asks():
        return isinstance(sensor(context), dg.RunRequest)

    assert not asks()
    write_posts(study / "a" / "more.csv", posts_on(6))
    assert [asks(), asks()] == [True, False]
    (study / "a" / "half.csv").write_text("id,time,text\n9,2021-")
    assert "still being written" in sensor(context).skip_message
    (study / "study.toml").write_text("seed = 1")
    assert "unknown key" in sensor(context).skip_message


def test_the_sensor_sees_an_edited_table_dictionary_or_coded_sheet(study):
    def save(name, text, age=60):
        (path := study / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (time.time() - age,) * 2)

    edits = {
        "kinds.csv": "source,kind\na,{}\nb,blog\n",
        "words.yml": "animals:\n  - {}\n",
        "coding/own/sample-1.csv": "id,code\nBCDF-001,{}\n",
    }
    for name, text in edits.items():
        save(name, text.format("no"))
    write_settings(
        study,
        sources={name: {"paths": [name]} for name in "ab"},
        variables={"kind": {"path": "kinds.csv", "key": "source"}},
        measures={"own": {"dictionary": "words.yml"}},
    )
    sensor = study_definitions(load_study(study)).resolve_sensor_def("on_change")
    context = dg.build_sensor_context(dg.DagsterInstance.ephemeral())
    sensor(context)
    for name, text in edits.items():
        assert "Nothing has changed" in sensor(context).skip_message
        save(name, text.format("y"), age=0)
        assert "still being written" in sensor(context).skip_message
        save(name, text.format("yes"))
        assert isinstance(sensor(context), dg.RunRequest), name
