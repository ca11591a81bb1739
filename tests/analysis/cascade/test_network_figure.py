import random
from itertools import combinations

import pytest
from helpers.small_study import connect, small_tables, study
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from wordtide.analysis.cascade.report import section as domains
from wordtide.analysis.cascade.report.network_figure import Edge, Network
from wordtide.analysis.cascade.report.reading import DomainWord
from wordtide.display.canvas import MARGIN
from wordtide.display.printing import figure_of, figure_style
from wordtide.display.reading import Reader
from wordtide.display.svg import WIDTHS


def crowded_network(subthemes):
    """300 words, some very long, each linked to the seed and to a few others."""
    chance = random.Random(subthemes)
    names = ["seed", "W" * 90, *(f"{'m' * chance.randint(0, 12)}{number}" for number in range(298))]
    words = [
        DomainWord(
            word=name,
            subtheme=1 + rank % subthemes,
            strength=1000 / (1 + rank),
            stability=chance.random(),
            company=None,
            added=False,
        )
        for rank, name in enumerate(names)
    ]
    pairs = {("seed", name) for name in names[1:]} | {tuple(chance.sample(names[1:], 2)) for _ in range(3000)}
    return Network.thinned("seed", words, [Edge(*pair, chance.randint(3, 99)) for pair in sorted(pairs)], {})


@pytest.mark.parametrize("width", [*WIDTHS.values(), 710])
@pytest.mark.parametrize("subthemes", [1, 3, 20])
def test_labels_stay_apart_and_inside_as_matplotlib_measures_them(subthemes, width):
    with figure_style():
        canvas = crowded_network(subthemes).draw(width)
        renderer = FigureCanvasAgg(figure := figure_of(canvas)).get_renderer()
        # A label's halo is its twin, with an effect.
        labels = [text for text in figure.findobj(Text) if not text.get_path_effects()]
        boxes = [text.get_window_extent(renderer).translated(-MARGIN, -MARGIN) for text in labels]
    assert len(boxes) == 72 + subthemes
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]
    assert all(0 <= box.x0 < box.x1 <= width and 0 <= box.y0 < box.y1 <= canvas.height for box in boxes)


def test_thinning_leaves_every_word_a_link_and_no_hairball():
    network = crowded_network(3)
    assert {word for edge in network.edges for word in edge[:2]} == {row.word for row in network.words}
    assert len(network.edges) <= 2 * 72 + 12 + 3


def test_both_directions_of_an_ordered_pair_are_one_link():
    tables = small_tables()
    tables["domain_edges"].append(("bank", "river", "bank", 7))
    [domain] = domains.gather(Reader(study(), connect(tables))).domains
    assert (domain.links, domain.network.edges[0]) == (4, Edge("bank", "river", 57))
