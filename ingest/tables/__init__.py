"""What the readers of CSV, Parquet and JSON Lines share. All per-row work is done by polars."""
