"""Turns a step into a Dagster asset definition, described from the tables' declarations."""

import json
import logging
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from datetime import date, timedelta
from typing import Any

import dagster as dg
import duckdb

from wordtide import dbt_like_sql
from wordtide.assets.checks import Check, checks_of
from wordtide.assets.previews import first_rows, preview
from wordtide.assets.refresh import refresh
from wordtide.assets.step import Step
from wordtide.core.capacity import Capacity
from wordtide.resources.build import Partition, Request
from wordtide.resources.study_resource import StudyResource
from wordtide.resources.warehouse import Warehouse
from wordtide.tables import GROUPS, TABLES

# A run with this tag makes the partitions that it names, whichever one it was launched with. Dagster
# charges by the partition, and a run over thousands would spend minutes on events alone.
SCOPE_TAG = "wordtide/partitions"
EVERY_PARTITION = "all"
# A run with this tag sends no request to any service.
NO_FETCH_TAG = "wordtide/no_fetch"

progress = logging.getLogger("wordtide.progress")
_GROUP_OF = {table.name: group for group, tables in GROUPS.items() for table in tables}


def range_scope(first: date, last: date, sources: Sequence[str]) -> str:
    """A value for SCOPE_TAG."""
    return json.dumps([str(first), str(last), *sources])


def asset_of(step: Step, partitions: dg.MultiPartitionsDefinition, *, served: bool) -> dg.AssetsDefinition:
    checks = {
        dg.AssetCheckKey(dg.AssetKey(table), check.name): check
        for table in step.tables
        for check in checks_of(table)
    }

    @dg.multi_asset(
        name=f"make_{step.name}",
        # What a partitioned step makes beside its own table sums up all partitions.
        specs=[
            _spec(step, asset, partitions if step.partitioned and asset == step.name else None, served)
            for asset in step.assets
        ],
        check_specs=[
            dg.AssetCheckSpec(key.name, asset=key.asset_key, description=check.description)
            for key, check in checks.items()
        ],
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run() if step.partitioned else None,
    )
    def make(
        context: dg.AssetExecutionContext, study: StudyResource
    ) -> Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]:
        progress.info(step.name)
        warehouse = Warehouse(study.study.folder)
        if context.selected_asset_keys:
            requested = _requested(context, partitions) if step.partitioned else None
            request = Request(requested, study.accept_loss, fetch=NO_FETCH_TAG not in context.run.tags)
            catalog, rebuilt = refresh(step, study.study, request)
        else:
            catalog, rebuilt = warehouse.catalog(), None
        # Most studies leave half of the tables empty, and views of those would add up.
        filled = [table for table in step.tables if catalog.rows(table)]
        capacity = Capacity.of(study.study.settings.memory)
        with warehouse.lent(catalog, step.tables, capacity) if filled else nullcontext() as connection:
            for asset in step.assets:
                if dg.AssetKey(asset) in context.selected_asset_keys:
                    metadata: dict[str, Any] = {
                        "up_to_date_already": rebuilt is None,
                        "parts_made": len(rebuilt or ()),
                    }
                    if asset in TABLES:
                        metadata["dagster/row_count"] = catalog.rows(asset)
                    # A range of partitions would store it once for each.
                    if connection and asset in filled and not context.has_partition_key_range:
                        metadata |= preview(connection, asset)
                    yield dg.MaterializeResult(asset_key=asset, metadata=metadata)
            for key, check in checks.items():
                if key in context.selected_asset_check_keys:
                    yield _run_check(connection if key.asset_key.path[0] in filled else None, key, check)

    return make


def _spec(
    step: Step, asset: str, partitions: dg.MultiPartitionsDefinition | None, served: bool
) -> dg.AssetSpec:
    deps = sorted([step.follows[asset]] if asset in step.follows else step.reads | set(step.after))
    if asset not in TABLES:
        return dg.AssetSpec(asset, deps=deps, description=step.build.__doc__, group_name="report")
    table = TABLES[asset]
    made_from = _column_sources(asset) if served else {}
    # Dagster's open-source UI draws no column lineage, so the descriptions give it too.
    origins = {
        name: f" From {', '.join(f'`{a}.{b}`' for a, b in found)}." for name, found in made_from.items()
    }
    columns = [
        dg.TableColumn(column.name, column.type, column.description + origins.get(column.name, ""))
        for column in table.columns
    ]
    metadata: dict[str, Any] = {"dagster/column_schema": dg.TableSchema(columns)}
    description = f"One row: {table.description[0].lower()}{table.description[1:]}"
    if sql := dbt_like_sql.models().get(asset):
        metadata["sql"] = dg.MetadataValue.md(f"```sql\n{sql}```")
    if made_from:
        metadata["dagster/column_lineage"] = dg.TableColumnLineage(
            {
                name: [dg.TableColumnDep(dg.AssetKey(a), b) for a, b in found]
                for name, found in made_from.items()
            }
        )
    return dg.AssetSpec(
        asset,
        deps=deps,
        description=description,
        group_name=_GROUP_OF[asset],
        metadata=metadata,
        kinds={"duckdb", "sql" if sql else "python"},
        partitions_def=partitions,
    )


def _column_sources(table: str) -> dict[str, list[tuple[str, str]]]:
    from wordtide.assets.column_lineage import column_sources  # sqlglot would slow every command.

    return column_sources(table)


def _requested(
    context: dg.AssetExecutionContext, partitions: dg.MultiPartitionsDefinition
) -> frozenset[Partition] | None:
    tags = context.run.tags
    if tags.get(SCOPE_TAG) == EVERY_PARTITION:
        return None
    if SCOPE_TAG in tags:
        start, end, *sources = json.loads(tags[SCOPE_TAG])
        first = date.fromisoformat(start)
        days = [first + timedelta(offset) for offset in range((date.fromisoformat(end) - first).days + 1)]
        return frozenset(Partition(day, source) for day in days for source in sources)
    # Dagster lets stray single-partition tags hide a range, so the range is read first.
    start, end = (tags.get(f"dagster/asset_partition_range_{side}") for side in ("start", "end"))
    if start and end:
        ends = (partitions.get_partition_key_from_str(key) for key in (start, end))
        cells = partitions.get_partition_keys_in_range(dg.PartitionKeyRange(*ends))
        return frozenset(partition for cell in cells for partition in _partitions_in(cell))
    return frozenset(_partitions_in(context.partition_key)) if context.has_partition_key else None


def _partitions_in(cell: str) -> list[Partition]:
    """The days of a cell of Dagster's grid, which in a long study is a month."""
    period, source = cell.split("|")
    year, month, *day = map(int, period.split("-"))
    return [
        Partition(date(year, month, number), source)
        for number in day or range(1, monthrange(year, month)[1] + 1)
    ]


def _run_check(
    connection: duckdb.DuckDBPyConnection | None, key: dg.AssetCheckKey, check: Check
) -> dg.AssetCheckResult:
    """An empty table has no faults, and needs no connection."""
    metadata: dict[str, Any] = {"faults": 0}
    if connection and (
        faults := connection.execute(f"SELECT count(*) FROM (\n{check.faults}\n)").fetchall()[0][0]
    ):
        metadata = {"faults": faults, "first_faults": first_rows(connection, check.faults)}
    return dg.AssetCheckResult(
        asset_key=key.asset_key,
        check_name=key.name,
        passed=not metadata["faults"],
        severity=dg.AssetCheckSeverity.WARN if check.is_warning else dg.AssetCheckSeverity.ERROR,
        metadata=metadata,
    )
