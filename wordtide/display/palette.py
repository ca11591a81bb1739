"""The colours that figures and templates share. Colour is never the only sign: a label or number goes with it."""

INK, MUTED, RULE, BASELINE = "#1d2733", "#5b6672", "#dde2e7", "#f0603c"
BURST, BURST_EDGE, SET_ASIDE, UNKNOWN = "#fdf0cf", "#8a5a00", "#e9ebee", "#b9c0c8"
ROSE, FELL = "#b4472a", "#27496d"
# Any two stay apart with each kind of colour blindness, and neighbours in grey print too. See `colour_distance`.
GROUPS = ("#27496d", "#d6a800", "#00874e", "#ae68af", "#6b3a10", "#50b1ff", "#7f34dd", "#111111")
# An estimate that is no group's, and its interval.
ESTIMATE, INTERVAL = GROUPS[0], "#6f9fc4"
# Okabe and Ito's colours for colour-blind readers, with two of Paul Tol's in place of yellow and black.
SUBTHEMES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
_SMALL_SUBTHEMES = "#7d8791"
FOR_SCRIPT = {
    "ink": INK,
    "muted": MUTED,
    "rule": RULE,
    "baseline": BASELINE,
    "burst": BURST,
    "burstEdge": BURST_EDGE,
    "aside": SET_ASIDE,
    "unknown": UNKNOWN,
    "themes": SUBTHEMES,
}


def subtheme_colour(number: int) -> str:
    return SUBTHEMES[number - 1] if number <= len(SUBTHEMES) else _SMALL_SUBTHEMES


def theme_colour(number: int) -> str:
    """Neighbours in a tree differ, and a colour comes again only eight themes on."""
    return SUBTHEMES[(number - 1) % len(SUBTHEMES)]


def tint(colour: str, strength: float) -> str:
    """The colour thinned with white."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02x}" for part in bytes.fromhex(colour[1:]))
