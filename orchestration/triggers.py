"""What starts a refresh while `wordtide serve` runs: the clock, and changes to files and settings."""

import os
import time
from pathlib import Path

import dagster as dg

from wordtide.analysis.barriers.settings import Barriers
from wordtide.analysis.leads.settings import Series
from wordtide.assets import STEPS
from wordtide.assets.dagster_assets import NO_FETCH_TAG
from wordtide.assets.refresh import stale_steps
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.study import Study
from wordtide.resources.barriers import files_read
from wordtide.resources.coding.folders import coding_files
from wordtide.resources.dictionaries import dictionary_paths
from wordtide.resources.input_files import export_files, stat_of
from wordtide.resources.joined_tables import table_paths
from wordtide.resources.series import series_files
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

# Set anew at each start of `wordtide serve`, so that a refresh that was killed is tried again.
SERVER_START_VARIABLE = "WORDTIDE_SERVER_START"
SENSOR_SECONDS = 10
# A file that has stood still this long is taken to be whole.
_SETTLED_SECONDS = 5


def refresh_schedules(study: Study, job_name: str, request: dg.RunRequest) -> list[dg.ScheduleDefinition]:
    cron = study.settings.schedule.cron
    if not cron:
        return []
    try:
        schedule = dg.ScheduleDefinition(
            name="on_schedule",
            description="Refreshes the study at the times in study.toml.",
            cron_schedule=cron,
            execution_timezone=study.settings.timezone,
            job_name=job_name,
            execution_fn=lambda context: _unless_queued(context.instance, job_name, request),
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
    except dg.DagsterInvalidDefinitionError:
        raise UserError(
            f"study.toml: schedule.cron = {cron!r} is no cron expression. Give the minute, hour, day, month "
            'and weekday, as in "30 6 * * *" for 06:30 each day.'
        ) from None
    return [schedule]


def watch_sensor(folder: Path, job_name: str, request: dg.RunRequest) -> dg.SensorDefinition:
    @dg.sensor(
        job_name=job_name,
        minimum_interval_seconds=SENSOR_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def on_change(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes the study when study.toml, a file that it names or a coded sheet changes."""
        try:
            study = load_study(folder)
            if not study.settings.schedule.watch:
                return dg.SkipReason("schedule.watch is false in study.toml.")
            series = {name: series_files(study, name) for name in study.settings.named(Series)}
            posts = _source_files(study)
            files = [
                *posts,
                *(path for paths in series.values() for path in paths),
                *files_read(study).values(),
                *table_paths(study).values(),
                *dictionary_paths(study).values(),
                *coding_files(folder),
            ]
            if any(0 <= time.time() - path.stat().st_mtime < _SETTLED_SECONDS for path in files):
                return dg.SkipReason("A file is still being written.")
            stats = [stat_of(path) for path in files]
            settings = [step.settings(study) for step in STEPS.values()]
            seen = fingerprint(os.environ.get(SERVER_START_VARIABLE), files, stats, settings)
            if seen == context.cursor:
                return dg.SkipReason("Nothing has changed.")
            # Only files that have been hashed are compared here: a large new one would outlast the tick.
            hashed = {file.stat for file in Warehouse(folder).catalog().inputs}
            is_current = hashed.issuperset(stats[: len(posts)]) and not stale_steps(study)
        except (UserError, OSError) as error:
            return dg.SkipReason(str(error))
        context.update_cursor(seen)
        sources = study.settings.sources
        new_feeds = [
            name for name, source in sources.items() if source.feed and not study.feed_folder(name).exists()
        ]
        barriers = study.settings.get(Barriers)
        is_unasked = barriers and barriers.wikidata and not (is_current or "wikidata" in files_read(study))
        if new_feeds or is_unasked or not all(series.values()):
            return _unless_queued(context.instance, job_name, request)
        if is_current:
            return dg.SkipReason("Everything is up to date.")
        # Fetching saves files, which would start this sensor again. That is the schedule's job.
        unfetched = dg.RunRequest(partition_key=request.partition_key, tags={NO_FETCH_TAG: "true"})
        return _unless_queued(context.instance, job_name, unfetched)

    return on_change


def _source_files(study: Study) -> list[Path]:
    found = (
        export_files(study, name, pattern)
        for name in study.settings.sources
        for pattern in study.patterns(name)
    )
    return [path for matches in found for path in matches.files.values()]


def _unless_queued(
    instance: dg.DagsterInstance, job_name: str, request: dg.RunRequest
) -> dg.RunRequest | dg.SkipReason:
    queued = instance.get_runs(dg.RunsFilter(job_name=job_name, statuses=[dg.DagsterRunStatus.QUEUED]))
    if any(NO_FETCH_TAG in request.tags or NO_FETCH_TAG not in run.tags for run in queued):
        return dg.SkipReason("A refresh is waiting to start, and will see this too.")
    return request
