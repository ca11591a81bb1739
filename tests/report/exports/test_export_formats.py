"""Each format, read back by another library."""

import csv
import io
import json
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from Bio import Phylo
from openpyxl.utils.escape import unescape
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from wordtide.core.spreadsheets import defused
from wordtide.core.study import Study
from wordtide.display.canvas import Canvas
from wordtide.display.palette import UNKNOWN, subtheme_colour
from wordtide.report.exports import GROUPS, excel, kinds, pictures
from wordtide.report.exports.material import Material
from wordtide.settings import parse_settings
from wordtide.tables import TABLES

WORDS = ["bank", "it's", "new_york", "r&d", "<b>", "洪水", "🦊", "(a:b,c);", "*edges", "[x]", "nan"]
TEXTS = [
    *(
        "=1+1",
        "+1",
        "-1",
        "@a",
        " =A1",
        "\t=A1",
        "＝1",
        "'=A1",
        "{=SUM(A1)}",
        "https://x.test",
        "007",
        "a\r\nb",
    ),
    *('say "a,b"', "é🦊", "\x1b[31m", "_x0041_", "<r></r></is><f>1+1</f><is><r></r>"),
]


def material(tables, **settings):
    """Rows are dicts, and may leave columns out."""
    connection = duckdb.connect()
    connection.execute("SET TimeZone = 'UTC'")
    for table in TABLES.values():
        connection.execute(
            f"CREATE TABLE {table.name} ({', '.join(f'{it.name} {it.type}' for it in table.columns)})"
        )
        if rows := tables.get(table.name):
            connection.register("given", pl.DataFrame(rows, infer_schema_length=None))
            connection.execute(f"INSERT INTO {table.name} BY NAME FROM given")
    study = Study(Path("study"), parse_settings({"sources": {"posts": {"paths": ["a.csv"]}}} | settings))
    return Material(study, connection, [TABLES[name] for name in tables])


def export(folder, made, *only):
    for name, write in kinds.files(made, kinds.chosen(only)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name)


def test_every_format_can_be_asked_for():
    assert {name for formats in GROUPS.values() for name in formats} == set(kinds.KINDS)


@pytest.fixture
def tables():
    noon = datetime(2021, 3, 1, 12, 30, tzinfo=UTC)
    return {
        "raw_posts": [
            {
                "source": "s",
                "post_id": f"12345678901234567{number:02}",
                "day": date(2021, 3, 1),
                "posted_at": noon,
            }
            | {"text": text, "fields": [text, "b"], "is_repost": False}
            for number, text in enumerate(TEXTS)
        ],
        "slice_texts": [{"slice": "all", "text_id": str(2**64 - 1), "copies": 10**16 + 1}],
        "outside_series": [
            {"series": "s", "day": date(1850 + 50 * place, 1, 1), "value": value}
            for place, value in enumerate([-1.5, float("nan"), float("-inf"), None])
        ],
        "themes": [],
    }


def test_csv_defuses_text_alone_and_parquet_keeps_all(tmp_path, tables):
    export(tmp_path, material(tables), "csv", "parquet")
    read = pd.read_csv(tmp_path / "tables/raw_posts.csv", dtype=str)
    assert list(read["text"]) == ["'" + text for text in TEXTS[:8]] + TEXTS[8:] == list(map(defused, TEXTS))
    assert [json.loads(it) for it in read["fields"]] == [[text, "b"] for text in TEXTS]
    assert set(read["posted_at"]) == {"2021-03-01T12:30:00Z"}
    values = pd.read_csv(tmp_path / "tables/outside_series.csv")["value"]
    np.testing.assert_array_equal(values, [-1.5, np.nan, -np.inf, np.nan])
    with (tmp_path / "tables/themes.csv").open(encoding="utf-8-sig") as empty:
        assert list(csv.reader(empty)) == [[it.name for it in TABLES["themes"].columns]]
    exact = pd.read_parquet(tmp_path / "tables/raw_posts.parquet")
    assert list(exact["text"]) == TEXTS
    assert set(exact["posted_at"]) == {tables["raw_posts"][0]["posted_at"]}


def sheets(folder):
    workbook = openpyxl.load_workbook(folder / "tables.xlsx")
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} <= set("snbd")
    return {
        sheet.title: [dict(zip(next(sheet.values), row, strict=True)) for row in list(sheet.values)[1:]]
        for sheet in workbook
    }


def test_the_workbook_has_the_values_and_no_formula(tmp_path, tables):
    export(tmp_path, material(tables), "excel")
    read = sheets(tmp_path)
    posts = read["raw_posts"]
    assert [unescape(row["text"]) for row in posts] == TEXTS
    assert [row["post_id"] for row in posts] == [row["post_id"] for row in tables["raw_posts"]]
    assert (posts[0]["posted_at (UTC)"].isoformat(), posts[0]["is_repost"]) == ("2021-03-01T12:30:00", False)
    assert [(it["text_id"], it["copies"]) for it in read["slice_texts"]] == [
        (str(2**64 - 1), str(10**16 + 1))
    ]
    assert [row["value"] for row in read["outside_series"]] == [-1.5, "nan", "-inf", None]
    assert [str(row["day"])[:10] for row in read["outside_series"]] == [
        str(it["day"]) for it in tables["outside_series"]
    ]
    assert {row["table"]: row["rows"] for row in read["Contents"]} == {
        it: len(rows) for it, rows in tables.items()
    }
    with zipfile.ZipFile(tmp_path / "tables.xlsx") as workbook:
        assert not any(b"<f>" in workbook.read(name) for name in workbook.namelist())


@pytest.mark.parametrize(("limit", "value"), [("MOST_ROWS", 10), ("MOST_CELLS", 1000)])
def test_the_workbook_tells_what_it_cannot_hold(tmp_path, tables, monkeypatch, caplog, limit, value):
    monkeypatch.setattr(excel, limit, value)
    tables["raw_posts"] *= 4
    tables["meaning_texts"] = [{"slice": "all", "text": "🦊" * 17_000}]
    export(tmp_path, material(tables), "excel")
    read = sheets(tmp_path)
    notes = {row["table"]: row["note"] for row in read["Contents"] if row["note"]}
    assert "raw_posts" not in read
    assert notes.keys() == {"raw_posts", "meaning_texts"}
    assert all(name in caplog.text for name in notes)
    text = read["meaning_texts"][0]["text"]
    assert text.endswith("🦊 […cut]")
    assert 32_760 < len(text.encode("utf-16-le")) / 2 <= 32_767


def read_gexf(path):
    """Like the next two, returns whether it is directed, each word's attributes, and the weighted edges."""
    graph = ElementTree.parse(path).find("{*}graph")
    declared = {kind.get("id"): kind.get("title") for kind in graph.findall(".//{*}attribute")}
    nodes = {
        node.get("label"): {
            declared[value.get("for")]: json.loads(value.get("value"))
            for value in node.findall(".//{*}attvalue")
        }
        for node in graph.findall(".//{*}node")
    }
    edges = [
        (edge.get("source"), edge.get("target"), float(edge.get("weight")))
        for edge in graph.findall(".//{*}edge")
    ]
    return graph.get("defaultedgetype") == "directed", nodes, edges


def read_graphml(path):
    graph = igraph.Graph.Read_GraphML(str(path))
    words = graph.vs["label"]
    assert [node.get("id") for node in ElementTree.parse(path).findall(".//{*}node")] == words
    edges = [(words[edge.source], words[edge.target], edge["weight"]) for edge in graph.es]
    return graph.is_directed(), {node["label"]: node.attributes() for node in graph.vs}, edges


def read_pajek(path):
    graph = nx.read_pajek(path)
    partition = path.with_suffix(".clu").read_text().split()[2:]
    nodes = {word: {"community": int(group)} for word, group in zip(graph, partition, strict=True)}
    return graph.is_directed(), nodes, list(graph.edges(data="weight"))


# Each with the significant digits that it keeps of a weight.
NETWORK_READERS = {"gexf": (read_gexf, 17), "graphml": (read_graphml, 17), "net": (read_pajek, 15)}


@pytest.mark.parametrize("ordered", [False, True])
def test_other_readers_get_back_edges_weights_and_communities(tmp_path, ordered):
    pairs = {("bank", word): weight for weight, word in enumerate(WORDS[1:-1], 2)}
    pairs |= {(WORDS[1], "bank"): 40} if ordered else {}
    groups = {word: 1 + place % 3 for place, word in enumerate(WORDS)}
    edges = [{"word_a": a, "word_b": b, "weight": weight} for (a, b), weight in pairs.items()]
    seed, comparison = {"seed": "bank"}, {"comparison": "c"}
    tests = [
        comparison | {"word_a": a, "word_b": b, "z": -weight / 3, "significant": True, "ratio": float("inf")}
        for (a, b), weight in pairs.items()
    ]
    tables = {
        "ego_networks": [seed | edge for edge in edges],
        "domain_edges": [seed | edge for edge in edges],
        "community_levels": [
            *(seed | {"level": 1, "word": word, "detected": group} for word, group in groups.items()),
            seed | {"level": 2, "word": "bank", "detected": 1},
        ],
        "domain_words": [
            seed | {"word": it, "subtheme": group, "stability": 0.5} for it, group in groups.items()
        ],
        "ztest_deltas": [
            *tests,
            tests[0] | {"word_a": "x", "z": 3.0},
            tests[0] | {"word_a": "y", "significant": False},
        ],
        "delta_communities": [
            comparison | {"direction": "fallen", "word": word, "community": group}
            for word, group in groups.items()
        ],
        "bigram_tables": [
            {"slice": "all", "word_a": a, "word_b": b, "texts": weight, "count": 99}
            for (a, b), weight in pairs.items()
        ],
        "themes": [{"slice": "all", "word": word, "theme": group} for word, group in groups.items()],
    }
    export(tmp_path, material(tables, pairs={"ordered": ordered}), "networks")
    ends = tuple if ordered else frozenset
    for name, scale in {"ego/bank": 1, "domain/bank": 1, "fallen/c": 3, "slice/all": 1}.items():
        for suffix, (read, digits) in NETWORK_READERS.items():
            directed, nodes, links = read(tmp_path / f"networks/{name}.{suffix}")
            assert (directed, len(links)) == (ordered, len(pairs))
            assert {ends((a, b)): weight for a, b, weight in links} == {
                ends(pair): float(f"{weight / scale:.{digits}g}") for pair, weight in pairs.items()
            }
            assert {word: node["community"] for word, node in nodes.items()} == groups
    _, ego, _ = read_gexf(tmp_path / "networks/ego/bank.gexf")
    assert {word: node["level_2"] for word, node in ego.items() if "level_2" in node} == {"bank": 1}
    assert ego["bank"]["strength"] == sum(pairs.values())
    level_2 = (tmp_path / "networks/ego/bank.level_2.clu").read_text().split()[2:]
    assert level_2 == [str(int(word == "bank")) for word in ego]
    _, domain, _ = read_graphml(tmp_path / "networks/domain/bank.graphml")
    assert domain["r&d"]["stability"] == 0.5
    assert [word for word, node in domain.items() if node["is_seed"]] == ["bank"]


def star(*words):
    """A slice in which `bank` is paired with each word, 16 times with the first and 9 with any other."""
    return material(
        {
            "bigram_tables": [
                {"slice": "all", "word_a": "bank", "word_b": word, "texts": 9 if place else 16, "count": 99}
                for place, word in enumerate(words)
            ],
            "themes": [{"slice": "all", "word": word, "theme": 2} for word in ("bank", words[0])],
        }
    )


def test_gexf_colours_words_by_community_and_sizes_them_by_strength(tmp_path):
    export(tmp_path, star("loan", "river"), "gexf")
    nodes = ElementTree.parse(tmp_path / "networks/slice/all.gexf").findall(".//{*}node")
    viz = "{http://www.gexf.net/1.2draft/viz}"
    assert {
        node.get("id"): (
            "#" + bytes(int(node.find(f"{viz}color").get(channel)) for channel in "rgb").hex(),
            float(node.find(f"{viz}size").get("value")),
        )
        for node in nodes
    } == {
        "bank": (subtheme_colour(2).lower(), 40),
        "loan": (subtheme_colour(2).lower(), 32.8),
        "river": (UNKNOWN.lower(), 25.6),
    }


def test_a_word_cannot_break_out_of_a_network_file(tmp_path):
    export(tmp_path, star('"/><x a="', "a\\", "b\n*Edges", "\x1b]]>"), "networks")
    spelled_out = {"bank", '"/><x a="', "a\\", "b\\n*Edges", "\\x1b]]>"}
    for suffix, (read, _) in NETWORK_READERS.items():
        twins = str.maketrans('"\\', "＂＼") if suffix == "net" else {}
        _, nodes, links = read(tmp_path / f"networks/slice/all.{suffix}")
        assert (set(nodes), len(links)) == ({word.translate(twins) for word in spelled_out}, 4)
    pajek = (tmp_path / "networks/slice/all.net").read_bytes()
    assert pajek.startswith(b"\xef\xbb\xbf%")
    assert pajek.count(b"\n") == pajek.count(b"\r\n") == pajek.count(b"\r")


def test_network_files_are_the_same_on_another_day(tmp_path, monkeypatch):
    def written(folder):
        export(folder, star("loan", "river"), "networks")
        return {path.name: path.read_bytes() for path in folder.glob("networks/slice/*")}

    today = written(tmp_path / "today")
    monkeypatch.setattr("time.strftime", lambda *_: "1999-12-31")
    assert written(tmp_path / "another") == today
    assert len(today) == 4


def test_biopython_reads_back_cophenetic_distances_and_support(tmp_path):
    joins = linkage(np.random.default_rng(1).normal(size=(len(WORDS), 3)), "ward")
    branches = [
        {"slice": "all", "branch": len(WORDS) + place, "left_node": int(left), "right_node": int(right)}
        | {"height": height, "support": place / 20 if place else None}
        for place, (left, right, height, _) in enumerate(joins)
    ]
    leaves = [{"slice": "all", "word": word, "leaf": leaf} for leaf, word in enumerate(WORDS)]
    export(tmp_path, material({"themes": leaves, "theme_branches": branches}), "trees")
    tree = Phylo.read(io.StringIO((tmp_path / "trees/all.nwk").read_text("utf-8")), "newick")
    tips = {tip.name: tip for tip in tree.get_terminals()}
    distances = [[tree.distance(tips[a], tips[b]) for a in WORDS] for b in WORDS]
    np.testing.assert_allclose(distances, squareform(cophenet(joins)), atol=1e-9)
    lowest_first = sorted(tree.get_nonterminals(), key=lambda it: it.distance(it.get_terminals()[0]))
    assert [it.confidence for it in lowest_first] == [it["support"] for it in branches]


def test_a_figure_keeps_text_as_text_and_tells_of_missing_fonts(tmp_path, caplog):
    made, canvas = material({}), Canvas(200)
    label = "<script>$\\x$ فيضان \U0010fffd"
    canvas.text(0, 20, label)
    made.figures = {"a": canvas.finish(30)}
    for format, start in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}.items():
        caplog.clear()
        (name, write), (numbers, _) = pictures.files(format, made).items()
        assert numbers == "figures/a.csv"
        write(tmp_path / format)
        assert (tmp_path / format).read_bytes().startswith(start)
        assert (f"No font here has \U0010fffd, so boxes take their place in {name}" in caplog.text) == (
            format != "svg"
        )
    assert [it.text for it in ElementTree.parse(tmp_path / "svg").findall(".//{*}text")] == [label]
