"""Files of any columns: CSV, workbooks and JSON."""
