"""Counts the passwords of each score in a Spark column.

    spark-submit spark_scores.py passwords.txt

The executors need the wheel and pyarrow. Passwords reach the meter as Arrow batches, and only the
counts reach the driver.
"""

import sys
from collections.abc import Iterator

import mope
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import ByteType, DoubleType, StructField, StructType


def scored(frame: DataFrame, column: str) -> DataFrame:
    """The frame with `guesses_log10` and `score` in place of its column of passwords."""

    def rate(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            # Spark already runs one task a core.
            result = mope.estimate_batch(batch[column], threads=1)
            batch = batch.append_column("guesses_log10", result.guesses_log10)
            yield batch.append_column("score", result.score).drop_columns([column])

    kept = [field for field in frame.schema.fields if field.name != column]
    added = [StructField("guesses_log10", DoubleType()), StructField("score", ByteType())]
    return frame.mapInArrow(rate, StructType(kept + added))


def main(path: str) -> None:
    spark = SparkSession.builder.appName("mope").getOrCreate()
    scored(spark.read.text(path), "value").groupBy("score").count().orderBy("score").show()


if __name__ == "__main__":
    main(sys.argv[1])
