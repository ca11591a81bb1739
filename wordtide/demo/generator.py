"""Turn the script and the plot into posts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from typing import NamedTuple

from wordtide.demo import plot, script
from wordtide.demo.script import ATTRIBUTIONS, CLOSERS, OPENERS, SLOTS, TOPICS

RANDOM_SEED = 1
REPOST_SHARE = 0.12
COPY_SHARE = 0.03
PLACEHOLDER = re.compile(r"\{([^}]*)\}|<(\w+)>")


class Post(NamedTuple):
    source: str
    posted_at: datetime
    author: str
    community: str
    title: str
    text: str
    topic: str = ""

    @property
    def ward(self) -> str:
        return "" if self.source == "news" else _ward(int(self.author[-3:]))


def generate_posts() -> list[Post]:
    """Every post of the story, oldest first."""
    random = Random(RANDOM_SEED)
    posts: list[Post] = []
    days = [plot.FIRST_DAY + timedelta(offset) for offset in range((plot.LAST_DAY - plot.FIRST_DAY).days + 1)]
    moods = {day: random.choice(plot.MOODS) for day in days}
    # A busy day beside a burst would be part of it.
    for episode in plot.EPISODES:
        for offset in (-1, len(episode.extra_posts)):
            moods[episode.first_day + timedelta(offset)] = min(plot.MOODS)
    for day in days:
        topics = [
            (topic, source) for source in plot.SOURCE_MIX for topic in _topics_of(source, day, moods, random)
        ]
        random.shuffle(topics)
        seconds = sorted(random.randrange(6 * 3600, 23 * 3600) for _ in topics)
        originals: dict[str, list[Post]] = {topic: [] for topic in TOPICS}
        for (topic, source), second in zip(topics, seconds, strict=True):
            posted_at = datetime.combine(day, time(), UTC) + timedelta(seconds=second)
            posts.append(_post(topic, source, posted_at, originals[topic], random)._replace(topic=topic))
    return posts


def radio_minutes(posts: list[Post]) -> dict[date, int]:
    """The outside series: each day's minutes of local talk on the radio, which follow the microblog."""
    random = Random(RANDOM_SEED)
    volumes = Counter(post.posted_at.date() for post in posts if post.source == "microblog")
    return {
        day + timedelta(plot.RADIO_DELAY): 5 + volume * random.randrange(12, 48) // 100
        for day, volume in volumes.items()
    }


def _topics_of(source: str, day: date, moods: Mapping[date, float], random: Random) -> Iterator[str]:
    """The topic of each of a source's posts on a day."""
    about = day - timedelta(plot.NEWS_DELAY if source == "news" else 0)
    mood = moods.get(about, 1)
    streams = [(plot.EVERYDAY_POSTS, (1 + mood) / 2 if source == "forum" else mood, plot.EVERYDAY_MIX)]
    for episode in plot.EPISODES:
        age = (about - episode.first_day).days
        if 0 <= age < len(episode.extra_posts):
            streams.append((episode.extra_posts[age], 1, episode.mix))
    volume = plot.WEEKEND_VOLUME if day.weekday() >= 5 else 1
    for posts, mood, mix in streams:
        # A binomial draw gives nearly Poisson noise, without the functions whose results vary by platform.
        for _ in range(4 * posts):
            if random.random() < volume * mood / 4:
                topic = _weighted(mix, random)
                news = plot.SOURCE_MIX["news"] * plot.NEWS_APPETITE.get(topic, 1)
                if _weighted({**plot.SOURCE_MIX, "news": news}, random) == source:
                    yield topic


def _post(topic: str, source: str, posted_at: datetime, originals: list[Post], random: Random) -> Post:
    """One post. `originals` holds the day's earlier microblog posts on the topic, and gains this one."""
    # The lesser of two draws makes some authors busier than others.
    number = 1 + min(random.randrange(plot.AUTHORS[source]) for _ in range(2))
    is_from_above = topic == "rescue" and source != "news" and plot.WARDS[_ward(number)] == "high"
    # A generator of its own, as for the asides.
    if is_from_above and Random(str(posted_at)).random() < plot.RESCUE_SHIFT:
        number -= 1
    author = f"demo_{source}_{number:03}"
    aside = _aside(topic, posted_at)
    if source == "news":
        title = _compose([random.choice(TOPICS[topic].headlines)], random)
        body = _compose([random.choice(ATTRIBUTIONS), *random.sample(TOPICS[topic].sentences, 2)], random)
        return Post(source, posted_at, author, plot.OUTLETS[number % len(plot.OUTLETS)], title, body)
    if source == "forum":
        board = TOPICS[topic].board if random.random() < 0.8 else plot.GENERAL_BOARD
        return Post(source, posted_at, author, board, "", _remark(topic, 2, random) + aside)
    draw = random.random()
    if originals and draw < REPOST_SHARE + COPY_SHARE:
        original = random.choice(originals)
        credit = f"RT @{original.author}: " if draw < REPOST_SHARE else ""
        return Post(source, posted_at, author, "", "", credit + original.text)
    originals.append(
        Post(source, posted_at, author, "", "", _remark(topic, random.choice((1, 1, 2)), random) + aside)
    )
    return originals[-1]


def _ward(author_number: int) -> str:
    return list(plot.WARDS)[(author_number - 1) % len(plot.WARDS)]


def _aside(topic: str, posted_at: datetime) -> str:
    """A last sentence for some posts, in which the changes of meaning are planted."""
    # A generator of its own, so that a change to the asides changes no other draw.
    random, has_turned = Random(int(posted_at.timestamp())), posted_at.date() >= plot.TURNING_DAY
    duck_topic, sentences = script.DUCK[has_turned]
    if topic == duck_topic and random.random() < plot.DUCK_SHARE:
        return " " + _compose([random.choice(sentences)], random)
    if TOPICS[topic].sense or random.random() >= plot.VERDICT_SHARE:
        return ""
    subject = random.choice([*script.PRAISED, *script.BLAMED, *script.FALLEN])
    is_blamed = subject in script.BLAMED or (has_turned and subject in script.FALLEN)
    verdict = script.BLAME if is_blamed else script.PRAISE
    return " " + _compose([verdict.replace("<subject>", subject)], random)


def _remark(topic: str, sentences: int, random: Random) -> str:
    opener = [random.choice(OPENERS)] if random.random() < 0.4 else []
    closer = [random.choice(CLOSERS)] if random.random() < 0.35 else []
    return _compose([*opener, *random.sample(TOPICS[topic].sentences, sentences), *closer], random)


def _compose(templates: list[str], random: Random) -> str:
    """Fill the templates and join them, with a capital only where a sentence starts."""
    text = ""
    for number, template in enumerate(templates):
        # A post says when only once, so that it cannot contradict itself.
        said_when = any("<when>" in earlier for earlier in templates[:number])
        part = _fill(template.replace(" <when>", "") if said_when else template, random)
        starts_sentence = not text or text[-1] in ".?!"
        text += " " + (part[0].upper() if starts_sentence else part[0].lower()) + part[1:]
    return re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", text.lstrip())


def _fill(template: str, random: Random) -> str:
    def choose(match: re.Match[str]) -> str:
        return _fill(random.choice(SLOTS[match[2]] if match[2] else match[1].split("|")), random)

    return PLACEHOLDER.sub(choose, template)


def _weighted(weights: Mapping[str, float], random: Random) -> str:
    return random.choices(list(weights), list(weights.values()))[0]
