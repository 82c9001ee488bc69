"""CSV, Excel and Parquet."""
