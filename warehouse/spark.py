"""A Spark job that analyses a lake of results: `python -m benchhouse.spark RESULTS OUT`.

Projects are analysed independently. So Spark only sorts them into groups, and each task loads one
group into a warehouse of its own and exports the views.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from pyspark.errors import AnalysisException  # pyright: ignore[reportMissingImports]
from pyspark.sql import SparkSession, functions  # pyright: ignore[reportMissingImports]

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.source.object_store import is_address

from .api import Warehouse

GROUP = "project_group"


def analyse_lake(spark: SparkSession, results: str, out: str, groups: int, config: bytes) -> int:
    """Write OUT/VIEW/project_group=N/ for each view and group. Return the number of groups."""
    out = out.rstrip("/") if is_address(out) else str(Path(out).absolute())
    job_folder = f"{out}/_job"
    # Otherwise a runner in a folder named runner=007 becomes the number 7.
    spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", "false")
    spark.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
    rows = spark.read.option("mergeSchema", "true").parquet(results)
    group = functions.pmod(functions.xxhash64("project"), functions.lit(groups))
    # One file for each group, since a run that is split over two files counts as two runs.
    grouped = rows.withColumn(GROUP, group).repartition(GROUP)
    grouped.write.option("maxRecordsPerFile", 0).partitionBy(GROUP).parquet(job_folder)

    filled = [int(row[0]) for row in rows.select(group).distinct().collect()]
    tasks = spark.sparkContext.parallelize(filled, max(len(filled), 1))
    counts = tasks.flatMap(partial(_analyse_group, job_folder, out, config)).collect()
    summary = spark.createDataFrame(counts, f"{GROUP} int, view string, rows long")
    summary.coalesce(1).write.parquet(job_folder, mode="overwrite")
    return len(filled)


def _analyse_group(
    job_folder: str, out: str, config: bytes, group: int
) -> list[tuple[int, str, int]]:
    """Runs on a worker. A task that is tried again replaces its own files."""
    with TemporaryDirectory(prefix="benchhouse-") as folder:
        Path(folder, "benchhouse.toml").write_bytes(config)
        warehouse = Warehouse(Path(folder, "group.duckdb"), config=Path(folder, "benchhouse.toml"))
        if errors := warehouse.ingest(f"{job_folder}/{GROUP}={group}").errors:
            raise BenchhouseError(str(errors[0]))
        file = f"{GROUP}={group}/data_0.parquet"
        return [
            (group, view, warehouse.export(f"v1.{view}", f"{out}/{view}/{file}"))
            for view in warehouse.schema()["view"]
        ]


@click.command()
@click.argument("results")
@click.argument("out")
@click.option(
    "--groups",
    type=click.IntRange(min=1),
    default=64,
    show_default=True,
    help="How many groups to sort the projects into. Each is one task.",
)
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A benchhouse.toml for every task.",
)
def main(results: str, out: str, groups: int, config: Path | None) -> None:
    """Analyse the Parquet files under RESULTS, and write every view under OUT, a new folder."""
    try:
        Warehouse(config=config)  # a mistake in it should not wait for a worker
        with SparkSession.builder.appName("benchhouse").getOrCreate() as spark:
            filled = analyse_lake(
                spark, results, out, groups, config.read_bytes() if config else b""
            )
    except (BenchhouseError, AnalysisException) as error:
        click.echo(f"error: {str(error).splitlines()[0]}", err=True)
        raise SystemExit(2) from error
    click.echo(f"Wrote the views of {filled} groups of projects to {out}.")


if __name__ == "__main__":
    main()
